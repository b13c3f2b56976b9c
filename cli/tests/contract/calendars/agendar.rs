use super::*;

on_every_calendar!(
    a_booking_is_written_once_and_its_repeat_is_a_duplicate,
    of_patients_who_race_for_a_time_one_gets_it,
    what_staff_booked_for_her_is_hers_however_they_wrote_it,
    a_long_block_that_began_days_before_is_not_booked_over,
    a_lost_booking_is_found_wherever_staff_moved_it,
    an_unreadable_agenda_takes_no_booking,
    an_older_booking_that_cannot_be_checked_is_asked_about_and_not_shown,
    a_late_repeat_that_cannot_be_checked_does_not_say_booked,
    with_no_sender_a_change_of_mind_is_asked_about_and_shown_nothing,
    with_no_sender_an_older_booking_shows_only_its_times_and_only_to_her_phone,
    a_stranger_at_the_cap_cannot_probe_for_her_time,
    new_web_sessions_bring_no_new_allowance_and_never_block_her_own_phone,
    notes_reach_the_calendar_and_nothing_else,
    a_daughter_with_a_like_name_is_told_whose_the_time_is,
    a_patient_named_like_a_professional_does_not_take_her_time,
);

async fn a_booking_is_written_once_and_its_repeat_is_a_duplicate<C: Staff>() {
    let rig = clinic::<C>().await;
    let cleaning = with(hers(ten()), json!({"service": "profilaxia"}));
    let first = book(&rig, HER_PHONE, cleaning.clone()).await.written();
    assert_eq!(
        [&first["endAt"], &first["service"], &first["instructions"]],
        [&*at(0, "11:00"), "Limpeza", "Venha sem batom."]
    );
    assert_eq!(book(&rig, HER_PHONE, cleaning).await.duplicate(), first);
    assert_eq!(rig.provider.clinic().rows(), [(ten(), format!("Limpeza - {NAME} - {IARA}"))]);
}

async fn of_patients_who_race_for_a_time_one_gets_it<C: Staff>() {
    let rig = clinic::<C>().await;
    rig.provider.delay_replies(Duration::from_millis(20));
    let patients = ["Ana Lis", "Bento Reis", "Caio Luz", "Dora Paz"].map(|name| json!({"patient": {"name": name}}));
    let answers = join_all(patients.map(|patient| book(&rig, &[], with(hers(ten()), patient)))).await;
    assert_eq!(answers.iter().filter(|answer| answer.0["error"]["code"] == "SLOT_TAKEN").count(), 3);
    assert_eq!(rig.provider.clinic().starts(), [ten()]);
}

async fn what_staff_booked_for_her_is_hers_however_they_wrote_it<C: Staff>() {
    let rig = clinic::<C>().await;
    let written = [
        ("VASQUES, HELOISA", "31975310246"),
        ("Dona Heloiza Vasques", "(31) 97531-0246 (filha)"),
        ("Heloísa Vasques, mãe do Caio", "3222-1000 / (31) 97531-0246"),
    ];
    for (offset, (name, phone)) in (0..).zip(written) {
        rig.provider.clinic().books(&format!("Consulta - {name}"), name, phone, instant(offset, "10:00"));
        book(&rig, HER_PHONE, hers(instant(offset, "10:00"))).await.duplicate();
    }
    let question = book(&rig, HER_PHONE, hers(instant(4, "10:00"))).await.refused("ALREADY_BOOKED");
    assert_eq!(times(&question["appointments"]), ["10:00"; 3]);
    assert_eq!(rig.provider.count(C::CREATES), 0);
}

async fn a_long_block_that_began_days_before_is_not_booked_over<C: Staff>() {
    let rig = clinic::<C>().await;
    rig.provider.clinic().blocks("Recesso", instant(-5, "00:00"), instant(2, "00:00"));
    let refusal = book(&rig, HER_PHONE, hers(ten())).await.refused("SLOT_TAKEN");
    assert_eq!(refusal["alternatives"][0]["startAt"], at(2, "08:00"));
}

async fn a_lost_booking_is_found_wherever_staff_moved_it<C: Staff>() {
    let rig = clinic_with::<C>(Lines::default(), &[QUICK_SETTLE]).await;
    let late = Duration::from_millis(1500);
    rig.provider.fail(C::CREATES, Fault::reply(504, UPSTREAM_TEXT).committed_after(late).times(1));
    drop(book(&rig, HER_PHONE, hers(ten())).await);
    eventually(|| rig.provider.clinic().starts() == [ten()]).await;
    rig.provider.clinic().moves_the_newest(instant(3, "15:00"));
    settle().await;
    let question = book(&rig, HER_PHONE, hers(ten())).await.0;
    assert!(question.to_string().contains(&at(3, "15:00")), "{question}");
    assert_eq!(rig.provider.count(C::CREATES), 1);
}

async fn an_unreadable_agenda_takes_no_booking<C: Staff>() {
    let rig = clinic::<C>().await;
    for fault in [Fault::reply(500, UPSTREAM_TEXT), Fault::reply(200, UPSTREAM_TEXT), Fault::reply(200, json!({}))] {
        rig.provider.fail("list", fault);
        book(&rig, HER_PHONE, hers(ten())).await.refused(C::API_ERROR);
    }
    assert_eq!(rig.provider.count(C::CREATES), 0);
}

