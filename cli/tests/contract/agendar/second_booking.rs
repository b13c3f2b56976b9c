//! `second_booking = "ask"`, which is the default.

use crate::practice::*;

on_every_clinic!(
    a_patient_who_changes_her_mind_is_asked_and_ends_with_one,
    one_more_is_booked_when_the_agent_says_so,
    only_the_same_patients_upcoming_appointment_raises_the_question,
    the_question_shows_only_what_is_the_senders,
    a_sender_who_cannot_move_it_is_sent_to_reception,
    an_unknown_write_holds_up_her_other_bookings_until_it_is_found,
    an_unknown_write_holds_up_nothing_once_it_has_settled,
    of_times_asked_for_together_one_is_booked,
);

async fn asked_about<C: Staff>(rig: &Rig<C>, sender: Headers<'_>, arguments: Value) -> Vec<u64> {
    ids_in(&rig.agendar(sender, arguments).await.refused("ALREADY_BOOKED")["appointments"])
}

async fn a_patient_who_changes_her_mind_is_asked_and_ends_with_one<C: Staff>(settings: Settings<'_>) {
    for sender in [HER_PHONE, WEB] {
        let rig = ruled::<C>("", settings).await;
        let first = rig.agendar(sender, booking(&RENATA, 0, "08:00")).await.written();
        let completed = json!({"patient": {"name": "Renata Queiroz"}, "patientName": "Renata Queiroz"});
        let question =
            rig.agendar(sender, with(booking(&RENATA, 1, "15:00"), completed)).await.refused("ALREADY_BOOKED");
        assert_says(&question, &["remarcar", "additional"]);
        for field in ["id", "startAt", "when"] {
            assert_eq!(each(&question["appointments"], field), [first[field].as_str().unwrap()]);
        }
        let moved =
            id_of(&rig.call_with(sender, "remarcar", moving(&RENATA, id_of(&first), 1, "15:00")).await.written());
        assert_eq!(rig.provider.clinic().ids(), [moved]);
        assert_eq!(asked_about(&rig, sender, booking(&RENATA, 0, "08:00")).await, [moved]);
    }
}

async fn one_more_is_booked_when_the_agent_says_so<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>("", settings).await;
    let hers = |offset, additional| with(booking(&RENATA, offset, "08:00"), json!({"additional": additional}));
    let mut ids = vec![rig.provider.clinic().books(&RENATA, 70, "08:00")];
    for (offset, (no, yes)) in [(2, (json!(false), json!(true))), (1, (json!("false"), json!("TRUE")))] {
        assert_eq!(asked_about(&rig, HER_PHONE, hers(offset, no)).await, ids);
        ids.insert(0, rig.booked(HER_PHONE, hers(offset, yes.clone())).await);
        for repeat in [yes, json!(null)] {
            rig.agendar(HER_PHONE, hers(offset, repeat)).await.duplicate();
        }
    }
    rig.agendar(HER_PHONE, hers(0, json!("talvez"))).await.invalid(&["additional"]);
}

async fn only_the_same_patients_upcoming_appointment_raises_the_question<C: Staff>(settings: Settings<'_>) {
    for sender in [HER_PHONE, WEB] {
        let rig = ruled::<C>("", settings).await;
        rig.provider.clinic().books(&RENATA, -21, "08:00");
        rig.booked(sender, booking(&TIAGO, 0, "08:00")).await;
        let cancelled = rig.booked(sender, booking(&RENATA, 1, "08:00")).await;
        rig.provider.clinic().cancels(cancelled);
        let given_away = rig.booked(sender, booking(&RENATA, 2, "08:00")).await;
        rig.provider.clinic().gives(given_away, &OTAVIO);
        rig.booked(sender, booking(&RENATA, 3, "08:00")).await;
    }
}

async fn the_question_shows_only_what_is_the_senders<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>("", settings).await;
    let mut ids = vec![rig.provider.clinic().books(&RENATA, 0, "08:00")];
    for (offset, sender) in (1..).zip([NOBODY, NOBODY, HIS_PHONE, WEB]) {
        let wanted = booking(&RENATA, offset, "08:00");
        ids.push(rig.booked(sender, if offset == 2 { additional(wanted) } else { wanted }).await);
    }
    let another = booking(&RENATA, 7, "08:00");
    assert_eq!(asked_about(&rig, HIS_PHONE, another.clone()).await, [ids[3]]);
    assert_eq!(asked_about(&rig, WEB, another.clone()).await, [ids[4]]);
    assert_eq!(asked_about(&rig, HER_PHONE, another).await, ids);
}

async fn a_sender_who_cannot_move_it_is_sent_to_reception<C: Staff>(settings: Settings<'_>) {
    for (mode, sender) in [("off", HER_PHONE), ("on", HIS_PHONE)] {
        let rig = ruled::<C>("", &[settings, &[("SELF_SERVICE", mode)]].concat()).await;
        rig.booked(sender, booking(&RENATA, 0, "08:00")).await;
        let question = rig.agendar(sender, booking(&RENATA, 1, "08:00")).await.refused("ALREADY_BOOKED");
        assert_says(&question, &["recepção", "additional"]);
        assert!(!question["message"].as_str().unwrap().contains("remarcar"), "{question}");
    }
}

