//! What `agendar` tells a sender of a chart on another phone.

use super::*;

fn born_on(day_of_january: i32) -> Value {
    with(facts_of(&MARINA), json!({"patientBirthDate": format!("1986-01-{day_of_january:02}")}))
}

on!(a_chart_exists_only_for_who_knows_its_name_and_birth_date_or_cpf: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn a_chart_exists_only_for_who_knows_its_name_and_birth_date_or_cpf<C: Clinic + Default>() {
    for sender in [A_STRANGER, &[by_phone("")], &[by_id("")], &[by_id("web:visita")]] {
        let rig = Rig::<C>::start(&[]).await;
        let slot = free_slot(&rig, 0, "08:30").await;
        let on_no_chart = with(facts_of(&MARINA), json!({"patientPhone": NOBODYS_PHONE}));
        let nobody = book(&rig, sender, &slot, on_no_chart).await.refused("PATIENT_NOT_FOUND");
        assert_says(&nobody, &["patientName", "patientBirthDate", "patientDocument"]);
        for guess in [
            json!({"patientPhone": MARINA.phone, "patientName": MARINA.name}),
            json!({"patientPhone": RENATA.phone, "patientName": "Renata"}),
            json!({"patientPhone": MARINA.phone, "patientName": MARINA.name, "patientDocument": OTAVIO.cpf}),
            with(facts_of(&MARINA), json!({"patientName": "Pedro Tavares"})),
            born_on(1),
        ] {
            assert_eq!(book(&rig, sender, &slot, guess.clone()).await.refused("PATIENT_NOT_FOUND"), nobody, "{guess}");
        }
        assert_eq!(book(&rig, sender, &slot, facts_of(&MARINA)).await.written().get("patientFirstName"), None);
        let by_cpf = json!({"patientPhone": RENATA.phone, "patientName": RENATA.name, "patientDocument": RENATA.cpf});
        book(&rig, sender, &free_slot(&rig, 1, "08:30").await, by_cpf).await.written();
    }
}

on!(a_phone_alone_opens_a_chart_only_to_its_own_sender_or_with_no_header: on_klingo Klingo, on_feegow Feegow);
async fn a_phone_alone_opens_a_chart_only_to_its_own_sender_or_with_no_header<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[]).await;
    let (slot, by_phone_alone) = (free_slot(&rig, 0, "08:30").await, |phone: &str| json!({"patientPhone": phone}));
    let nobody = book(&rig, A_STRANGER, &slot, by_phone_alone(NOBODYS_PHONE)).await.refused("PATIENT_NOT_FOUND");
    let with_no_name = json!({"patientPhone": MARINA.phone, "patientBirthDate": MARINA.birth_date});
    for guess in [by_phone_alone(&MARINA.phone), by_phone_alone(&RENATA.phone), with_no_name] {
        assert_eq!(book(&rig, A_STRANGER, &slot, guess).await.refused("PATIENT_NOT_FOUND"), nobody);
    }
    book(&rig, &[], &slot, by_phone_alone(&MARINA.phone)).await.written();
    assert_eq!(book(&rig, HER_PHONE, &slot, json!({})).await.duplicate()["patientFirstName"], "MARINA");
}

on!(ten_wrong_guesses_close_a_phone_to_all_but_its_own_sender: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn ten_wrong_guesses_close_a_phone_to_all_but_its_own_sender<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    let guess = async |number| book(&rig, &[by_id(&format!("web:{number}"))], &slot, born_on(number)).await;
    let answers = join_all((1..=25).map(guess)).await;
    let count = |code: &str| answers.iter().filter(|answer| answer.0["error"]["code"] == code).count();
    assert_eq!((count("PATIENT_NOT_FOUND"), count("LIMIT_REACHED")), (10, 15));

    rig.provider.forget_requests();
    book(&rig, &[by_id("web:outra")], &slot, facts_of(&MARINA)).await.refused("LIMIT_REACHED");
    rig.assert_provider_was_not_called();
    book(&rig, HER_PHONE, &slot, with(facts_of(&MARINA), json!({"patientDocument": MARINA.cpf}))).await.written();
}

on!(ten_wrong_guesses_stop_a_sender_and_right_ones_never_count: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn ten_wrong_guesses_stop_a_sender_and_right_ones_never_count<C: Clinic + Default>() {
    let rig = Rig::<C>::start(&[]).await;
    let (slot, later) = (free_slot(&rig, 0, "08:30").await, free_slot(&rig, 1, "08:30").await);
    for answer in join_all((0..12).map(|_| book(&rig, HER_PHONE, &slot, facts_of(&RENATA)))).await {
        answer.success();
    }
    for number in 0..10 {
        let guess = with(facts_of(&MARINA), json!({"patientPhone": format!("3197777000{}", number / 2)}));
        book(&rig, HER_PHONE, &later, guess).await.refused("PATIENT_NOT_FOUND");
    }
    book(&rig, HER_PHONE, &later, facts_of(&TIAGO)).await.refused("LIMIT_REACHED");
    book(&rig, HER_PHONE, &later, facts_of(&MARINA)).await.written();
}

#[tokio::test]
async fn a_cpf_beside_the_senders_own_phone_tells_nothing_of_anothers_chart() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    let slot = free_slot(&rig, 0, "08:30").await;
    let with_cpf =
        |cpf: &str, name: Value| book(&rig, HER_PHONE, &slot, json!({"patientDocument": cpf, "patientName": name}));
    let nobody = with_cpf("52083010086", Value::Null).await.refused("PATIENT_NOT_FOUND");
    for name in [Value::Null, json!("Pedro Braga")].into_iter().cycle().take(9) {
        assert_eq!(with_cpf(&OTAVIO.cpf, name).await.refused("PATIENT_NOT_FOUND"), nobody);
    }
    // With her guesses spent, the CPF is left out, and her own phone still finds her.
    with_cpf(&OTAVIO.cpf, json!(OTAVIO.name)).await.refused("PATIENT_MISMATCH");
    assert_eq!(rig.last_body("identify").get("cpf"), None);
    with_cpf(&MARINA.cpf, Value::Null).await.written();
}

#[tokio::test]
async fn a_read_that_fails_is_no_wrong_guess() {
    let rig = klingo(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    rig.provider.fail("identify", Fault::reply(500, ""));
    for number in 1..=11 {
        book(&rig, A_STRANGER, &slot, born_on(number)).await.refused("KLINGO_API_ERROR");
    }
    rig.provider.heal();
    book(&rig, A_STRANGER, &slot, facts_of(&MARINA)).await.written();
}
