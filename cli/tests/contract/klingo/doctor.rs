//! `agenda doctor --local` on the routes for new patients, kinds of visit, prices and reminders.

use super::*;
use crate::reminders::{REMINDERS, STAFF_TOKEN, soon};

const EVERYTHING: Settings = &[NEW_PATIENTS, SELF_SERVICE, REMINDERS, STAFF_TOKEN];

#[tokio::test]
async fn the_doctor_reads_each_route_that_the_settings_use_and_writes_nothing() {
    let rig = klingo(EVERYTHING).await;
    for days in 0..3 {
        rig.add(MARINA.id, Slot { date: soon(days), ..slot(0, "08:00") });
    }
    let checked = run_beside(&rig, EVERYTHING, &["doctor", "--local", "--url", &rig.server.url]).await;
    let passed = ["kinds of visit", "price", "look-up by CPF", "day's list"].map(|name| format!("ok    Klingo {name}"));
    assert_ends(&checked, 0, &passed.each_ref().map(String::as_str));
    let reads = ["catalogue", "cpf", "day_list", "price", "slots", "visits"];
    assert_eq!(Vec::from_iter(rig.provider.counts().into_keys()), reads);

    rig.provider.forget_requests();
    assert_ends(&run_doctor(&rig, &[]).await, 0, &["KLINGO_NEW_PATIENTS is off", "REMINDERS is off"]);
    assert_eq!((rig.provider.count("cpf"), rig.provider.count("day_list")), (0, 0));

    // The hold flow uses neither, so it must not fail by them.
    rig.provider.fail("visits", Fault::reply(404, ""));
    rig.provider.fail("price", Fault::reply(404, ""));
    assert_ends(&run_doctor(&rig, &[("KLINGO_FLOW", "hold")]).await, 0, &["KLINGO_FLOW is hold"]);
}

#[tokio::test]
async fn a_reply_of_another_shape_is_described_without_its_values() {
    let rig = klingo(EVERYTHING).await;
    let odd = json!({"paciente": {"nome": MARINA.name, "cpf": MARINA.cpf, "celular": MARINA.phone}});
    for (route, check) in [("visits", "kinds of visit"), ("cpf", "look-up by CPF"), ("day_list", "day's list")] {
        rig.provider.fail(route, Fault::reply(200, odd.clone()));
        let checked = run_doctor(&rig, EVERYTHING).await;
        assert_ends(&checked, 1, &[&format!("FAIL  Klingo {check}"), "{celular: string, cpf: string, nome: string}"]);
        assert_holds_none(&checked.1, &["cpf="]);
        rig.provider.heal();
    }
}

#[tokio::test]
async fn confirmation_routes_that_are_off_are_named_and_the_address_is_not_blamed() {
    let rig = klingo(EVERYTHING).await;
    rig.provider.clinic().has_confirmation = false;
    let checked = run_doctor(&rig, EVERYTHING).await;
    assert_ends(&checked, 1, &["FAIL  Klingo day's list", "confirmation", "REMINDERS"]);
    assert_holds_none(&checked.1, &["KLINGO_BASE_URL"]);
}
