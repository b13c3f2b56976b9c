//! `confirmar`, and the day's list that leads to it.

use super::*;

on_every_calendar!(
    a_confirmation_is_for_one_start,
    a_visit_that_nobody_will_attend_is_a_clash,
    a_short_block_is_no_clash
);

async fn a_confirmation_is_for_one_start<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, hers(near("10:00"))).await;
    let is_confirmed = async || days_list(&rig).await["reminders"][0]["confirmed"].as_bool().unwrap();
    assert!(!is_confirmed().await);
    rig.call_with(HER_PHONE, "confirmar", own.clone()).await.written();
    rig.call_with(HER_PHONE, "confirmar", own.clone()).await.duplicate();
    assert!(is_confirmed().await);
    rig.provider.clinic().moves_the_newest(near("15:00"));
    assert!(!is_confirmed().await);
    rig.call_with(HER_PHONE, "confirmar", own).await.success();
    assert!(is_confirmed().await);
}

async fn a_visit_that_nobody_will_attend_is_a_clash<C: Staff>() {
    let (closed, away) = (format!("closed = [{}]", near_day()), format!("away = [{}]", near_day()));
    for (reason, agenda, iara) in [("closed", &*closed, ""), ("away", "", &*away), ("blocked", "", "")] {
        let rig = clinic_with::<C>(Lines { agenda, iara, teo: "" }, &[]).await;
        rig.provider.clinic().books(&format!("Avaliação - {NAME} - {IARA}"), NAME, PHONE, near("10:00"));
        if reason == "blocked" {
            rig.provider.clinic().blocks(&format!("Atestado {IARA}"), near("08:00"), near("12:00"));
        }
        let day = days_list(&rig).await;
        assert_eq!((&day["reminders"], each(&day["clashes"], "reason")), (&json!([]), vec![reason]));
        let own = &list(&rig, HER_PHONE).await["appointments"][0];
        assert_eq!(own["clash"] == true, reason != "blocked");
        let own = json!({"appointmentId": own["id"]});
        assert_says(
            &rig.call_with(HER_PHONE, "confirmar", own.clone()).await.refused("CLINIC_CLOSED"),
            &["outro horário"],
        );
        rig.call_with(HER_PHONE, "cancelar", own).await.written();
    }
}

async fn a_short_block_is_no_clash<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, hers(near("10:00"))).await;
    rig.provider.clinic().blocks("Reunião", near("09:00"), near("12:00"));
    rig.provider.clinic().blocks(&format!("Congresso {TEO}"), near("08:00"), near("18:00"));
    assert_eq!(days_list(&rig).await.get("clashes"), None);
    rig.call_with(HER_PHONE, "confirmar", own).await.written();
}
