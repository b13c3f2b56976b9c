use super::*;

#[tokio::test]
async fn a_booking_sends_what_the_slot_holds_at_the_professionals_own_price() {
    let rig = feegow(&[("FEEGOW_CHANNEL_ID", "4")]).await;
    let booked = book(&rig, &free_slot(&rig, 0, "10:00").await, json!({"notes": "Falta de ar"})).await.written();
    let row = row_of(&rig, &booked);
    assert_eq!((row.patient_id, row.professional_id, row.procedure_id, row.room_id), (MARINA.id, 902, 5005, 0));
    assert_eq!((row.start, row.price, row.insurer_id, row.channel_id), (on(day(0), "10:00"), 32_050, None, Some(4)));
    assert!(row.notes.starts_with("Agendado pelo assistente, ref. ") && row.notes.ends_with("\nFalta de ar"));
    let shown = ["status", "professional", "procedure", "patientFirstName"].map(|key| booked[key].as_str().unwrap());
    assert_eq!(shown, ["confirmed", "Dr. Artur Simulado Lemos", "Consulta de cardiologia", "MARINA"]);
}

#[tokio::test]
async fn an_insurers_booking_has_its_plan_and_no_price() {
    let rig = feegow(&[]).await;
    let plan =
        rig.call("consultar_catalogo", json!({"kind": "convenios"})).await.success()["items"][0]["planId"].clone();
    let (refusing, taking) = (free_slot(&rig, 0, "10:00").await, free_slot(&rig, 0, "08:30").await);
    rig.provider.clinic().ignores_slot_filters = true;
    book(&rig, &refusing, json!({"planId": plan})).await.refused("PLAN_NOT_ACCEPTED");
    let row = row_of(&rig, &book(&rig, &taking, json!({"planId": plan})).await.written());
    assert_eq!((row.insurer_id, row.plan_id, row.price), (Some(feegow::INSURER), Some(feegow::PLAN), 0));
}

