//! A 429 is waited out. Limits that take many seconds are tested on a virtual clock, beside the providers' code.

use std::time::Instant;

use super::*;
use crate::reminders::{REMINDERS, STAFF_TOKEN};

fn too_many() -> Fault {
    Fault::reply(429, UPSTREAM_TEXT).times(1)
}

#[tokio::test]
async fn every_route_is_tried_again_after_a_second_or_more() {
    let try_again = async |route: &'static str, tool: &'static str, arguments: Value| {
        let rig = klingo(&[NEW_PATIENTS, SELF_SERVICE, REMINDERS, STAFF_TOKEN]).await;
        if route == "login" {
            assert_registered(register(&rig, json!({})).await, false);
        }
        let id = rig.add(MARINA.id, slot(1, "08:00"));
        let usual = json!({
            "appointmentId": id, "slotId": slot(0, "08:30"), "specialtyId": "6101", "specialty": "225120", "planId": 1,
            "additional": true,
        });
        let sender = format!("55{}", arguments["patientPhone"].as_str().unwrap_or(&MARINA.phone));
        rig.provider.fail(route, too_many());
        let began = Instant::now();
        let result = rig.call_from(Some(&sender), tool, with(usual, arguments)).await.success();
        assert!(began.elapsed() >= Duration::from_secs(1) && result["duplicate"] != true, "{route}: {result}");
        assert_eq!(rig.provider.count(route), 2, "{route}");
    };
    let cases = [
        ("identify", "agendar", json!({})),
        ("hold", "agendar", json!({})),
        ("book", "remarcar", json!({})),
        ("login", "agendar", facts_of(&NEWCOMER)),
        ("cpf", "cadastrar", facts_of(&NEWCOMER)),
        ("register", "cadastrar", facts_of(&NEWCOMER)),
        ("vouchers", "consultar_agendamentos", json!({})),
        ("cancel", "cancelar", json!({})),
        ("confirm", "confirmar", json!({})),
        ("day_list", "confirmar", json!({})),
        ("slots", "consultar_horarios", json!({"planId": null, "limit": 1})),
        ("catalogue", "consultar_catalogo", json!({"kind": "exames"})),
        ("visits", "consultar_catalogo", json!({"kind": "consultas"})),
        ("price", "consultar_catalogo", json!({"kind": "preco"})),
    ];
    join_all(cases.map(|(route, tool, arguments)| try_again(route, tool, arguments))).await;
}

#[tokio::test]
async fn the_release_of_a_hold_is_tried_again_too() {
    let rig = klingo(&[]).await;
    rig.provider.fail("book", Fault::reply(403, json!({"plano": [UPSTREAM_TEXT]})));
    rig.provider.fail("release", too_many());
    rig.book(json!({})).await.refused("PLAN_NOT_ACCEPTED");
    assert_eq!(rig.provider.clinic().holds(jiff::Timestamp::now()).count(), 0);
}

#[tokio::test]
async fn the_hold_flow_sends_its_hold_once() {
    let rig = klingo(&[("KLINGO_FLOW", "hold")]).await;
    rig.provider.fail("hold", too_many());
    rig.book(json!({})).await.refused("KLINGO_API_ERROR");
    assert_eq!(rig.routes(), ["identify", "hold"]);
}
