use super::*;

on_every_calendar!(only_her_own_phone_cancels_and_the_time_is_free_again, a_cancel_whose_reply_was_lost_is_found);

async fn only_her_own_phone_cancels_and_the_time_is_free_again<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, hers(ten())).await;
    let invented = rig.call_with(HER_PHONE, "cancelar", json!({"appointmentId": "4040"})).await.refused("NOT_FOUND");
    for sender in [A_STRANGER, A_VISITOR] {
        assert_eq!(rig.call_with(sender, "cancelar", own.clone()).await.refused("NOT_FOUND"), invented);
    }
    assert_eq!(rig.call_with(HER_PHONE, "cancelar", own.clone()).await.written()["status"], "cancelled");
    rig.call_with(HER_PHONE, "cancelar", own).await.duplicate();
    book(&rig, A_STRANGER, strangers(ten())).await.written();
}

async fn a_cancel_whose_reply_was_lost_is_found<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, hers(ten())).await;
    for route in C::ROUTES.iter().filter(|route| ["update", "delete"].contains(route)) {
        rig.provider.fail(route, Fault::drop_connection().committed());
    }
    assert_eq!(rig.call_with(HER_PHONE, "cancelar", own).await.success()["appointment"]["status"], "cancelled");
    assert_eq!(rig.provider.clinic().starts(), []);
}