#[tokio::test]
async fn the_phone_and_then_the_name_or_the_birth_date_pick_the_chart() {
    let rig = feegow(&[]).await;
    make_unruly(&rig);
    let cases = [
        (json!({"patientPhone": "21965430022"}), Ok(OTAVIO.id)),
        (json!({"patientPhone": RENATA.phone, "patientName": "Tiago"}), Ok(TIAGO.id)),
        (json!({"patientPhone": RENATA.phone, "patientBirthDate": RENATA.birth_date}), Ok(RENATA.id)),
        (json!({"patientPhone": VERA.phone, "patientBirthDate": "08/09/1957"}), Ok(VERA.id)),
        (json!({"patientPhone": RENATA.phone}), Err("PATIENT_AMBIGUOUS")),
        (json!({"patientPhone": MARINA.phone, "patientName": "Pedro Tavares"}), Err("PATIENT_MISMATCH")),
        (json!({"patientPhone": "31977770000", "patientName": MARINA.name}), Err("PATIENT_NOT_FOUND")),
    ];
    for (offset, (facts, expected)) in [0, 1, 2, 3, 4, 4, 4].into_iter().zip(cases) {
        let answer = rig.call("agendar", with(free_slot(&rig, offset, "08:30").await, facts)).await;
        match expected {
            Ok(patient) => assert_eq!(row_of(&rig, &answer.written()).patient_id, patient),
            Err(code) => drop(answer.refused(code)),
        }
    }
    let slot = free_slot(&rig, 4, "08:30").await;
    rig.provider.forget_requests();
    rig.call("agendar", with(slot, json!({"patientPhone": "+351 912 345 678"}))).await.refused("PATIENT_NOT_FOUND");
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_chart_with_no_birth_date_opens_to_a_stranger_only_by_its_cpf() {
    let rig = feegow(&[]).await;
    let hers = with(free_slot(&rig, 0, "08:30").await, json!({"patientPhone": VERA.phone, "patientName": VERA.name}));
    book(&rig, &hers, json!({"patientBirthDate": "08/09/1957"})).await.refused("PATIENT_NOT_FOUND");
    book(&rig, &hers, json!({"patientDocument": VERA.cpf})).await.written();
}

#[tokio::test]
async fn a_time_that_is_no_longer_free_or_never_was_is_not_sent() {
    let rig = feegow(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    let invented = json!({"slotId": slot["slotId"].as_str().unwrap().replace("08:30", "08:35")});
    book(&rig, &slot, invented).await.refused("SLOT_TAKEN");
    book(&rig, &slot, json!({"specialtyId": 5030})).await.invalid(&["specialtyId"]);
    book(&rig, &slot, json!({"slotId": "8:30"})).await.invalid(&["slotId"]);
    let for_adults = with(free_slot(&rig, 0, "10:00").await, json!({"patientName": "Tiago"}));
    rig.call_with(FAMILYS_PHONE, "agendar", for_adults).await.invalid(&["idade"]);
    add(&rig, &OTAVIO, 901, on(day(0), "08:20"));
    for offers_taken_times in [false, true] {
        rig.provider.clinic().offers_taken_times = offers_taken_times;
        book(&rig, &slot, json!({})).await.refused("SLOT_TAKEN");
    }
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn of_patients_who_race_for_overlapping_times_one_is_sent() {
    let rig = feegow(&[]).await;
    rig.provider.clinic().professionals.push(feegow::Professional::new(
        906,
        "Dra. Ana",
        96,
        &[(13, 0), (13, 10), (13, 20)],
    ));
    let slots = join_all(["13:00", "13:10", "13:20"].map(|time| free_slot(&rig, 0, time))).await;
    rig.provider.fail("book", Fault::default().committed_after(Duration::from_millis(200)));
    let racing = slots.into_iter().zip([MARINA, RENATA, VERA]).map(|(slot, patient)| {
        rig.call("agendar", with(slot, json!({"patientPhone": patient.phone, "patientName": patient.name})))
    });
    let taken = join_all(racing).await.into_iter().filter(|answer| answer.0["error"]["code"] == "SLOT_TAKEN").count();
    assert_eq!((taken, writes(&rig)), (2, 1));
}

#[tokio::test]
async fn a_read_that_fails_or_has_an_unknown_shape_stops_the_booking() {
    let rig = feegow(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    for route in ["patients", "rows", "slots"] {
        for fault in unknown_shapes().into_iter().chain([Fault::reply(500, UPSTREAM_TEXT), conflict("Outro motivo")]) {
            rig.provider.fail(route, fault);
            book(&rig, &slot, json!({})).await.refused("FEEGOW_API_ERROR");
        }
        rig.provider.heal();
    }
    assert_eq!(writes(&rig), 0);
}

#[tokio::test]
async fn a_refusal_is_read_from_its_text_whatever_its_status() {
    let rig = feegow(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    for (text, code) in [
        ("Horário ocupado", "SLOT_TAKEN"),
        ("Paciente não encontrado", "PATIENT_NOT_FOUND"),
        ("Outro", "FEEGOW_API_ERROR"),
    ] {
        for status in [409, 200] {
            rig.provider.fail("book", Fault { status: Some(status), ..conflict(text) });
            book(&rig, &slot, json!({})).await.refused(code);
        }
    }
    rig.provider.fail("book", Fault::reply(422, json!({"success": false, "cod_erro": 0, "message": ""})));
    book(&rig, &slot, json!({})).await.refused("NOT_FOUND");
    rig.provider.fail("book", content(json!({"agendamento_id": add(&rig, &OTAVIO, 902, on(day(1), "10:00"))})));
    book(&rig, &slot, json!({})).await.unmapped();
}

#[tokio::test]
async fn feegows_own_rule_against_a_second_booking_shows_only_the_senders_appointments() {
    let rig = feegow(&[]).await;
    rig.provider.clinic().one_booking_per_professional = true;
    let (hers, slot) = (add(&rig, &MARINA, 901, on(day(1), "15:00")), free_slot(&rig, 0, "08:30").await);
    let error = book(&rig, &slot, json!({"additional": true})).await.refused("ALREADY_BOOKED");
    assert_eq!(each(&error["appointments"], "id"), [hers.to_string()]);
    assert_says(&error, &["remarcar"]);
    assert_holds_none(&error.to_string(), &["additional"]);
    let facts =
        json!({"patientPhone": MARINA.phone, "patientName": MARINA.name, "patientBirthDate": MARINA.birth_date});
    for sender in [FAMILYS_PHONE, &[]] {
        let error =
            rig.call_with(sender, "agendar", with(slot.clone(), facts.clone())).await.refused("FEEGOW_API_ERROR");
        assert_eq!(error.get("appointments"), None);
    }
}

#[tokio::test]
async fn a_lost_booking_is_found_by_its_reference_even_after_staff_moved_it() {
    let rig = feegow(&[QUICK_SETTLE]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    rig.provider.fail("book", Fault::reply(504, "").committed_after(Duration::from_millis(1500)));
    book(&rig, &slot, json!({})).await.unknown("FEEGOW_API_ERROR");
    eventually(|| rig.provider.clinic().standing().count() == 1).await;
    let id = rig.provider.clinic().standing().next().unwrap().id;
    rig.provider.clinic().move_to(id, on(day(2), "15:00")).unwrap();
    assert_eq!(book(&rig, &slot, json!({})).await.duplicate()["startAt"], at(2, "15:00"));
    assert_eq!(writes(&rig), 1);
}

#[tokio::test]
async fn what_a_sender_booked_for_another_patient_stops_counting_once_staff_cancel_it() {
    let rig = Rig::<Feegow>::with_profile("[rules]\nper_sender = 1", &[]).await;
    let book_for = async |offset, name| {
        rig.call_with(
            FAMILYS_PHONE,
            "agendar",
            with(free_slot(&rig, offset, "08:30").await, json!({"patientName": name})),
        )
        .await
    };
    let sons = id_of(&book_for(0, "Tiago").await.written());
    book_for(1, "Renata").await.refused("LIMIT_REACHED");
    rig.provider.clinic().cancel(sons);
    book_for(1, "Renata").await.written();
}

#[tokio::test]
async fn a_lost_booking_for_another_patient_counts_only_if_it_landed() {
    for landed in [false, true] {
        let rig = Rig::<Feegow>::with_profile("[rules]\nper_sender = 1", &[QUICK_SETTLE]).await;
        let book_for = async |offset, name| {
            let booking = with(free_slot(&rig, offset, "08:30").await, json!({"patientName": name}));
            rig.call_with(FAMILYS_PHONE, "agendar", booking).await
        };
        rig.provider.fail("book", Fault::reply(504, "").times(1));
        book_for(0, "Tiago").await.unknown("FEEGOW_API_ERROR");
        if landed {
            add(&rig, &TIAGO, 901, on(day(0), "08:30"));
        }
        settle().await;
        let mothers = book_for(1, "Renata").await;
        drop(if landed { mothers.refused("LIMIT_REACHED") } else { mothers.written() });
    }
}

#[tokio::test]
async fn a_patient_is_not_booked_or_moved_into_her_visit_with_another_professional() {
    let rig = feegow(&[]).await;
    rig.provider.clinic().one_booking_per_professional = false;
    let elsewhere = add(&rig, &MARINA, 901, on(day(4), "15:00"));
    for (offset, time) in [(0, "08:10"), (1, "08:50"), (2, "09:00")] {
        add(&rig, &MARINA, 903, on(day(offset), time));
    }
    for offset in [0, 1] {
        let slot = free_slot(&rig, offset, "08:30").await;
        book(&rig, &slot, json!({"additional": true})).await.refused("SLOT_TAKEN");
        rig.call_with(HER_PHONE, "remarcar", with(slot, json!({"appointmentId": elsewhere})))
            .await
            .refused("SLOT_TAKEN");
    }
    book(&rig, &free_slot(&rig, 2, "08:30").await, json!({"additional": true})).await.written();
}
