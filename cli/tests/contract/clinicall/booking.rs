//! `agendar`: the row is read, booked once, and read back.

use agenda_simulators::clinicall::RETURN_VISIT;

use super::*;

#[tokio::test]
async fn a_booking_sends_four_ids_once_and_answers_with_the_row() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    rig.provider.forget_requests();
    let booked = book(&rig, &MARINA, &row).await.written();
    assert_eq!(
        (id_of(&booked), &booked["status"], &booked["startAt"]),
        (row.id, &json!("confirmed"), &json!(at(0, "08:30")))
    );
    assert_eq!(
        (&booked["professional"], &booked["unit"]),
        (&json!("BRANCA INVENTADA LEAL"), &json!("UNIDADE SIMULADA"))
    );
    assert_eq!(
        Vec::from_iter(rig.routes().into_iter().skip_while(|route| *route == "patients")),
        ["rows", "book", "rows"]
    );
    let sent = json!({
        "scheduleId": row.id, "patientId": MARINA.id, "insuranceId": SELF_PAY, "procedureId": CONSULTATION, "patient": null,
    });
    assert_eq!(rig.last_body("book"), sent);

    let by_header = json!({"slotId": row.slot_id, "patientName": "Marina Tavares"});
    let repeat = rig.call_from(Some("5511976540011"), "agendar", by_header).await.duplicate();
    assert_eq!(repeat, with(booked, json!({"patientFirstName": "MARINA"})));
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn a_slot_is_copied_whole_with_its_plan_and_is_read_back_whatever_the_insurer() {
    let rig = clinicall(&[]).await;
    rig.provider.clinic().excludes_last_day = true;
    let slot = search(&rig, json!({"planId": INSURER, "professional": "Júlio"})).await.success()["slots"][0].clone();
    let booking =
        with(slot, json!({"patientName": "Renata", "patientPhone": RENATA.phone, "procedureId": RETURN_VISIT}));
    rig.call("agendar", booking.clone()).await.written();
    let sent = rig.last_body("book");
    assert_eq!((&sent["insuranceId"], &sent["procedureId"]), (&json!(INSURER), &json!(RETURN_VISIT)));
    rig.call("agendar", with(booking, json!({"planId": 72}))).await.duplicate();
}

