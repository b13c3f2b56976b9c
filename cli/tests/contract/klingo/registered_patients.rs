//! Those whom we registered are served like any other patient, and never in a stranger's session.

use super::*;

async fn with_newcomer() -> Rig<Klingo> {
    let rig = klingo(&[NEW_PATIENTS, SELF_SERVICE]).await;
    assert_registered(register(&rig, json!({})).await, false);
    rig
}

async fn listed_ids(rig: &Rig<Klingo>) -> Vec<u64> {
    let listed = ask_as_newcomer(rig, "consultar_agendamentos", json!({})).await.success();
    listed["appointments"].as_array().unwrap().iter().map(id_of).collect()
}

#[tokio::test]
async fn she_books_lists_moves_and_cancels_though_a_chart_has_her_number() {
    let rig = with_newcomer().await;
    let strangers = rig.add(MARINA.id, slot(1, "08:00"));
    let booked = book_newcomer(&rig, facts_of(&NEWCOMER)).await.written();
    assert_eq!(book_newcomer(&rig, json!({})).await.duplicate()["id"], booked["id"]);
    assert_eq!(accounts(&rig), [Account::Chart(MARINA.id), FIRST_REGISTERED]);
    assert_eq!(listed_ids(&rig).await, [id_of(&booked)]);

    ask_as_newcomer(&rig, "cancelar", json!({"appointmentId": strangers})).await.refused("NOT_FOUND");
    rig.ask("cancelar", json!({"appointmentId": booked["id"]})).await.refused("NOT_FOUND");
    let to = json!({"appointmentId": booked["id"], "slotId": slot(2, "15:00"), "specialtyId": "6101"});
    let moved = ask_as_newcomer(&rig, "remarcar", to).await.written();
    ask_as_newcomer(&rig, "cancelar", json!({"appointmentId": moved["id"]})).await.written();
    assert_eq!(accounts(&rig), [Account::Chart(MARINA.id)]);
    assert!(rig.provider.seen("login").iter().all(|login| login.body == json!({"id": "4101"})));
}

#[tokio::test]
async fn facts_that_are_not_hers_open_no_session() {
    let rig = with_newcomer().await;
    for changes in [
        json!({"patientName": "Olívia Prates"}),
        json!({"patientBirthDate": "1993-04-22"}),
        json!({"patientDocument": invented_cpf(0)}),
        with(facts_of(&NEWCOMER), json!({"patientPhone": "11 98888-6001"})),
    ] {
        book_newcomer(&rig, changes).await.refused("PATIENT_NOT_FOUND");
    }
    // She may have a chart by now, and Klingo has not said.
    rig.provider.fail("identify", Fault::reply(500, ""));
    book_newcomer(&rig, json!({})).await.refused("KLINGO_API_ERROR");
    assert_eq!(rig.provider.count("login"), 0);
}

#[tokio::test]
async fn a_session_whose_user_is_not_that_person_is_dropped() {
    let rig = with_newcomer().await;
    let her = json!({"id": 4101, "nome": NEWCOMER.name, "nascimento": "1993-04-21"});
    let answer_with = |user: Value| {
        rig.provider.fail("login", Fault::reply(200, json!({"access_token": "sessao-simulada-x", "user": user})));
    };
    for changes in [
        json!({"id": "P4101"}),
        json!({"id": 4102}),
        json!({"id": null}),
        json!({"nome": MARINA.name}),
        json!({"nome": null}),
        json!({"nascimento": "1986-02-17"}),
        json!({"nascimento": "0000-00-00"}),
        json!({"nascimento": null}),
    ] {
        answer_with(with(her.clone(), changes));
        book_newcomer(&rig, json!({})).await.refused("PATIENT_MISMATCH");
        ask_as_newcomer(&rig, "consultar_agendamentos", json!({})).await.refused("PATIENT_MISMATCH");
    }
    assert_eq!((rig.provider.count("hold"), rig.provider.count("vouchers")), (0, 0));

    rig.provider.fail("vouchers", Fault::reply(200, json!([])));
    for born in ["1993-04-21 00:00:00", "1993-04-21T03:00:00.000000Z", "21/04/1993"] {
        answer_with(with(her.clone(), json!({"nascimento": born})));
        assert_eq!(listed_ids(&rig).await, [0; 0]);
    }
}

#[tokio::test]
async fn a_wrong_session_is_not_an_empty_list_for_the_chat_that_booked_her() {
    let (rig, chat) = (with_newcomer().await, &[by_id("web:visita")]);
    let booking = json!({"slotId": slot(0, "08:30"), "specialtyId": "6101"});
    rig.call_with(chat, "agendar", with(facts_of(&NEWCOMER), booking)).await.written();
    let another = json!({"id": 4101, "nome": MARINA.name, "nascimento": MARINA.birth_date});
    rig.provider.fail("login", Fault::reply(200, json!({"access_token": "sessao-simulada-x", "user": another})));
    let hers = json!({"patientPhone": NEWCOMER.phone, "patientBirthDate": NEWCOMER.birth_date});
    rig.call_with(chat, "consultar_agendamentos", hers).await.refused("PATIENT_MISMATCH");
}

