use crate::{klingo::support::*, support::*};

#[tokio::test]
async fn a_phone_alone_is_sent_as_national_digits_with_its_ninth_digit() {
    let rig = klingo(&[]).await;
    rig.book(json!({"patientPhone": "551176540011@s.whatsapp.net"})).await.written();
    assert_eq!(rig.last_body("identify"), json!({"telefone": MARINA.phone, "apenas_telefone": true}));
}

#[tokio::test]
async fn a_session_lives_for_one_call_only() {
    let rig = klingo(&[many_bookings().setting()]).await;
    for (offset, patient) in (0..).zip([MARINA, OTAVIO, MARINA]) {
        rig.book(json!({"patientPhone": patient.phone, "slotId": slot(offset, "08:00")})).await.written();
        assert_eq!(rig.standing().pop(), Some((patient.id, slot(offset, "08:00"))));
    }
    assert_eq!(rig.provider.count("identify"), 3);
}

#[tokio::test]
async fn an_unknown_patient_is_handed_to_reception() {
    let rig = klingo(&[]).await;
    let error = rig.book(json!({"patientDocument": OTAVIO.cpf})).await.refused("PATIENT_NOT_FOUND");
    assert_says(&error, &["recepção"]);
    assert_eq!(rig.routes(), ["identify"]);
}

#[tokio::test]
async fn relatives_on_one_phone_are_ambiguous_until_a_second_fact_is_given() {
    let rig = klingo(&[]).await;
    rig.book(json!({"patientPhone": TIAGO.phone})).await.refused("PATIENT_AMBIGUOUS");
    rig.book(json!({"patientPhone": TIAGO.phone, "patientBirthDate": TIAGO.birth_date})).await.written();
    assert_eq!(rig.standing(), [(TIAGO.id, slot(0, "08:30"))]);
}

#[tokio::test]
async fn an_empty_list_of_candidates_is_an_unknown_patient() {
    let rig = klingo(&[]).await;
    rig.provider.fail("identify", Fault::reply(403, json!({"code": "PACIENTE_NAO_IDENTIFICADO", "lista": []})));
    rig.book(json!({})).await.refused("PATIENT_NOT_FOUND");
}

#[tokio::test]
async fn only_the_first_name_must_match_the_chart() {
    let rig = klingo(&[]).await;
    let named = |name| json!({"patientPhone": OTAVIO.phone, "patientName": name});
    rig.book(named("Bento Simulado Braga")).await.refused("PATIENT_MISMATCH");
    rig.book(named("Otá")).await.refused("PATIENT_MISMATCH");
    assert_eq!(rig.routes(), ["identify"; 2]);
    rig.book(named(" otavio de Souza")).await.written();
}

#[tokio::test]
async fn any_failure_to_identify_ends_the_call_and_names_the_step() {
    let rig = klingo(&[]).await;
    let status = |status| Fault::reply(status, format!("{UPSTREAM_TEXT} {}", MARINA.cpf));
    for (fault, code) in [
        (status(400), "VALIDATION_ERROR"),
        (status(401), "AUTHENTICATION_ERROR"),
        (status(403), "AUTHENTICATION_ERROR"),
        (status(419), "AUTHENTICATION_ERROR"),
        (status(404), "NOT_FOUND"),
        (status(502), "KLINGO_API_ERROR"),
        (Fault::drop_connection(), "KLINGO_API_ERROR"),
        (status(200), "AUTHENTICATION_ERROR"),
        (Fault::reply(200, json!({"user": {"id": "P1"}})), "AUTHENTICATION_ERROR"),
        (Fault::reply(200, json!({"access_token": null})), "AUTHENTICATION_ERROR"),
    ] {
        rig.provider.fail("identify", fault);
        assert_says(&rig.book(json!({})).await.refused(code), &["identificação"]);
    }
    assert_eq!(rig.provider.counts().into_keys().collect::<Vec<_>>(), ["identify"]);
}

#[tokio::test]
async fn a_redirect_never_carries_the_key_elsewhere() {
    let (rig, elsewhere) = (klingo(&[]).await, agenda_simulators::Simulator::start(Klingo::default()).await.unwrap());
    let location = format!("{}/api/paciente/identificar", elsewhere.url());
    rig.provider.fail("identify", Fault::reply(307, "").header("location", &location));
    rig.book(json!({})).await.refused("KLINGO_API_ERROR");
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn a_429_is_waited_out_for_as_long_as_the_call_lasts() {
    let (recovers, persists) = (klingo(&[]).await, klingo(&[]).await);
    recovers.provider.fail("identify", Fault::reply(429, UPSTREAM_TEXT).times(4));
    persists.provider.fail("identify", Fault::reply(429, UPSTREAM_TEXT));
    let started = std::time::Instant::now();
    let (booked, gave_up) = tokio::join!(recovers.book(json!({})), persists.book(json!({})));
    booked.written();
    assert_says(&gave_up.refused("KLINGO_API_ERROR"), &["mesma chamada"]);
    assert_eq!(recovers.provider.count("identify"), 5);
    // Each pause is of one to two seconds, and no try is made with too little time left for a whole booking.
    assert!((9..=24).contains(&persists.provider.count("identify")));
    assert!((16..26).contains(&started.elapsed().as_secs()));
}