#[tokio::test]
async fn bad_arguments_are_named_before_any_call() {
    let rig = clinicall(&[]).await;
    rig.call("agendar", json!({})).await.invalid(&["slotId", "patientName", "patientPhone"]);
    let bad = json!({"planId": "unimed", "procedureId": "retorno", "patientDocument": "123", "patientBirthDate": "x"});
    rig.call("agendar", bad).await.invalid(&["planId", "procedureId", "patientDocument", "patientBirthDate"]);
    for slot_id in [&id_at(701, 0, "08:30").to_string(), &at(0, "08:30"), "1|2020-01-01T11:00:00Z|701", "||"] {
        book(&rig, &MARINA, &Offered { id: 0, slot_id: slot_id.into() }).await.invalid(&["slotId"]);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_row_that_is_no_longer_free_at_its_time_is_taken_and_nothing_is_sent() {
    let rig = clinicall(&[]).await;
    rig.provider.clinic().overwrites = true;
    let changes: [fn(&mut Clinicall, u64) -> bool; 5] = [
        // Her namesake's `person.id` is her own `id`.
        |clinic, id| clinic.book(id, OTHER_MARINA.id),
        |clinic, id| clinic.book(id, MARINA.id) && clinic.cancel(id),
        |clinic, id| clinic.pencil_in(id, &MARINA.name),
        |clinic, id| clinic.block(id),
        |clinic, id| clinic.retime(id, "09:10".parse().unwrap()),
    ];
    let mut errors = Vec::new();
    for (offset, change) in (0..).zip(changes) {
        let row = offered(&rig, offset).await;
        assert!(change(&mut rig.provider.clinic(), row.id));
        errors.push(book(&rig, &MARINA, &row).await.refused("SLOT_TAKEN"));
    }
    let row = offered(&rig, 9).await;
    rig.provider.fail("rows", Fault::reply(200, json!([])));
    errors.push(book(&rig, &MARINA, &row).await.refused("SLOT_TAKEN"));
    assert!(errors.iter().all(|error| *error == errors[0]), "{errors:?}");

    for unreadable in [Fault::reply(200, json!({})), Fault::reply(200, json!({"content": [], "last": false}))] {
        rig.provider.fail("rows", unreadable);
        book(&rig, &MARINA, &row).await.refused("CLINICALL_API_ERROR");
    }
    assert_eq!(rig.provider.count("book"), 0);
}

#[tokio::test]
async fn the_row_goes_before_what_the_ledger_remembers() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    let mut rows = Vec::new();
    for offset in 0..4 {
        rows.push(offered(&rig, offset).await);
        book(&rig, &MARINA, &rows[offset as usize]).await.written();
    }
    let by_staff = offered(&rig, 4).await;
    {
        let clinic = &mut *rig.provider.clinic();
        clinic.free(rows[0].id);
        clinic.cancel(rows[1].id);
        clinic.reassign(rows[2].id, OTHER_MARINA.id);
        clinic.retime(rows[3].id, "09:10".parse().unwrap());
        clinic.book(by_staff.id, MARINA.id);
    }
    rig.provider.forget_requests();
    book(&rig, &MARINA, &rows[0]).await.written();
    book(&rig, &MARINA, &rows[1]).await.refused("SLOT_TAKEN");
    book(&rig, &MARINA, &rows[2]).await.refused("SLOT_TAKEN");
    assert_eq!(book(&rig, &MARINA, &rows[3]).await.duplicate()["startAt"], at(3, "09:10"));
    assert_eq!(id_of(&book(&rig, &MARINA, &by_staff).await.duplicate()), by_staff.id);
    assert_eq!(rig.provider.count("book"), 1);

    // No readable answer is no proof that it is gone.
    rig.provider.fail("rows", Fault::reply(500, ""));
    book(&rig, &MARINA, &rows[0]).await.duplicate();
}

#[tokio::test]
async fn of_patients_racing_for_a_row_one_is_sent_though_clinicall_would_take_them_all() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    let (row, repeated) = (offered(&rig, 0).await, offered(&rig, 1).await);
    rig.provider.clinic().overwrites = true;
    rig.provider.fail("book", Fault::default().committed_after(Duration::from_millis(150)));
    let racers = [MARINA, OTHER_MARINA, OTAVIO, RENATA, TIAGO];
    let answers = join_all(racers.iter().map(|patient| book(&rig, patient, &row))).await;
    for (patient, answer) in racers.iter().zip(answers) {
        if patient_in(&rig, &row) == Some(patient.id) {
            answer.written()
        } else {
            answer.refused("SLOT_TAKEN")
        };
    }
    let results = join_all((0..5).map(|_| async { book(&rig, &MARINA, &repeated).await.success() })).await;
    assert_eq!(results.iter().filter(|result| result["duplicate"] == false).count(), 1);
    assert_eq!((rig.provider.count("book"), rig.provider.clinic().overwritten()), (2, 0));
}

#[tokio::test]
async fn one_patient_is_never_booked_with_two_doctors_at_one_time() {
    let rig = clinicall(&[]).await;
    let rows = [offered_by(&rig, 701, 0, "08:00").await, offered_by(&rig, 702, 0, "08:00").await];
    let mut answers = join_all(rows.iter().map(async |row| book(&rig, &MARINA, row).await)).await;
    answers.sort_by_key(|answer| answer.0["success"] == true);
    answers.pop().unwrap().written();
    answers.pop().unwrap().refused("SLOT_TAKEN");
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn a_refusal_is_known_by_its_words_in_a_403_or_a_200_and_leaves_no_trace() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    for status in [403, 200] {
        for (message, code) in [
            ("Horário já está ocupado!", "SLOT_TAKEN"),
            ("Id do Convênio não informado", "VALIDATION_ERROR"),
            ("Formulário inválido", "VALIDATION_ERROR"),
        ] {
            let body = json!({"code": "APPLICATION_EXCEPTION", "message": format!("{message} {}", MARINA.name)});
            rig.provider.fail("book", Fault::reply(status, body));
            book(&rig, &MARINA, &row).await.refused(code);
        }
    }
    for (status, code) in [(403, "AUTHENTICATION_ERROR"), (404, "NOT_FOUND"), (429, "CLINICALL_API_ERROR")] {
        rig.provider.fail("book", Fault::reply(status, UPSTREAM_TEXT));
        book(&rig, &MARINA, &row).await.refused(code);
    }
    assert_eq!(rig.provider.count("book"), 9);
    rig.provider.heal();
    book(&rig, &OTAVIO, &row).await.written();
}
