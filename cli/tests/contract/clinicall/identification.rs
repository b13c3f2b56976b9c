//! Which record is booked. A search answers mostly with other people.

use agenda_simulators::clinicall::{PLAIN_OTAVIO, YOUNGER_JOSE};

use super::*;

/// The patient whom these facts book, or the error's code.
async fn booked_for(rig: &Rig<Clinicall>, row: &Offered, facts: Value) -> Value {
    let answer = rig.call("agendar", with(json!({"slotId": row.slot_id}), facts)).await;
    assert_tells_of_nobody(&answer.0.to_string());
    if answer.0["success"] == true {
        answer.written();
        return patient_in(rig, row).into();
    }
    assert_eq!((&answer.0["error"]["outcome"], patient_in(rig, row)), (&json!("unchanged"), None));
    answer.0["error"]["code"].clone()
}

async fn assert_each(rig: &Rig<Clinicall>, cases: Vec<(Value, Value)>) {
    for (offset, (facts, expected)) in (0..).zip(cases) {
        assert_eq!(booked_for(rig, &offered(rig, offset).await, facts.clone()).await, expected, "{facts}");
    }
}

fn on_phone_of(patient: &Patient, name: &str) -> Value {
    json!({"patientName": name, "patientPhone": patient.phone})
}

#[tokio::test]
async fn the_patient_is_the_one_on_that_phone_whose_name_is_alike() {
    let mut rig = clinicall(&[many_bookings().setting()]).await;
    let conceicao = patient(8001, "CONCEIÇÃO APARECIDA NUNES", "6132224455");
    let (father, son) = (patient(8002, "IVAN ROCHA", "61998880001"), patient(8003, "IVAN ROCHA FILHO", "61998880001"));
    [&conceicao, &father, &son].into_iter().for_each(|patient| rig.provider.clinic().add_patient(patient.clone()));
    let not_found = json!("PATIENT_NOT_FOUND");
    let cases = vec![
        (on_phone_of(&MARINA, "marina s. tavares"), json!(MARINA.id)),
        (on_phone_of(&OTHER_MARINA, "Marina"), json!(OTHER_MARINA.id)),
        (json!({"patientName": "Marina Tavares", "patientPhone": "+55 11 7654-0011"}), json!(MARINA.id)),
        (on_phone_of(&TIAGO, "Tiago Queiroz"), json!(TIAGO.id)),
        (on_phone_of(&OTAVIO, "Otavio Braga"), json!(OTAVIO.id)),
        (on_phone_of(&OTAVIO, "Ota\u{301}vio Braga"), json!(OTAVIO.id)),
        (on_phone_of(&PLAIN_OTAVIO, "Otávio Leme"), json!(PLAIN_OTAVIO.id)),
        (on_phone_of(&conceicao, "Conceicao Nunes"), json!(conceicao.id)),
        (on_phone_of(&father, "Ivan Rocha"), json!(father.id)),
        (on_phone_of(&son, "Ivan Rocha Filho"), json!(son.id)),
        (on_phone_of(&father, "Ivan"), json!("PATIENT_AMBIGUOUS")),
        (on_phone_of(&MARINA, "Marina Couto"), not_found.clone()),
        (on_phone_of(&MARINA, "Mari"), not_found.clone()),
        (on_phone_of(&OTAVIO, &MARINA.name), not_found.clone()),
        (json!({"patientName": MARINA.name, "patientPhone": "+1 197 654 0011"}), not_found),
    ];
    assert_each(&rig, cases).await;
    assert_eq!(rig.provider.count("other"), 0, "no patient is created");
    assert_tells_of_nobody(&rig.server.stop().concat());
}