#[tokio::test]
async fn a_login_that_gives_no_session_does_not_hide_what_she_booked_before_the_completion() {
    let rig = with_newcomer().await;
    book_newcomer(&rig, json!({})).await.written();
    rig.provider.clinic().complete(4101).unwrap();
    rig.provider.fail("login", Fault::reply(200, json!({})));
    ask_as_newcomer(&rig, "consultar_agendamentos", json!({})).await.refused("AUTHENTICATION_ERROR");
}

#[tokio::test]
async fn between_a_mother_with_a_chart_and_her_registered_child_the_name_or_birth_date_picks() {
    let rig = klingo(&[many_bookings().setting(), NEW_PATIENTS, SELF_SERVICE]).await;
    assert_registered(register(&rig, with(relative(0), json!({"patientPhone": MARINA.phone}))).await, false);
    rig.book(json!({})).await.refused("PATIENT_AMBIGUOUS");
    rig.ask("consultar_agendamentos", json!({})).await.refused("PATIENT_AMBIGUOUS");
    rig.book(json!({"patientName": "Bento Prates"})).await.refused("PATIENT_MISMATCH");
    let (mother, child) = (Account::Chart(MARINA.id), FIRST_REGISTERED);
    for (offset, fact) in (0..).zip([
        json!({"patientName": "Marina"}),
        json!({"patientName": "Alba"}),
        json!({"patientBirthDate": MARINA.birth_date}),
        json!({"patientBirthDate": "15/06/2010"}),
    ]) {
        rig.book(with(fact, json!({"slotId": slot(offset, "08:00")}))).await.written();
    }
    assert_eq!(accounts(&rig), [mother, child, mother, child]);
    let listed = rig.ask("consultar_agendamentos", json!({"patientBirthDate": "2010-06-15"})).await.success();
    assert_eq!(each(&listed["appointments"], "patientFirstName"), ["ALBA"; 2]);
}

#[tokio::test]
async fn a_phone_with_several_charts_or_several_registrations_needs_a_fact_too() {
    let rig = with_newcomer().await;
    assert_registered(register(&rig, relative(0)).await, false);
    book_newcomer(&rig, json!({})).await.refused("PATIENT_AMBIGUOUS");
    book_newcomer(&rig, json!({"patientName": "Alba"})).await.written();

    assert_registered(register(&rig, with(relative(1), json!({"patientPhone": RENATA.phone}))).await, false);
    let on_her_phone =
        |changes| rig.book(with(json!({"patientPhone": RENATA.phone, "slotId": slot(1, "08:00")}), changes));
    on_her_phone(json!({})).await.refused("PATIENT_AMBIGUOUS");
    on_her_phone(json!({"patientName": "Bento"})).await.written();
    assert_eq!(accounts(&rig), [4102, 4103].map(Account::PreRegistration));
}

#[tokio::test]
async fn once_staff_complete_her_registration_she_is_one_person_with_both_sessions_vouchers() {
    for merges in [false, true] {
        let rig = with_newcomer().await;
        rig.provider.clinic().merges_on_completion = merges;
        let before = id_of(&book_newcomer(&rig, json!({})).await.written());
        let chart = Account::Chart(rig.provider.clinic().complete(4101).unwrap());
        rig.provider.clinic().person_mut(chart).unwrap().patient.name = "LÍVIA SIMULADA PRATES DE MOURA".into();

        assert_eq!(id_of(&book_newcomer(&rig, json!({})).await.duplicate()), before);
        assert_registered(register(&rig, json!({})).await, true);
        let after =
            id_of(&book_newcomer(&rig, json!({"slotId": slot(1, "08:00"), "additional": true})).await.written());
        assert_eq!(accounts(&rig)[1], chart);
        assert_eq!(listed_ids(&rig).await, [before, after]);

        ask_as_newcomer(&rig, "cancelar", json!({"appointmentId": before})).await.written();
        assert_eq!(listed_ids(&rig).await, [after]);
    }
}

#[tokio::test]
async fn a_booking_that_was_lost_before_the_completion_is_found_after_it() {
    let rig = with_newcomer().await;
    rig.provider.clinic().books_twice = true;
    rig.provider.fail("book", Fault::drop_connection().committed());
    blind_once_sent(&rig);
    book_newcomer(&rig, json!({})).await.unknown("KLINGO_API_ERROR");
    rig.provider.heal();
    rig.provider.clinic().complete(4101).unwrap();
    book_newcomer(&rig, json!({})).await.duplicate();
    assert_eq!(accounts(&rig), [FIRST_REGISTERED]);
}

#[tokio::test]
async fn twins_who_share_a_first_name_and_have_their_own_cpfs_are_two_patients() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    for (number, name) in [(0, "Davi Lucas Prates"), (1, "Davi Miguel Prates")] {
        let twin = json!({"patientName": name, "patientDocument": invented_cpf(number)});
        assert_registered(register(&rig, twin).await, false);
    }
    book_newcomer(&rig, json!({"patientName": "Davi Miguel Prates"})).await.written();
    assert_eq!(rig.provider.seen("login")[0].body, json!({"id": "4102"}));
}
