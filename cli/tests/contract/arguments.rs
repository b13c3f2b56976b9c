//! Models and workflows are sloppy; each sloppy form must mean the clean one.

use crate::support::*;

#[tokio::test]
async fn blanks_are_absent_and_undeclared_arguments_are_ignored() {
    let rig = zpro(&[]).await;
    let patient = json!({"name": NAME, "phone": "", "id": null, "document": " ", "idade": 40});
    rig.book(json!({"patient": patient, "title": " \t", "endAt": "", "status": "confirmed", "sessionId": 3}))
        .await
        .written();
    let expected = json!({
        "title": format!("Consulta - {NAME}"), "status": "pending", "contactName": NAME,
        "startAt": utc(0, "10:00"), "endAt": utc(0, "10:30"),
    });
    assert_eq!(rig.last_created(), expected);
}

#[tokio::test]
async fn the_patient_may_be_a_string_of_json_with_numbers_for_strings() {
    let rig = zpro(&[]).await;
    let contact = rig.provider.clinic().add_contact(NAME, PHONE).id;
    let patient = json!({"name": format!("  {NAME} "), "phone": 31_975_310_246_u64, "id": contact}).to_string();
    rig.book(json!({"patient": patient, "title": 2024})).await.written();
    let sent = rig.last_body("create");
    assert_eq!(json!([sent["contactName"], sent["contactPhone"], sent["contactId"]]), json!([NAME, PHONE, contact]));
    assert_eq!(sent["title"], "2024");
}

#[tokio::test]
async fn a_time_is_read_however_people_write_it() {
    let rig = zpro(&[OVERLAPS]).await;
    let (iso, day_first) = (day(0), brazilian(day(0)));
    let forms = [
        (format!("{iso}T17:30:00Z"), "14:30"),
        (format!("{iso}T17:30:00.000Z"), "14:30"),
        (format!("{iso}T18:30:00+01:00"), "14:30"),
        (format!("{iso}T14:30:00"), "14:30"),
        (format!("{iso}T14:30"), "14:30"),
        (format!("{iso} 14:30"), "14:30"),
        (format!("{day_first} 14:30"), "14:30"),
        (format!("{day_first} 14h30"), "14:30"),
        (format!("{day_first} às 14h"), "14:00"),
    ];
    for (number, (form, time)) in forms.iter().enumerate() {
        let changes = json!({"startAt": form, "patient": {"name": format!("Paciente {number}")}});
        assert_eq!(rig.book(changes).await.written()["startAt"], at(0, time), "{form}");
    }
}

#[tokio::test]
async fn what_is_not_a_time_is_refused() {
    let rig = zpro(&[]).await;
    let dates = [json!(day(0)), json!(brazilian(day(0))), json!("31/02/2099 10:00"), json!("03/25/2099 10:00")];
    for start in dates.into_iter().chain([json!("sexta de manhã"), json!(null), json!(true), json!([at(0, "10:00")])])
    {
        rig.book(json!({"startAt": start})).await.invalid(&["startAt"]);
    }
    for end in [at(0, "10:00"), at(0, "09:59"), day(1).to_string()] {
        rig.book(json!({"endAt": end})).await.invalid(&["endAt"]);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_start_in_the_past_is_refused_with_todays_date() {
    let rig = zpro(&[]).await;
    let before = brazilian(today());
    let error = rig.book(json!({"startAt": "2023-05-10 09:00"})).await.refused("VALIDATION_ERROR");
    // Midnight may pass during the call.
    assert!([before, brazilian(today())].iter().any(|date| error.to_string().contains(date)), "{error}");
}

#[tokio::test]
async fn a_phone_is_read_however_people_write_it() {
    let rig = roomy_zpro(&[OVERLAPS]).await;
    let forms = [
        ("31 97531.0246", PHONE),
        ("+55 (31) 9 7531-0246", PHONE),
        ("5531975310246", PHONE),
        ("031975310246", PHONE),
        ("0 15 31 97531-0246", PHONE),
        ("\u{202a}+55\u{a0}31 97531\u{2011}0246\u{202c}", PHONE),
        ("5531975310246@s.whatsapp.net", PHONE),
        ("553175310246@c.us", "553175310246"),
        ("(31) 3222-1000", "553132221000"),
        ("55 98321-0044", "5555983210044"),
        ("+1 (202) 555-0143", "12025550143"),
        ("12025550143@s.whatsapp.net", "12025550143"),
    ];
    for (number, (form, sent)) in forms.into_iter().enumerate() {
        rig.book(json!({"patient": {"name": format!("Paciente {number}"), "phone": form}})).await.written();
        assert_eq!(rig.last_body("create")["contactPhone"], sent, "{form}");
    }
}

#[tokio::test]
async fn what_is_not_a_phone_is_refused() {
    let rig = zpro(&[]).await;
    for phone in ["97531-0246", "(20) 97531-0246", "5531975310246@lid", "5531975310246@g.us", "não tenho"] {
        rig.book(json!({"patient": {"name": NAME, "phone": phone}})).await.invalid(&["phone"]);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_cpf_and_a_birth_date_are_read_in_either_form() {
    let rig = klingo(&[]).await;
    let forms = [(json!("052.847.361-17"), "08/09/1957"), (json!(5_284_736_117_u64), "1957-09-08")];
    for (offset, (cpf, birth_date)) in (0..).zip(forms) {
        let who = json!({"patientPhone": VERA.phone, "patientDocument": cpf, "patientBirthDate": birth_date});
        rig.book(with(additional(who), json!({"slotId": slot(offset, "08:30"), "specialtyId": 6101}))).await.written();
        let expected = json!({"telefone": VERA.phone, "cpf": VERA.cpf, "dt_nascimento": "1957-09-08"});
        assert_eq!(rig.last_body("identify"), expected);
    }
}

#[tokio::test]
async fn a_name_may_have_200_characters_and_a_title_255() {
    let rig = zpro(&[]).await;
    rig.book(json!({"patient": {"name": "é".repeat(201)}})).await.invalid(&["name"]);
    rig.book(json!({"title": "é".repeat(256)})).await.invalid(&["title"]);
    rig.book(json!({"patient": {"name": "é".repeat(200)}, "title": "é".repeat(255)})).await.written();
}

#[tokio::test]
async fn one_error_names_every_bad_argument_and_repeats_none() {
    let rig = zpro(&[]).await;
    let patient = json!({"name": " ", "phone": "97531-0246"});
    rig.book(json!({"startAt": NAME, "patient": patient})).await.invalid(&["startAt", "name", "phone"]);
    rig.call("agendar", json!({})).await.invalid(&["startAt", "patient"]);
    rig.book(json!({"patient": NAME})).await.invalid(&["patient"]);
    rig.assert_provider_was_not_called();

    let rig = klingo(&[]).await;
    rig.call("agendar", json!({})).await.invalid(&["patientPhone", "slotId", "specialtyId"]);
    let bad = json!({
        "patientDocument": "27461809360", "patientBirthDate": "30/02/1986", "planId": "essencial",
        "slotId": slot(-30, "08:30"),
    });
    rig.book(bad).await.invalid(&["patientDocument", "patientBirthDate", "planId", "slotId"]);
    rig.book(json!({"patientDocument": "111.111.111-11"})).await.invalid(&["patientDocument"]);
    rig.assert_provider_was_not_called();
}
