use agenda_simulators::zpro::{API_ID, TOKEN};

use crate::support::*;

#[tokio::test]
async fn a_booking_is_one_write_with_exactly_the_agreed_fields() {
    let rig = zpro(&[]).await;
    let contact = rig.provider.clinic().add_contact(NAME, PHONE).id;
    let patient = json!({"name": NAME, "phone": PHONE, "id": contact.to_string(), "document": MARINA.cpf});
    let changes = json!({"patient": patient, "endAt": at(0, "11:10"), "title": "Retorno", "clinicId": "outra"});
    rig.book(changes).await.written();

    let [create] = &rig.provider.seen("create")[..] else { panic!("{:?}", rig.routes()) };
    assert_eq!(create.path, format!("/v2/api/external/{API_ID}/appointment/create"));
    assert_eq!(create.headers["authorization"], format!("Bearer {TOKEN}"));
    let expected = json!({
        "title": "Retorno", "status": "pending", "startAt": utc(0, "10:00"), "endAt": utc(0, "11:10"),
        "contactName": NAME, "contactPhone": PHONE, "contactId": contact,
    });
    assert_eq!(rig.last_created(), expected);
}

#[tokio::test]
async fn the_result_gives_the_appointment_in_the_clinics_time() {
    let rig = zpro(&[]).await;
    let appointment = rig.book(json!({"startAt": "2099-03-08T01:15:00Z"})).await.written();
    let id = rig.provider.clinic().appointments().next().unwrap().id;
    let expected = json!({
        "id": id.to_string(), "status": "pending", "when": "sábado, 07/03/2099 às 22:15",
        "startAt": "2099-03-07T22:15:00-03:00", "endAt": "2099-03-07T22:45:00-03:00",
    });
    assert_eq!(appointment, expected);
}

#[tokio::test]
async fn the_status_is_zpros_own_word() {
    let rig = zpro(&[]).await;
    let data = json!({"id": 5, "status": "confirmed", "startAt": utc(0, "10:00"), "endAt": utc(0, "10:30")});
    rig.provider.fail("create", Fault::reply(200, json!({"success": true, "data": data})));
    assert_eq!(rig.book(json!({})).await.written()["status"], "confirmed");
}

#[tokio::test]
async fn any_2xx_is_a_success_and_an_unknown_body_adds_nothing_to_it() {
    let rig = zpro(&[]).await;
    let replies = [
        (200, json!(UPSTREAM_TEXT)),
        (202, json!({"id": 31, "status": UPSTREAM_TEXT})),
        (204, json!(null)),
        (200, json!({"success": false, "error": UPSTREAM_TEXT})),
        (201, json!({"success": true, "data": {}})),
    ];
    for (offset, (status, body)) in (0..).zip(replies) {
        rig.provider.fail("create", Fault::reply(status, body));
        let mut appointment = rig.book(json!({"startAt": at(offset, "10:00")})).await.unmapped();
        appointment.as_object_mut().unwrap().remove("when").unwrap();
        assert_eq!(
            appointment,
            json!({"status": "accepted", "startAt": at(offset, "10:00"), "endAt": at(offset, "10:30")})
        );
    }
}

#[tokio::test]
async fn a_4xx_changes_nothing_and_is_never_sent_again() {
    let rig = zpro(&[]).await;
    for (status, code) in [
        (400, "VALIDATION_ERROR"),
        (422, "VALIDATION_ERROR"),
        (401, "AUTHENTICATION_ERROR"),
        (403, "AUTHENTICATION_ERROR"),
        (404, "NOT_FOUND"),
        (402, "ZPRO_API_ERROR"),
        (409, "ZPRO_API_ERROR"),
        (429, "ZPRO_API_ERROR"),
    ] {
        rig.provider.forget_requests();
        rig.provider.fail("create", Fault::reply(status, json!({"error": UPSTREAM_TEXT, "contact": PHONE})));
        rig.book(json!({})).await.refused(code);
        assert_eq!(rig.routes(), ["list", "create"], "{status}");
    }
}

#[tokio::test]
async fn a_wrong_provider_token_is_an_authentication_error() {
    zpro(&[("ZPRO_API_TOKEN", "renovado-ontem")]).await.book(json!({})).await.refused("AUTHENTICATION_ERROR");
}

#[tokio::test]
async fn a_write_with_no_clear_answer_is_unknown_and_says_what_to_do() {
    let rig = zpro(&[SHORT_TIMEOUT]).await;
    rig.blind();
    let same_route = format!("{}/v2/api/external/{API_ID}/appointment/create", rig.provider.url());
    let faults = [
        (Fault::reply(500, UPSTREAM_TEXT), "ZPRO_API_ERROR"),
        (Fault::reply(408, UPSTREAM_TEXT), "ZPRO_API_ERROR"),
        (Fault::reply(308, "").header("location", &same_route), "ZPRO_API_ERROR"),
        (Fault::drop_connection(), "ZPRO_API_ERROR"),
        (Fault::stall(), "ZPRO_TIMEOUT"),
    ];
    for (offset, (fault, code)) in (0..).zip(faults) {
        rig.provider.forget_requests();
        rig.provider.fail("create", fault);
        let patient = json!({"name": format!("Paciente {offset}")});
        let error = rig.book(json!({"startAt": at(offset, "10:00"), "patient": patient})).await.unknown(code);
        assert_says(&error, &["outro horário", "mesma chamada"]);
        assert!(error["reference"].is_string());
        assert_eq!(rig.provider.count("create"), 1);
    }
}

#[tokio::test]
async fn a_refused_connection_changes_nothing() {
    let (_port, url) = refusing_port();
    let rig = zpro(&[("ZPRO_BASE_URL", &url)]).await;
    for _ in 0..2 {
        assert_says(&rig.book(json!({})).await.refused("ZPRO_API_ERROR"), &["mesma chamada"]);
    }
}
