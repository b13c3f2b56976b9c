//! How a catalogue's `query` matches.

use super::*;

async fn browse<C: Clinic + Default>(rig: &Rig<C>, kind: &str, query: &str) -> Value {
    rig.call("consultar_catalogo", json!({"kind": kind, "query": query})).await.success()
}

on!(a_query_matches_as_a_search_does_or_the_answer_says_what_there_is: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn a_query_matches_as_a_search_does_or_the_answer_says_what_there_is<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[]).await;
    let by_title = browse(&rig, "especialidades", "cardiologista").await;
    assert_eq!(
        Vec::from_iter(each(&by_title["items"], "name").iter().map(|name| name.to_lowercase())),
        ["cardiologia"]
    );
    assert_eq!(by_title.get("message"), None);

    let first = browse(&rig, "profissionais", "").await["items"][0].clone();
    let surname = first["name"].as_str().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(browse(&rig, "profissionais", &format!("Doutora {surname}")).await["items"], json!([first]));

    let none = browse(&rig, "especialidades", "veterinária").await;
    assert_eq!(none["items"], json!([]));
    assert_says(&none, &["cardiologia"]);
}

#[tokio::test]
async fn each_insurers_first_plan_goes_before_any_second_and_urology_is_not_neurology() {
    let rig = klingo(&[]).await;
    let plans = |ids: std::ops::Range<u64>| Vec::from_iter(ids.map(|id| json!({"id": id, "nome": format!("P{id}")})));
    let insurers = json!([{"nome": "Grande", "planos": plans(100..200)}, {"nome": "Pequena", "planos": plans(7..9)}]);
    rig.provider.fail("catalogue", Fault::reply(200, insurers));
    assert_eq!(each(&browse(&rig, "convenios", "").await["items"], "planId")[..5], ["100", "7", "101", "8", "102"]);
    assert_says(&browse(&rig, "convenios", "outra").await, &["Grande; Pequena."]);

    rig.provider.fail(
        "catalogue",
        Fault::reply(200, json!([{"nome": "Neurologia", "cbos": 1}, {"nome": "Urologia", "cbos": 2}])),
    );
    assert_eq!(each(&browse(&rig, "especialidades", "urologista").await["items"], "name"), ["Urologia"]);
    assert_eq!(each(&browse(&rig, "especialidades", "logia").await["items"], "name").len(), 2);
}
