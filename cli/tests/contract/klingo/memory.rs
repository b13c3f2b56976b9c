//! No reply takes a function near its 128 MB.

use super::{support::flood::*, *};

async fn answer_to(route: &str, flood: Fault, tool: &str, arguments: Value) -> Answer {
    let mut rig = klingo(&[SELF_SERVICE, NEW_PATIENTS]).await;
    let gauge = Gauge::on(&mut rig.server);
    rig.provider.fail(route, flood);
    let answer = rig.ask(tool, arguments).await;
    gauge.assert_is_low(&format!("{tool}, with a flood in {route}"));
    answer
}

#[tokio::test]
async fn a_catalogue_of_lists_within_lists_is_refused_before_it_is_kept() {
    let plans = json!({"nome": "🩺".repeat(100), "planos": vec![json!({"id": 1, "nome": "a"}); 9_000]});
    let flood = listing("[@]", |_| plans.clone());
    answer_to("catalogue", flood, "consultar_catalogo", json!({"kind": "convenios"})).await.refused("KLINGO_API_ERROR");
    let flood = listing("[@]", |_| json!({"nome": "Lúcia", "especialidades": vec![json!({}); 9_000]}));
    let by_doctor = json!({"professional": "Lúcia"});
    answer_to("catalogue", flood, "consultar_horarios", by_doctor).await.refused("KLINGO_API_ERROR");
}

#[tokio::test]
async fn twenty_insurers_of_1_300_plans_each_are_read() {
    let plans = Vec::from_iter((1..=1_300).map(|id| json!({"id": id, "nome": format!("EMPRESA {id}")})));
    let insurers = Fault::reply(200, vec![json!({"nome": "GRANDE", "planos": plans}); 20]);
    let found = answer_to("catalogue", insurers, "consultar_catalogo", json!({"kind": "convenios", "query": "1300"}));
    assert_eq!(each(&found.await.success()["items"], "planId"), ["1300"; 20]);
}

#[tokio::test]
async fn a_catalogue_of_overlong_names_is_refused() {
    let flood = listing("[@]", |id| json!({"id": id, "descr": SWELLING.repeat(4_000)}));
    let search = json!({"specialty": "225120", "visit": "retorno"});
    answer_to("visits", flood, "consultar_horarios", search).await.refused("KLINGO_API_ERROR");
}

#[tokio::test]
async fn one_endless_text_is_not_taken_apart() {
    let voucher = format!(r#"[{{"id": 1, "data": "{}", "hora": "08:00", "status": "@"}}]"#, day(0));
    answer_to("vouchers", filled(&voucher, "a "), "consultar_agendamentos", json!({})).await.success();
    let price = json!({"kind": "preco", "specialtyId": 6101, "planId": 1});
    answer_to("price", filled(r#"{"valor": "@"}"#, "1.,"), "consultar_catalogo", price).await.success();
}