#[tokio::test]
async fn a_cpf_or_a_birth_date_must_agree_where_both_sides_have_one() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    let no_cpf = Patient { cpf: "000.000.000-00".into(), ..patient(8004, "WANDA LUZ", "61998880002") };
    let lost_its_zero = Patient { cpf: "5284736117".into(), ..patient(8005, "VERA LUZ", "61998880002") };
    [&no_cpf, &lost_its_zero].into_iter().for_each(|patient| rig.provider.clinic().add_patient(patient.clone()));
    let facts = |patient: &Patient, cpf: &str, born: &str| {
        with(on_phone_of(patient, &patient.name), json!({"patientDocument": cpf, "patientBirthDate": born}))
    };
    let cases = vec![
        (facts(&JOSE, "", ""), json!("PATIENT_AMBIGUOUS")),
        (facts(&JOSE, "", "03/12/1988"), json!(YOUNGER_JOSE.id)),
        (facts(&JOSE, "307.591.824-50", ""), json!(JOSE.id)),
        (facts(&JOSE, &JOSE.cpf, "03/12/1988"), json!("PATIENT_NOT_FOUND")),
        (facts(&MARINA, &OTHER_MARINA.cpf, ""), json!("PATIENT_NOT_FOUND")),
        (facts(&MARINA, "", "1986-02-18"), json!("PATIENT_NOT_FOUND")),
        (facts(&PLAIN_OTAVIO, &OTAVIO.cpf, "1970-01-01"), json!(PLAIN_OTAVIO.id)),
        (facts(&no_cpf, &VERA.cpf, ""), json!(no_cpf.id)),
        (facts(&lost_its_zero, &VERA.cpf, ""), json!(lost_its_zero.id)),
    ];
    assert_each(&rig, cases).await;
    rig.provider.clinic().shows_birthdays = false;
    assert_eq!(booked_for(&rig, &offered(&rig, 20).await, facts(&JOSE, "", "03/12/1988")).await, "PATIENT_AMBIGUOUS");
}

#[tokio::test]
async fn every_page_is_read_even_after_one_record_fits() {
    for shows_totals in [false, true] {
        let rig = clinicall(&[]).await;
        let (first, last) =
            (patient(8001, "MARIA ABREU", "61998880003"), patient(8002, "MARIA ZAMBELLI ABREU", "61998880003"));
        {
            let clinic = &mut *rig.provider.clinic();
            (clinic.page_cap, clinic.pages_show_totals) = (10, shows_totals);
            (9_000..9_198).for_each(|id| clinic.add_patient(patient(id, "MARIA MELO", "61997770000")));
            [&first, &last].into_iter().for_each(|patient| clinic.add_patient(patient.clone()));
        }
        let cases = vec![
            (on_phone_of(&first, "Maria Abreu"), json!("PATIENT_AMBIGUOUS")),
            (on_phone_of(&last, "Maria Zambelli"), json!(last.id)),
        ];
        assert_each(&rig, cases).await;
        assert!(rig.provider.most_at_once() <= 8);
    }
}

#[tokio::test]
async fn a_search_that_could_not_be_read_whole_is_an_error_and_books_nobody() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    let her = json!({"id": MARINA.id, "name": MARINA.name, "phoneStandart": MARINA.phone, "cpf": MARINA.cpf});
    for fault in [
        Fault::reply(500, her.clone()).every(2),
        Fault::reply(200, json!({"patients": [her]})),
        Fault::reply(200, json!({"content": [her]})),
        Fault::reply(200, json!({"content": [her], "totalElements": 2, "last": true})),
        Fault::reply(200, json!({"content": [her, {"name": MARINA.name}], "last": true})),
        Fault::reply(200, json!({"code": "SYSTEM_EXCEPTION", "content": []})),
        // Were these no patients, the agent would say that she has no record.
        Fault::reply(200, json!({"content": [{"id": 1, "person": her}], "last": true})),
    ] {
        rig.provider.fail("patients", fault.clone());
        assert_eq!(booked_for(&rig, &row, on_phone_of(&MARINA, "Marina")).await, "CLINICALL_API_ERROR", "{fault:?}");
    }
}

#[tokio::test]
async fn only_the_first_name_is_sent_and_never_nothing() {
    let rig = clinicall(&[]).await;
    let facts = with(on_phone_of(&MARINA, ". Marina Tavares"), json!({"patientDocument": MARINA.cpf}));
    assert_eq!(booked_for(&rig, &offered(&rig, 0).await, facts).await, MARINA.id);
    assert!(rig.provider.seen("patients").iter().all(|request| request.body["argument"] == "marina"));
}
