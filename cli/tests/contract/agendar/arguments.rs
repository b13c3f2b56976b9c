//! Arguments as models send them reach the provider as the clean form does.

use crate::cast::*;

#[tokio::test]
async fn a_zpro_booking_is_the_same_request_in_every_form() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let (start, end) = (at(0, "10:00"), at(0, "11:00"));
    let clean = json!({"startAt": start, "endAt": end, "patient": {"name": NAME, "phone": PHONE}});
    let times = json!({"startAt": start, "endAt": end});
    let mut forms = vec![
        clean.clone(),
        json!({"start_at": start, "END-AT": end, "Patient": {"NAME": NAME, "Phone": PHONE}}),
        with(clean.clone(), json!({"start_at": at(1, "09:00"), "StartAt": at(2, "09:00"), "patientName": STRANGER})),
        with(clean.clone(), json!({"input": {"title": "Outro"}, "phone": STRANGERS_PHONE})),
        with(times.clone(), json!({"patientName": NAME, "patientPhone": PHONE})),
        with(times.clone(), json!({"patient_name": NAME, "phone": PHONE, "patient": "null"})),
        with(times.clone(), json!({"patient": {"name": NAME, "phone": "undefined"}, "patient-phone": PHONE})),
        with(times.clone(), json!({"title": "None", "patient": {"name": NAME, "phone": PHONE, "id": 0}})),
        json!({"input": with(times, json!({"patient_name": NAME, "phone": PHONE})), "sessionId": "abc"}),
    ];
    for wrapper in ["arguments", "input", "args", "params"] {
        forms.extend([json!({wrapper: clean}), json!({wrapper: clean.to_string()})]);
    }
    let mut bodies = Vec::new();
    for form in forms {
        let id = rig.booked(NOBODY, form.clone()).await;
        bodies.push(rig.last_created());
        assert_eq!(bodies.last(), bodies.first(), "{form}");
        rig.ask("cancelar", json!({"params": {"appointment_id": id}})).await.written();
    }
}

#[tokio::test]
async fn a_respelt_name_does_not_put_a_child_in_the_mothers_chart() {
    let rig = klingo(&[]).await;
    let slot = json!({"slot-id": slot(0, "08:00"), "SpecialtyID": 6101, "plan_id": 0, "patient_document": "null"});
    for key in ["patient_name", "PatientName", "patient-name", "PATIENT_NAME"] {
        let arguments = with(slot.clone(), json!({key: "Caio"}));
        rig.ask("agendar", json!({"args": arguments.to_string()})).await.refused("PATIENT_MISMATCH");
    }
    rig.booked(HER_PHONE, with(slot, json!({"patient_birth_date": TIAGO.birth_date}))).await;
    assert_eq!(rig.standing()[0].0, TIAGO.id);
    assert_eq!(rig.last_body("book").get("plano"), None);
}

#[tokio::test]
async fn a_placeholder_for_a_required_argument_is_a_missing_one() {
    let rig = zpro(&[]).await;
    for word in ["null", "undefined", "None"] {
        rig.agendar(NOBODY, json!({"startAt": word, "patient": {"name": word}})).await.invalid(&["startAt", "name"]);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn an_id_that_is_no_phone_is_refused_as_an_argument_and_fills_in_nothing_as_a_header() {
    let rig = roomy_zpro(&[]).await;
    for (offset, id) in (0..).zip(["BR.31975310246", "204815162342108", "55319753102461"]) {
        rig.agendar(NOBODY, named(NAME, Some(id), offset)).await.invalid(&["phone"]);
        rig.booked(&[by_phone(id)], named(NAME, None, offset)).await;
        assert_eq!(rig.last_body("create").get("contactPhone"), None);
    }
    rig.booked(NOBODY, named(NAME, Some("whatsapp:+5531975310246"), 4)).await;
    assert_eq!(rig.last_body("create")["contactPhone"], PHONE);
}

#[tokio::test]
async fn a_contacts_id_is_sent_only_when_that_contact_is_on_the_patients_phone() {
    let rig = zpro(&[]).await;
    let hers = rig.provider.clinic().add_contact("Lolô", PHONE).id;
    let strangers = rig.provider.clinic().add_contact(STRANGER, STRANGERS_PHONE).id;
    let ids = [
        (json!(hers), json!(hers)),
        (json!(strangers), Value::Null),
        (json!(777), Value::Null),
        (json!(NAME), Value::Null),
    ];
    for (offset, (given, sent)) in (0..).zip(ids) {
        let patient = json!({"name": NAME, "phone": PHONE, "id": given});
        rig.book(json!({"startAt": at(offset, "10:00"), "patient": patient})).await.written();
        assert_eq!(rig.last_body("create")["contactId"], sent);
    }
}
