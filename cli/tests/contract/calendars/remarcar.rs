use super::*;

on_every_calendar!(
    a_move_keeps_the_visit_and_frees_its_old_time,
    a_patient_is_not_moved_into_what_her_chat_booked_for_her_on_another_phone,
    another_service_brings_its_length_title_and_instructions,
    a_row_that_staff_made_keeps_its_title_and_is_never_shortened,
);

async fn move_to<C: Staff>(rig: &Rig<C>, own: &Value, time: &str, changes: Value) -> Answer {
    rig.call_with(HER_PHONE, "remarcar", with(with(own.clone(), json!({"startAt": at(0, time)})), changes)).await
}

async fn a_move_keeps_the_visit_and_frees_its_old_time<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, with(hers(ten()), json!({"service": "Limpeza"}))).await;
    book(&rig, A_STRANGER, strangers(instant(0, "14:30"))).await.written();
    move_to(&rig, &own, "14:00", json!({})).await.refused("SLOT_TAKEN");
    let moved = move_to(&rig, &own, "10:30", json!({})).await.written();
    assert_eq!([&moved["id"], &moved["endAt"]], [&own["appointmentId"], &json!(at(0, "11:30"))]);
    move_to(&rig, &own, "10:30", json!({})).await.duplicate();
    book(&rig, A_STRANGER, additional(strangers(ten()))).await.written();
}

async fn a_patient_is_not_moved_into_what_her_chat_booked_for_her_on_another_phone<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = json!({"appointmentId": book(&rig, A_VISITOR, hers(ten())).await.written()["id"]});
    let on_her_sons_phone = json!({"patient": {"name": NAME, "phone": STRANGERS_PHONE}, "professional": TEO});
    book(&rig, A_VISITOR, additional(with(hers(instant(0, "14:00")), on_her_sons_phone))).await.written();
    // Once staff move it, only the chat's own records say who booked it.
    rig.provider.clinic().moves_the_newest(instant(0, "16:00"));
    rig.call_with(A_VISITOR, "remarcar", with(own, json!({"startAt": at(0, "16:00")}))).await.refused("SLOT_TAKEN");
}

async fn another_service_brings_its_length_title_and_instructions<C: Staff>() {
    let rig = clinic::<C>().await;
    let own = booked(&rig, hers(ten())).await;
    let moved = move_to(&rig, &own, "11:00", json!({"service": "Limpeza", "professional": TEO})).await.written();
    assert_eq!([&moved["endAt"], &moved["instructions"]], [&*at(0, "12:00"), "Venha sem batom."]);
    assert_eq!(rig.provider.clinic().rows(), [(instant(0, "11:00"), format!("Limpeza - {NAME} - {TEO}"))]);
    assert_eq!(list(&rig, HER_PHONE).await["appointments"][0]["service"], "Limpeza");
}

async fn a_row_that_staff_made_keeps_its_title_and_is_never_shortened<C: Staff>() {
    let (rig, title) = (clinic::<C>().await, format!("Heloísa, encaixe - {IARA}"));
    rig.provider.clinic().books(&title, NAME, PHONE, ten());
    let own = json!({"appointmentId": list(&rig, HER_PHONE).await["appointments"][0]["id"]});
    assert_eq!(move_to(&rig, &own, "11:00", json!({"service": "Limpeza"})).await.written()["endAt"], at(0, "12:00"));
    assert_eq!(move_to(&rig, &own, "14:00", json!({"service": "Avaliação"})).await.written()["endAt"], at(0, "15:00"));
    assert_eq!(rig.provider.clinic().rows(), [(instant(0, "14:00"), title)]);
}
