//! `cadastrar`: who is registered, who is not, and in which words.

use super::*;

#[tokio::test]
async fn only_a_clinic_that_registers_sends_the_agent_to_cadastrar_and_agendar_never_registers() {
    let (on, off) = (klingo(&[NEW_PATIENTS]).await, klingo(&[]).await);
    let error = book_newcomer(&on, facts_of(&NEWCOMER)).await.refused("PATIENT_NOT_FOUND");
    assert_says(&error, &["já esteve na clínica", "cadastrar"]);
    let error = book_newcomer(&off, facts_of(&NEWCOMER)).await.refused("PATIENT_NOT_FOUND");
    assert_says(&error, &["recepção"]);
    assert_holds_none(&error.to_string(), &["cadastrar"]);
    assert_eq!([on.routes(), off.routes()], [["identify"]; 2]);
}

#[tokio::test]
async fn a_new_patient_is_looked_for_twice_and_registered_once() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    let typed = json!({
        "patientName": " Lívia Simulada Prates ", "patientBirthDate": "21/04/1993", "patientSex": "Feminino",
        "patientDocument": "738.204.516-17", "patientPhone": "+55 (31) 94321-0055",
    });
    let result = register(&rig, typed).await.success();
    assert_eq!((keys_of(&result).as_str(), &result["duplicate"]), ("duplicate message success", &json!(false)));
    assert_holds_none(&result.to_string(), &["4101"]);
    assert_eq!(rig.routes(), ["identify", "cpf", "register"]);
    // With the CPF, Klingo might open somebody else's chart.
    assert_eq!(rig.last_body("identify"), json!({"telefone": NEWCOMER.phone, "dt_nascimento": "1993-04-21"}));
    assert_eq!(rig.provider.seen("cpf")[0].query["cpf"], NEWCOMER.cpf);
    let sent = json!({
        "nome": "Lívia Simulada Prates", "sexo": "F", "dt_nasc": "1993-04-21",
        "docs": {"cpf": NEWCOMER.cpf}, "contatos": {"celular": NEWCOMER.phone},
    });
    assert_eq!(rig.last_body("register"), json!({"paciente": sent}));

    for name in ["LIVIA SIMULADA PRATES", "Lívia Prates", "Lívia de Moura"] {
        assert_registered(register(&rig, json!({"patientName": name})).await, true);
    }
    assert_eq!(rig.provider.count("register"), 1);

    for (number, (given, sent)) in (0..).zip([("masculino", "M"), ("m", "M"), ("f", "F")]) {
        assert_registered(register(&rig, with(relative(number), json!({"patientSex": given}))).await, false);
        assert_eq!(rig.last_body("register")["paciente"]["sexo"], sent);
    }
}

#[tokio::test]
async fn bad_arguments_are_named_before_any_call() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    let all = ["patientName", "patientBirthDate", "patientSex", "patientDocument", "patientPhone"];
    rig.call("cadastrar", json!({})).await.invalid(&all);
    for (name, value) in [
        ("patientName", "Lívia"),
        ("patientName", "Lívia de"),
        ("patientBirthDate", "31/02/1993"),
        ("patientBirthDate", &day(0).to_string()),
        ("patientSex", "outro"),
        ("patientDocument", "73820451618"),
        ("patientDocument", "11111111111"),
        ("patientPhone", "94321-0055"),
    ] {
        let error = register(&rig, json!({name: value})).await.refused("VALIDATION_ERROR");
        assert_says(&error, &[name]);
        assert_holds_none(&error.to_string(), &[value]);
    }
    // Its digits are those of a Brazilian number.
    register(&rig, json!({"patientPhone": "+3 194 321 0055"})).await.refused("PATIENT_NOT_FOUND");
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn the_senders_phone_is_the_patients_and_another_is_forbidden() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    rig.call_from(Some(STRANGERS_PHONE), "cadastrar", facts_of(&NEWCOMER)).await.refused("FORBIDDEN");
    rig.assert_provider_was_not_called();
    let without_phone = with(facts_of(&NEWCOMER), json!({"patientPhone": null}));
    rig.call_from(Some("12345678901234@lid"), "cadastrar", without_phone.clone()).await.invalid(&["patientPhone"]);
    assert_registered(rig.call_from(Some("554891357924@s.whatsapp.net"), "cadastrar", without_phone).await, false);
    assert_eq!(rig.last_body("register")["paciente"]["contatos"]["celular"], STRANGERS_PHONE[2..]);
}

#[tokio::test]
async fn a_patient_who_has_a_chart_is_a_duplicate_and_her_twin_is_not() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    for changes in [json!({}), json!({"patientName": "Marina Couto"}), json!({"patientDocument": invented_cpf(0)})] {
        let result = register(&rig, with(facts_of(&MARINA), changes)).await.success();
        assert_eq!(result["duplicate"], true);
        assert_discreet(&result.to_string());
    }
    assert_registered(register(&rig, facts_of(&TIAGO)).await, true);
    assert_eq!(rig.provider.count("register"), 0);

    let twin = json!({"patientName": "Melissa Tavares", "patientDocument": invented_cpf(1)});
    assert_registered(register(&rig, with(facts_of(&MARINA), twin)).await, false);
}

#[tokio::test]
async fn a_known_cpf_is_refused_in_the_same_words_whoever_has_it() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    assert_registered(register(&rig, json!({})).await, false);
    let mut errors = Vec::new();
    for facts in [
        // Her phone changed.
        with(facts_of(&MARINA), json!({"patientPhone": "11 98888-1001"})),
        // A child under his guardian's CPF.
        with(facts_of(&OTAVIO), json!({"patientName": "Caio Braga", "patientBirthDate": "2020-01-02"})),
        // Only we know this CPF.
        json!({"patientPhone": "11 98888-1002"}),
        json!({"patientBirthDate": "1994-04-21"}),
        json!({"patientName": "Olívia Prates"}),
    ] {
        errors.push(register(&rig, facts).await.refused("PATIENT_EXISTS"));
    }
    assert_says(&errors[0], &["recepção"]);
    assert!(errors.iter().all(|error| *error == errors[0]), "{errors:?}");
    assert_eq!(rig.provider.count("register"), 1);
}

