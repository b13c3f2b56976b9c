//! A move keeps the plan, which no voucher shows.

use super::*;

async fn move_to(rig: &Rig<Klingo>, id: u64, offset: i32, changes: Value) -> Value {
    let usual = json!({"appointmentId": id, "slotId": slot(offset, "15:00"), "specialtyId": "6101"});
    rig.ask("remarcar", with(usual, changes)).await.success()
}

fn plan_of(rig: &Rig<Klingo>, result: &Value) -> Option<u64> {
    rig.provider.clinic().voucher(id_of(&result["appointment"])).unwrap().plan_id
}

async fn listed_plan(rig: &Rig<Klingo>) -> Value {
    rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"][0]["planId"].clone()
}

#[tokio::test]
async fn the_plan_is_listed_and_goes_with_each_move_until_a_call_names_another() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let mut id = id_of(&rig.book(json!({"planId": ACTIVE_PLAN})).await.written());
    assert_eq!(listed_plan(&rig).await, "510");
    for (offset, named, plan) in
        [(1, None, ACTIVE_PLAN), (2, Some(0), ACTIVE_PLAN), (3, Some(600), 600), (4, None, 600)]
    {
        let moved = move_to(&rig, id, offset, json!({"planId": named})).await;
        assert_eq!((plan_of(&rig, &moved), &rig.last_body("hold")["plano"]), (Some(plan), &json!(plan)));
        assert_holds_none(moved["message"].as_str().unwrap(), &["plano", "procedimento"]);
        assert_eq!(listed_plan(&rig).await, plan.to_string());
        let repeat = move_to(&rig, id, offset, json!({"planId": named})).await;
        assert_eq!((&repeat["duplicate"], &repeat["appointment"]["planId"]), (&json!(true), &json!(plan.to_string())));
        id = id_of(&moved["appointment"]);
    }
}

#[tokio::test]
async fn a_plan_that_is_not_known_is_left_to_reception_and_is_never_the_self_pay_one() {
    let profile = Profile::new("[klingo]\nself_pay_plan = 1");
    let rig = klingo(&[SELF_SERVICE, profile.setting()]).await;
    let by_staff = rig.add(MARINA.id, slot(0, "08:00"));
    assert_eq!(listed_plan(&rig).await, Value::Null);
    let moved = move_to(&rig, by_staff, 1, json!({})).await;
    assert_says(&moved, &["recepção", "plano"]);
    assert_eq!(plan_of(&rig, &moved), None);

    let booked = rig.book(json!({"patientPhone": OTAVIO.phone})).await.success();
    assert_eq!(plan_of(&rig, &booked), Some(SELF_PAY_PLAN));
}

#[tokio::test]
async fn the_plan_outlives_a_lost_reply_and_a_move_by_staff() {
    let rig = klingo(&[SELF_SERVICE]).await;
    rig.provider.fail("book", Fault::drop_connection().committed());
    blind_once_sent(&rig);
    let booking = json!({"slotId": slot(0, "08:30"), "specialtyId": "6101", "planId": ACTIVE_PLAN});
    rig.ask("agendar", booking).await.unknown("KLINGO_API_ERROR");
    rig.provider.heal();
    assert_eq!(listed_plan(&rig).await, "510");

    let id = rig.provider.clinic().standing().next().unwrap().id;
    let moved = move_to(&rig, id, 1, json!({})).await;
    assert_eq!(plan_of(&rig, &moved), Some(ACTIVE_PLAN));
    let id = id_of(&moved["appointment"]);
    rig.provider.clinic().move_keeping_id(id, slot(2, "08:00"));
    assert_eq!(plan_of(&rig, &move_to(&rig, id, 3, json!({})).await), Some(ACTIVE_PLAN));
}

#[tokio::test]
async fn the_plan_of_a_lost_booking_goes_with_a_move_that_comes_before_any_list() {
    let rig = klingo(&[SELF_SERVICE]).await;
    rig.provider.fail("book", Fault::drop_connection().committed());
    blind_once_sent(&rig);
    rig.book(json!({"planId": ACTIVE_PLAN})).await.unknown("KLINGO_API_ERROR");
    rig.provider.heal();
    let id = rig.provider.clinic().standing().next().unwrap().id;
    assert_eq!(plan_of(&rig, &move_to(&rig, id, 1, json!({})).await), Some(ACTIVE_PLAN));
}

#[tokio::test]
async fn a_voucher_that_staff_made_in_the_place_of_ours_does_not_get_our_plan() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let ours = id_of(&rig.book(json!({"planId": ACTIVE_PLAN})).await.written());
    rig.provider.clinic().cancel(ours);
    let theirs = rig.add(MARINA.id, slot(0, "08:30"));
    assert_eq!(listed_plan(&rig).await, Value::Null);
    assert_eq!(plan_of(&rig, &move_to(&rig, theirs, 1, json!({})).await), None);
}

#[tokio::test]
async fn a_move_to_another_procedure_says_so_and_brings_its_instructions() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let id = id_of(&rig.book(json!({"planId": ACTIVE_PLAN})).await.written());
    let moved = move_to(&rig, id, 1, json!({"specialtyId": "6103"})).await;
    assert_says(&moved, &["procedimento mudou"]);
    assert_eq!(moved["appointment"]["procedure"], "RETORNO DE CARDIOLOGIA");
    assert_eq!(moved["appointment"]["instructions"], "Traga os exames pedidos.");
}
