use crate::support::*;

/// A clinic where Marina has booked day 0 at 08:30, and that voucher's id.
async fn booked(settings: Settings<'_>) -> (Rig<Klingo>, u64) {
    let rig = klingo(&[&[SELF_SERVICE], settings].concat()).await;
    let id = id_of(&rig.book(json!({})).await.written());
    rig.provider.forget_requests();
    (rig, id)
}

async fn cancel(rig: &Rig<Klingo>, id: u64) -> Answer {
    rig.ask("cancelar", json!({"appointmentId": id})).await
}

async fn move_to(rig: &Rig<Klingo>, id: u64, offset: i32) -> Answer {
    rig.ask("remarcar", json!({"appointmentId": id, "slotId": slot(offset, "08:30"), "specialtyId": "6101"})).await
}

#[tokio::test]
async fn the_list_holds_the_senders_upcoming_vouchers_in_order() {
    let rig = klingo(&[SELF_SERVICE]).await;
    for (patient, offset) in [(MARINA, 3), (MARINA, -21), (OTAVIO, 2), (MARINA, 1)] {
        rig.add(patient.id, slot(offset, "08:00"));
    }
    let result = rig.ask("consultar_agendamentos", json!({"patientDocument": OTAVIO.cpf})).await.success();
    assert_eq!(each(&result["appointments"], "startAt"), [at(1, "08:00"), at(3, "08:00")]);
    assert_eq!(each(&result["appointments"], "status"), ["confirmed"; 2]);
    assert_eq!(each(&result["appointments"], "patientFirstName")[0].to_uppercase(), "MARINA");
    assert_eq!(rig.last_body("identify"), json!({"telefone": MARINA.phone, "apenas_telefone": true}));

    rig.provider.fail("vouchers", Fault::reply(200, json!({"vouchers": []})));
    rig.ask("consultar_agendamentos", json!({})).await.refused("KLINGO_API_ERROR");
}

#[tokio::test]
async fn a_birth_date_chooses_between_relatives_on_one_phone() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let (mothers, sons) = (rig.add(RENATA.id, slot(0, "08:00")), rig.add(TIAGO.id, slot(0, "08:30")));
    let ask = async |tool, arguments| rig.call_from(Some(&format!("55{}", TIAGO.phone)), tool, arguments).await;
    ask("consultar_agendamentos", json!({})).await.refused("PATIENT_AMBIGUOUS");
    let as_son = json!({"patientBirthDate": TIAGO.birth_date, "appointmentId": mothers});
    assert_eq!(
        each(&ask("consultar_agendamentos", as_son.clone()).await.success()["appointments"], "id"),
        [sons.to_string()]
    );
    ask("cancelar", as_son).await.refused("NOT_FOUND");
}

#[tokio::test]
async fn someone_elses_voucher_cannot_be_told_from_a_missing_one() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let theirs = rig.add(OTAVIO.id, slot(0, "08:00"));
    assert_eq!(cancel(&rig, theirs).await.refused("NOT_FOUND"), cancel(&rig, 1).await.refused("NOT_FOUND"));
    assert_eq!(move_to(&rig, theirs, 1).await.refused("NOT_FOUND"), move_to(&rig, 1, 1).await.refused("NOT_FOUND"));
    assert_eq!(rig.provider.counts().into_keys().collect::<Vec<_>>(), ["identify", "vouchers"]);
}

#[tokio::test]
async fn a_cancel_is_written_once_is_the_owners_alone_and_frees_the_slot() {
    let (rig, id) = booked(&[]).await;
    let cancelled = cancel(&rig, id).await.written();
    assert_eq!(json!([cancelled["status"], cancelled["startAt"]]), json!(["cancelled", at(0, "08:30")]));
    assert_eq!(rig.last_body("cancel"), json!({"id": id.to_string()}));
    assert_eq!(cancel(&rig, id).await.duplicate(), cancelled);
    let stranger = format!("55{}", OTAVIO.phone);
    rig.call_from(Some(&stranger), "cancelar", json!({"appointmentId": id})).await.refused("NOT_FOUND");
    move_to(&rig, id, 1).await.refused("NOT_FOUND");
    assert_eq!(rig.provider.count("cancel"), 1);
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn already_cancelled_is_a_duplicate_success() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("cancel", Fault::reply(403, json!({"msg": "Agendamento já cancelado"})).committed());
    assert_eq!(cancel(&rig, id).await.duplicate()["status"], "cancelled");
}