#[tokio::test]
async fn five_registrations_or_known_cpfs_are_all_that_a_phone_gets() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    for number in 0..2 {
        assert_registered(register(&rig, relative(number)).await, false);
        // A repeat is not counted.
        assert_registered(register(&rig, relative(number)).await, true);
    }
    for known in [MARINA, OTAVIO, VERA] {
        register(&rig, json!({"patientDocument": known.cpf})).await.refused("PATIENT_EXISTS");
    }
    rig.provider.forget_requests();
    let new = register(&rig, json!({})).await.refused("LIMIT_REACHED");
    assert_eq!(register(&rig, json!({"patientDocument": RENATA.cpf})).await.refused("LIMIT_REACHED"), new);
    ask_as_newcomer(&rig, "cadastrar", facts_of(&NEWCOMER)).await.refused("LIMIT_REACHED");
    assert_eq!((rig.provider.count("cpf"), rig.provider.count("register")), (0, 0));
    assert_registered(register(&rig, relative(0)).await, true);
    assert_registered(register(&rig, json!({"patientPhone": "11 98888-1003"})).await, false);
}

#[tokio::test]
async fn a_sender_gains_no_tries_by_changing_phones_or_asking_at_once() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    let try_a_cpf = |number: u32| {
        let changes = json!({"patientDocument": MARINA.cpf, "patientPhone": format!("1198888200{number}")});
        rig.call_with(const { &[by_id("web:curioso")] }, "cadastrar", with(facts_of(&NEWCOMER), changes))
    };
    let answers = join_all((0..9).map(try_a_cpf)).await;
    let count = |code: &str| answers.iter().filter(|answer| answer.0["error"]["code"] == code).count();
    assert_eq!((count("PATIENT_EXISTS"), count("LIMIT_REACHED")), (5, 4), "{answers:?}");
}

#[tokio::test]
async fn a_look_up_that_fails_is_no_proof_that_the_patient_is_new_and_its_url_gets_nowhere() {
    let mut rig = klingo(&[NEW_PATIENTS, SHORT_TIMEOUT]).await;
    let echo = format!("{UPSTREAM_TEXT} /api/paciente/cpf?cpf={}", NEWCOMER.cpf);
    let mut said = String::new();
    for (route, fault, code) in [
        ("identify", Fault::reply(500, &*echo), "KLINGO_API_ERROR"),
        ("identify", Fault::reply(200, json!({})), "AUTHENTICATION_ERROR"),
        ("identify", Fault::reply(403, &*echo), "AUTHENTICATION_ERROR"),
        ("cpf", Fault::reply(502, &*echo), "KLINGO_API_ERROR"),
        ("cpf", Fault::reply(404, &*echo), "NOT_FOUND"),
        ("cpf", Fault::reply(403, json!({"cpf": [echo]})), "VALIDATION_ERROR"),
        ("cpf", Fault::reply(302, "").header("location", &format!("/entrar?cpf={}", NEWCOMER.cpf)), "KLINGO_API_ERROR"),
        ("cpf", Fault::reply(200, &*echo), "KLINGO_API_ERROR"),
        ("cpf", Fault::reply(200, json!({})), "KLINGO_API_ERROR"),
        ("cpf", Fault::reply(200, json!([])), "KLINGO_API_ERROR"),
        ("cpf", Fault::reply(200, "null"), "KLINGO_API_ERROR"),
        ("cpf", Fault::drop_connection(), "KLINGO_API_ERROR"),
        ("cpf", Fault::stall(), "KLINGO_TIMEOUT"),
    ] {
        rig.provider.fail(route, fault);
        said += &register(&rig, json!({})).await.refused(code).to_string();
        rig.provider.heal();
    }
    assert_eq!(rig.provider.count("register"), 0);
    // None of those was counted as a try.
    assert_registered(register(&rig, json!({})).await, false);
    book_newcomer(&rig, json!({})).await.written();
    said += &rig.server.stop().concat();
    assert_holds_none(&said, &[&NEWCOMER.cpf, &NEWCOMER.phone[2..], "lívia", "prates", "1993-04-21", "paciente/cpf"]);
}

#[tokio::test]
async fn calls_made_at_once_register_one_person_once() {
    let rig = klingo(&[NEW_PATIENTS]).await;
    rig.provider.fail("register", Fault::slow_reply(Duration::from_millis(200)));
    let results = join_all((0..6).map(|_| async { register(&rig, json!({})).await.success() })).await;
    assert_eq!(results.iter().filter(|result| result["duplicate"] == false).count(), 1);

    let on_phone = |number| register(&rig, with(relative(0), json!({"patientPhone": format!("1198888300{number}")})));
    let (won, lost): (Vec<_>, _) =
        join_all((0..4).map(on_phone)).await.into_iter().partition(|it| it.0["success"] == true);
    lost.into_iter().for_each(|answer| drop(answer.refused("PATIENT_EXISTS")));
    assert_eq!((won.len(), rig.provider.count("register")), (1, 2));
}

#[tokio::test]
async fn the_hold_flow_registers_nobody() {
    let refusal = Server::start::<Klingo>("http://127.0.0.1", &[NEW_PATIENTS, ("KLINGO_FLOW", "hold")]).err().unwrap();
    assert!(refusal.contains("KLINGO_NEW_PATIENTS"), "{refusal}");
}
