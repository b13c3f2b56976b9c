use crate::support::*;

async fn catalogue(rig: &Rig<Klingo>, kind: &str, query: &str) -> Answer {
    rig.call("consultar_catalogo", json!({"kind": kind, "query": query})).await
}

#[tokio::test]
async fn an_item_has_its_code_under_the_argument_that_takes_it() {
    let rig = klingo(&[]).await;
    for (kind, query, item) in [
        ("Especialidades", "plastica", json!({"name": "CIRURGIA PLÁSTICA", "specialty": "225235"})),
        ("exames", "ergometrico", json!({"name": "TESTE ERGOMÉTRICO", "exam": "2230"})),
        ("profissionais", "lucia", json!({"name": "LÚCIA INVENTADA AMARAL"})),
    ] {
        let result = catalogue(&rig, kind, query).await.success();
        assert_eq!(json!([result["items"], result["hasMore"]]), json!([[item], false]));
    }
}

#[tokio::test]
async fn a_plan_is_named_with_its_insurer() {
    let rig = klingo(&[]).await;
    let items = &catalogue(&rig, "convênios", "saude imaginaria").await.success()["items"];
    let essential = items.as_array().unwrap().iter().find(|item| item["planId"] == "510").unwrap();
    let name = essential["name"].as_str().unwrap();
    assert!(name.contains("SAÚDE IMAGINÁRIA") && name.contains("ESSENCIAL"), "{name}");
    assert_eq!(each(items, "planId").len(), 2);
}

#[tokio::test]
async fn at_most_50_items_are_given() {
    let result = catalogue(&klingo(&[]).await, "convenios", "").await.success();
    assert_eq!((each(&result["items"], "planId").len(), &result["hasMore"]), (50, &json!(true)));
}

#[tokio::test]
async fn a_catalogue_is_cached_and_slots_are_not() {
    let rig = klingo(&[]).await;
    catalogue(&rig, "especialidades", "").await.success();
    for _ in 0..2 {
        rig.call("consultar_horarios", json!({"specialty": "pediatria"})).await.success();
    }
    assert_eq!(rig.routes(), ["catalogue", "slots", "visits", "slots"]);
}

#[tokio::test]
async fn an_unreadable_catalogue_is_an_error_that_is_not_remembered() {
    let rig = klingo(&[]).await;
    for body in [json!(UPSTREAM_TEXT), json!({"data": []}), json!([{"titulo": UPSTREAM_TEXT}])] {
        rig.provider.fail("catalogue", Fault::reply(200, body).times(1));
        catalogue(&rig, "especialidades", "").await.refused("KLINGO_API_ERROR");
    }
    assert_eq!(each(&catalogue(&rig, "especialidades", "").await.success()["items"], "name").len(), 6);
}

#[tokio::test]
async fn an_unknown_kind_is_refused_before_any_call() {
    let rig = klingo(&[]).await;
    catalogue(&rig, "pacientes", "").await.invalid(&["kind"]);
    catalogue(&rig, "", "").await.invalid(&["kind"]);
    rig.assert_provider_was_not_called();
}