#[tokio::test]
async fn a_move_is_one_booking_with_remarcacao_and_changes_the_id() {
    let (rig, id) = booked(&[]).await;
    let arguments = json!({"appointmentId": id, "slotId": slot(1, "08:30"), "specialtyId": "6101", "planId": "510"});
    let moved = rig.ask("remarcar", arguments).await.written();
    assert_ne!(id_of(&moved), id);
    let sent = rig.last_body("book");
    assert_eq!(json!([sent["remarcacao"], sent["plano"]]), json!([id, 510]));
    assert_eq!(move_to(&rig, id, 1).await.duplicate(), moved);
    assert_eq!([rig.provider.count("book"), rig.provider.count("cancel")], [1, 0]);

    assert_eq!(rig.book(json!({"slotId": slot(1, "08:30")})).await.duplicate()["id"], moved["id"]);
    rig.book(json!({"additional": true})).await.written();
    assert_eq!(rig.standing(), [(MARINA.id, slot(1, "08:30")), (MARINA.id, slot(0, "08:30"))]);
}

#[tokio::test]
async fn the_old_id_of_a_moved_voucher_changes_nothing_more() {
    let (rig, old) = booked(&[]).await;
    let new = id_of(&move_to(&rig, old, 1).await.written());
    cancel(&rig, old).await.refused("NOT_FOUND");
    move_to(&rig, old, 2).await.refused("NOT_FOUND");
    cancel(&rig, new).await.written();
    move_to(&rig, old, 1).await.refused("NOT_FOUND");
    assert_eq!(rig.standing(), []);
}

#[tokio::test]
async fn a_refused_move_leaves_the_voucher_as_it_was() {
    let (rig, id) = booked(&[]).await;
    rig.add(OTAVIO.id, slot(1, "08:30"));
    move_to(&rig, id, 1).await.refused("SLOT_TAKEN");
    rig.provider.fail("book", Fault::reply(403, json!({"plano": ["inválido"]})).times(1));
    move_to(&rig, id, 2).await.refused("PLAN_NOT_ACCEPTED");
    assert_eq!(rig.standing()[0], (MARINA.id, slot(0, "08:30")));
    move_to(&rig, id, 3).await.written();
}

#[tokio::test]
async fn a_move_onto_the_patients_other_voucher_is_not_a_success() {
    let (rig, id) = booked(&[]).await;
    rig.add(MARINA.id, slot(1, "08:30"));
    move_to(&rig, id, 1).await.refused("SLOT_TAKEN");
    assert_eq!(rig.standing().len(), 2);
}

#[tokio::test]
async fn different_moves_at_once_leave_one_voucher() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("book", Fault::default().committed_after(Duration::from_millis(200)));
    let answers = join_all((1..5).map(|offset| move_to(&rig, id, offset))).await;
    assert_eq!(answers.iter().filter(|answer| answer.0["success"] == true).count(), 1, "{answers:?}");
    assert_eq!((rig.standing().len(), rig.provider.count("book")), (1, 1));
}

#[tokio::test]
async fn a_change_whose_reply_is_lost_is_recovered_in_the_same_call() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("book", Fault::drop_connection().committed());
    rig.provider.fail("cancel", Fault::reply(502, "").committed());
    let new = id_of(&move_to(&rig, id, 1).await.success()["appointment"]);
    assert_eq!(cancel(&rig, new).await.success()["appointment"]["status"], "cancelled");
    assert_eq!(rig.standing(), []);
}

#[tokio::test]
async fn an_unknown_move_blocks_other_changes_until_it_is_found() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("book", Fault::reply(504, "").times(1));
    move_to(&rig, id, 1).await.unknown("KLINGO_API_ERROR");
    for blocked in [move_to(&rig, id, 1).await, move_to(&rig, id, 2).await, cancel(&rig, id).await] {
        assert_eq!(blocked.0["error"]["code"], "OUTCOME_UNKNOWN");
    }
    let landed_late = rig.provider.clinic().move_to(id, slot(1, "08:30")).unwrap();
    assert_eq!(id_of(&move_to(&rig, id, 1).await.duplicate()), landed_late);
    assert_eq!([rig.provider.count("book"), rig.provider.count("cancel")], [1, 0]);
}
