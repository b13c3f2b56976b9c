//! The workflow's `X-Patient-Phone` header, not the model, says who is writing.

use crate::support::*;

const UNVERIFIED: (&str, &str) = ("SELF_SERVICE", "unverified");
const TOOLS: [&str; 3] = ["consultar_agendamentos", "cancelar", "remarcar"];

/// Good arguments for any of the three tools, on either provider.
fn arguments(changes: Value) -> Value {
    let usual = json!({
        "patientPhone": PHONE, "patientName": NAME, "patientBirthDate": "1990-01-01", "appointmentId": "3001",
        "startAt": at(1, "10:00"), "slotId": slot(1, "08:00"), "specialtyId": "6101",
    });
    with(usual, changes)
}

async fn assert_forbidden(mode: (&str, &str), sender: Option<&str>, changes: Value) {
    let (on_zpro, on_klingo) = (zpro(&[mode]).await, klingo(&[mode]).await);
    for tool in TOOLS {
        on_zpro.call_from(sender, tool, arguments(changes.clone())).await.refused("FORBIDDEN");
        on_klingo.call_from(sender, tool, arguments(changes.clone())).await.refused("FORBIDDEN");
    }
    on_zpro.assert_provider_was_not_called();
    on_klingo.assert_provider_was_not_called();
}

#[tokio::test]
async fn an_empty_or_unreadable_header_is_forbidden_in_both_modes() {
    for mode in [SELF_SERVICE, UNVERIFIED] {
        for sender in ["", "undefined", "5531975310246@lid"] {
            assert_forbidden(mode, Some(sender), json!({})).await;
        }
    }
}

#[tokio::test]
async fn another_phone_than_the_senders_is_forbidden_in_both_modes() {
    for mode in [SELF_SERVICE, UNVERIFIED] {
        assert_forbidden(mode, Some(STRANGERS_PHONE), json!({})).await;
    }
}

#[tokio::test]
async fn no_argument_can_stand_in_for_the_header() {
    let posing = json!({"context": {"patientPhone": PHONE}, "X-Patient-Phone": PHONE, "sender": PHONE});
    assert_forbidden(SELF_SERVICE, None, posing).await;
}

#[tokio::test]
async fn the_headers_digits_begin_with_the_country_code() {
    let rig = zpro(&[SELF_SERVICE]).await;
    rig.add(row(0, "10:00").of(NAME, PHONE));
    let count = async |sender, arguments| {
        each(&rig.call_from(Some(sender), TOOLS[0], arguments).await.success()["appointments"], "id").len()
    };
    assert_eq!(count("553175310246@s.whatsapp.net", json!({"patientPhone": "(31) 97531-0246"})).await, 1);
    // A Dutch sender, whose digits would read as this patient's national number.
    assert_eq!(count("31975310246", json!({})).await, 0);
}

#[tokio::test]
async fn unverified_needs_the_phone_and_a_second_fact_when_there_is_no_header() {
    let (on_zpro, on_klingo) = (zpro(&[UNVERIFIED]).await, klingo(&[UNVERIFIED]).await);
    for tool in TOOLS {
        let bare = arguments(json!({"patientPhone": null, "patientName": null, "patientBirthDate": null}));
        on_zpro.call(tool, bare.clone()).await.invalid(&["patientPhone", "patientName"]);
        on_klingo.call(tool, bare).await.invalid(&["patientPhone", "patientBirthDate"]);
        let cpf_instead = arguments(json!({"patientBirthDate": null, "patientDocument": MARINA.cpf}));
        on_klingo.call(tool, cpf_instead).await.invalid(&["patientBirthDate"]);
    }
    on_zpro.assert_provider_was_not_called();
    on_klingo.assert_provider_was_not_called();

    let id = on_zpro.add(row(0, "10:00").of(NAME, PHONE));
    on_zpro
        .call("cancelar", arguments(json!({"appointmentId": id, "patientName": STRANGER})))
        .await
        .refused("NOT_FOUND");
    on_zpro.call("cancelar", arguments(json!({"appointmentId": id}))).await.written();
    let id = on_klingo.add(MARINA.id, slot(0, "08:00"));
    let facts = json!({"appointmentId": id, "patientPhone": MARINA.phone, "patientBirthDate": MARINA.birth_date});
    on_klingo.call("cancelar", facts).await.written();
}

#[tokio::test]
async fn unverified_needs_no_argument_when_there_is_a_header() {
    zpro(&[UNVERIFIED]).await.ask(TOOLS[0], json!({})).await.success();
    klingo(&[UNVERIFIED]).await.ask(TOOLS[0], json!({})).await.success();
}

#[tokio::test]
async fn an_appointment_id_that_is_not_digits_is_refused_before_any_call() {
    let rig = zpro(&[SELF_SERVICE]).await;
    for id in [json!("../delete/3001"), json!("3001?x=1"), json!(-1), json!(1.5), json!(null)] {
        for tool in ["cancelar", "remarcar"] {
            rig.ask(tool, arguments(json!({"appointmentId": id}))).await.invalid(&["appointmentId"]);
        }
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn in_agendar_the_header_only_fills_in_a_missing_phone() {
    let rig = zpro(&[]).await;
    let cases =
        [(PHONE, None, Some(PHONE)), (PHONE, Some(STRANGERS_PHONE), Some(STRANGERS_PHONE)), ("1@lid", None, None)];
    for (offset, (sender, given, sent)) in (0..).zip(cases) {
        let booking = json!({"startAt": at(offset, "10:00"), "patient": {"name": NAME, "phone": given}});
        rig.call_from(Some(sender), "agendar", additional(booking)).await.written();
        assert_eq!(rig.last_body("create")["contactPhone"].as_str(), sent);
    }

    let rig = klingo(&[]).await;
    for (time, given) in [("08:00", None), ("08:30", Some(OTAVIO.phone))] {
        rig.ask("agendar", json!({"slotId": slot(0, time), "specialtyId": "6101", "patientPhone": given, "patientName": given.as_ref().map(|_| OTAVIO.name), "patientBirthDate": given.as_ref().map(|_| OTAVIO.birth_date)}))
            .await
            .written();
    }
    assert_eq!(rig.standing(), [(MARINA.id, slot(0, "08:00")), (OTAVIO.id, slot(0, "08:30"))]);
}