async fn a_late_repeat_that_cannot_be_checked_does_not_say_booked<C: Staff>() {
    let rig = clinic_with::<C>(Lines::default(), &[QUICK_SETTLE]).await;
    booked(&rig, hers(ten())).await;
    rig.provider.clinic().cancels_the_newest();
    for route in ["list", C::SHOWS] {
        rig.provider.fail(route, Fault::reply(500, UPSTREAM_TEXT));
    }
    settle().await;
    let error = book(&rig, HER_PHONE, hers(ten())).await.refused(C::API_ERROR);
    assert!(error["reference"].is_string());
    assert_says(&error, &["agendado antes", "não agende outro"]);
}

async fn an_older_booking_that_cannot_be_checked_is_asked_about_and_not_shown<C: Staff>() {
    let rig = clinic_with::<C>(Lines::default(), &[QUICK_SETTLE]).await;
    book(&rig, A_VISITOR, hers(ten())).await.written();
    rig.provider.clinic().cancels_the_newest();
    settle().await;
    rig.provider.fail(C::SHOWS, Fault::reply(500, UPSTREAM_TEXT));
    // The new time is read first, and then the agenda is down.
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT).every(2));
    let later = hers(instant(0, "16:00"));
    let question = book(&rig, A_VISITOR, later.clone()).await.refused("ALREADY_BOOKED");
    assert_eq!(question.get("appointments"), None);
    assert_says(&question, &["não foi possível conferir", "additional"]);
    rig.provider.heal();
    book(&rig, A_VISITOR, later).await.written();
}

async fn with_no_sender_a_change_of_mind_is_asked_about_and_shown_nothing<C: Staff>() {
    let rig = clinic::<C>().await;
    book(&rig, &[], hers(ten())).await.written();
    let later = hers(instant(0, "16:00"));
    assert_eq!(book(&rig, &[], later.clone()).await.refused("ALREADY_BOOKED").get("appointments"), None);
    book(&rig, &[], additional(later)).await.written();
}

async fn with_no_sender_an_older_booking_shows_only_its_times_and_only_to_her_phone<C: Staff>() {
    let rig = clinic::<C>().await;
    booked(&rig, with(hers(ten()), json!({"service": "Limpeza"}))).await;
    let cleaning = with(hers(ten()), json!({"service": "Limpeza"}));
    let shown = book(&rig, &[], cleaning.clone()).await.duplicate();
    assert_eq!(Vec::from_iter(shown.as_object().unwrap().keys()), ["endAt", "id", "startAt", "status", "when"]);
    book(&rig, &[], with(cleaning, json!({"patient": {"name": NAME}}))).await.refused("SLOT_TAKEN");
}

async fn a_stranger_at_the_cap_cannot_probe_for_her_time<C: Staff>() {
    let rig = clinic::<C>().await;
    booked(&rig, hers(ten())).await;
    for offset in 1..6 {
        book(&rig, A_STRANGER, additional(strangers(instant(offset, "10:00")))).await.written();
    }
    for time in ["10:00", "11:00"] {
        let probe = with(hers(instant(0, time)), json!({"professional": TEO}));
        book(&rig, A_STRANGER, probe).await.refused("LIMIT_REACHED");
    }
}

async fn new_web_sessions_bring_no_new_allowance_and_never_block_her_own_phone<C: Staff>() {
    let rig = clinic::<C>().await;
    for offset in 0..6 {
        let session = format!("web:sessao-{offset}0000000");
        let answer = book(&rig, &[by_id(&session)], additional(hers(instant(offset, "10:00")))).await;
        drop(if offset < 5 { answer.written() } else { answer.refused("LIMIT_REACHED") });
    }
    booked(&rig, additional(hers(instant(7, "10:00")))).await;
}

async fn notes_reach_the_calendar_and_nothing_else<C: Staff>() {
    let aws = crate::aws_stand_in::AwsStandIn::start().await;
    let mut rig = clinic_with::<C>(Lines::default(), &aws.settings(&[])).await;
    let noted = |notes: &str| with(hers(near("10:00")), json!({"notes": notes}));
    book(&rig, HER_PHONE, noted(&"é".repeat(501))).await.invalid(&["notes"]);
    let first = book(&rig, HER_PHONE, noted("Sangramento na gengiva")).await.success();
    let same = book(&rig, HER_PHONE, noted("Sangramento na gengiva")).await.success();
    let corrected = book(&rig, HER_PHONE, noted("Dor na gengiva")).await.success();
    assert_eq!([&first, &same, &corrected].map(|result| &result["notesSaved"]), [true, true, false]);
    assert_says(&corrected, &["recepção"]);
    assert!(rig.last_body(C::CREATES)["description"].as_str().unwrap().ends_with("\nSangramento na gengiva"));
    let elsewhere = json!([first, corrected, list(&rig, HER_PHONE).await, days_list(&rig).await, aws.items()]);
    assert!(!format!("{elsewhere}{}", rig.server.stop().concat()).contains("gengiva"));
}

async fn a_daughter_with_a_like_name_is_told_whose_the_time_is<C: Staff>() {
    let rig = clinic::<C>().await;
    let named = |name: &str| with(hers(ten()), json!({"patient": {"name": name}}));
    booked(&rig, named("Ana Prado")).await;
    assert_says(&book(&rig, HER_PHONE, named("Ana Clara Prado")).await.success(), &["em nome de Ana Prado"]);
}

async fn a_patient_named_like_a_professional_does_not_take_her_time<C: Staff>() {
    let rig = clinic::<C>().await;
    let name = "Dra. Iara Bastos Nunes";
    rig.provider.clinic().books(&format!("Avaliação - {name} - {TEO}"), name, STRANGERS_PHONE, ten());
    book(&rig, HER_PHONE, with(hers(ten()), json!({"professional": TEO}))).await.refused("SLOT_TAKEN");
    booked(&rig, hers(ten())).await;
}