async fn an_unknown_write_holds_up_her_other_bookings_until_it_is_found<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>("", settings).await;
    rig.lose(WEB, booking(&RENATA, 0, "08:00")).await;
    let (lost, another) = (rig.last_body(C::BOOKS), booking(&RENATA, 1, "08:00"));
    for arguments in [another.clone(), additional(another.clone())] {
        assert!(rig.agendar(WEB, arguments).await.unknown("OUTCOME_UNKNOWN")["reference"].is_string());
    }
    rig.booked(WEB, booking(&TIAGO, 2, "08:00")).await;

    let landed = rig.provider.clinic().lands(&lost, &RENATA, 0, "08:00");
    assert_eq!(asked_about(&rig, WEB, another.clone()).await, [landed]);
    rig.booked(WEB, additional(another)).await;
}

async fn an_unknown_write_holds_up_nothing_once_it_has_settled<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>("per_sender = 1", &[settings, &[QUICK_SETTLE]].concat()).await;
    rig.lose(HER_PHONE, booking(&RENATA, 0, "08:00")).await;
    settle().await;
    rig.booked(HER_PHONE, booking(&RENATA, 1, "08:00")).await;
}

async fn of_times_asked_for_together_one_is_booked<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>("", settings).await;
    rig.provider.delay_replies(Duration::from_millis(20));
    for (sender, patient, time) in [(HIS_PHONE, &OTAVIO, "08:00"), (WEB, &VERA, "15:00")] {
        let answers = join_all((0..3).map(|offset| rig.agendar(sender, booking(patient, offset, time)))).await;
        assert_eq!(codes(answers), ["ALREADY_BOOKED", "ALREADY_BOOKED", "OK"]);
    }
    assert_eq!(rig.bookings_sent(), 2);
}

#[tokio::test]
async fn an_agenda_that_cannot_be_read_does_not_skip_the_question() {
    let (on_zpro, on_klingo) = (ruled::<Zpro>("", &[]).await, ruled::<Klingo>("", &[]).await);
    on_zpro.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    on_klingo.blind();
    on_zpro.agendar(HER_PHONE, booking(&RENATA, 0, "08:00")).await.refused("ZPRO_API_ERROR");
    on_klingo.agendar(HER_PHONE, booking(&RENATA, 0, "08:00")).await.refused("KLINGO_API_ERROR");
    assert_eq!((on_zpro.bookings_sent(), on_klingo.bookings_sent()), (0, 0));
}

#[tokio::test]
async fn a_chart_that_a_stranger_opened_with_the_cpf_shows_him_nothing() {
    let rig = ruled::<Klingo>("", &[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    rig.add(MARINA.id, slot(0, "08:00"));
    let by_cpf = json!({"patientName": MARINA.name, "patientDocument": MARINA.cpf, "slotId": slot(1, "08:00"), "specialtyId": "6101"});
    rig.booked(HIS_PHONE, by_cpf).await;
}

#[tokio::test]
async fn under_the_hold_flow_a_second_hold_is_asked_about_and_left_to_reception() {
    let rig = ruled::<Klingo>("", &[("KLINGO_FLOW", "hold"), ("SELF_SERVICE", "off")]).await;
    rig.booked(HER_PHONE, booking(&RENATA, 0, "08:00")).await;
    assert_says(&rig.agendar(HER_PHONE, booking(&RENATA, 1, "08:00")).await.refused("ALREADY_BOOKED"), &["recepção"]);
    assert_eq!(rig.routes(), ["identify", "hold", "identify"]);
}

#[tokio::test]
async fn a_patient_whose_nickname_staff_mended_does_not_get_a_second_booking_unasked() {
    let rig = ruled::<Zpro>("", &[]).await;
    let id = rig.booked(HER_PHONE, named("Lolô Vasques", None, 0)).await;
    rig.provider.clinic().rename(id, NAME);
    rig.agendar(HER_PHONE, named("Lolô Vasques", None, 1)).await.refused("PATIENT_MISMATCH");
    assert_eq!(rig.bookings_sent(), 1);
}

#[tokio::test]
async fn a_lost_booking_that_cannot_be_looked_for_is_not_taken_as_absent() {
    let rig = ruled::<Zpro>("", &[QUICK_SETTLE]).await;
    rig.lose(WEB, booking(&RENATA, 0, "08:00")).await;
    settle().await;
    // The new day is read, and the look for the lost booking fails.
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT).every(2));
    rig.agendar(WEB, booking(&RENATA, 1, "08:00")).await.refused("SERVICE_UNAVAILABLE");
    assert_eq!(rig.bookings_sent(), 1);
}
