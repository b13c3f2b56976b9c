//! A Klingo move's plan, and what proves that it was made.

use agenda_simulators::klingo::{ACTIVE_PLAN, SELF_PAY_PLAN};

use super::*;

async fn insured(rig: &Rig<Klingo>) -> Value {
    let booked =
        book(rig, HER_PHONE, &free_slot(rig, 0, "08:30").await, json!({"planId": ACTIVE_PLAN})).await.written();
    json!({"appointmentId": booked["id"]})
}

#[tokio::test]
async fn a_slot_searched_as_particular_moves_to_the_self_pay_plan_or_to_none() {
    for (profile, plan) in [("[klingo]\nself_pay_plan = 1", Some(json!(SELF_PAY_PLAN))), ("", None)] {
        let rig = Rig::<Klingo>::with_profile(profile, &[SELF_SERVICE]).await;
        let appointment = insured(&rig).await;
        let search = json!({"specialty": "cardiologia", "date": day(1), "planId": "Particular"});
        let slot = rig.call("consultar_horarios", search).await.success()["slots"][0].clone();
        let moved = rig.ask("remarcar", with(slot, appointment)).await.success();
        assert_eq!(rig.last_body("book").get("plano"), plan.as_ref());
        assert!(!moved["message"].as_str().unwrap().contains("plano"), "{moved}");
    }
}

#[tokio::test]
async fn a_move_to_the_same_slot_says_that_the_plan_did_not_change() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    let same_slot = with(with(slot, insured(&rig).await), json!({"planId": "particular"}));
    assert_says(&rig.ask("remarcar", same_slot).await.success(), &["planId", "não mudou"]);
}

#[tokio::test]
async fn a_2xx_that_says_cancelled_is_a_move_only_if_a_voucher_stands_at_the_new_time() {
    let says_cancelled = Fault::reply(200, json!({"id": 999, "data": day(1), "hora": "08:30", "status": "Cancelado"}));
    for is_made in [false, true] {
        let rig = klingo(&[SELF_SERVICE]).await;
        let asked = with(free_slot(&rig, 1, "08:30").await, insured(&rig).await);
        rig.provider.fail("book", Fault { commit: is_made, ..says_cancelled.clone() });
        let answer = rig.ask("remarcar", asked).await;
        if is_made {
            assert_eq!(id_of(&answer.written()), rig.provider.clinic().standing().next().unwrap().id);
        } else {
            answer.unknown("KLINGO_API_ERROR");
        }
    }
}
