//! Whose a Z-PRO appointment is.

use agenda_simulators::zpro::Contact;

use crate::support::*;

fn linked(row: Appointment, name: &str, number: &str) -> Appointment {
    Appointment { contact: Some(Contact { id: 1, name: name.into(), number: number.into() }), ..row }
}

#[tokio::test]
async fn the_list_holds_the_phones_upcoming_uncancelled_appointments_in_order() {
    let rig = zpro(&[SELF_SERVICE]).await;
    rig.provider.clinic().page_cap = 2;
    let [later, years_ahead] = [160, 4000].map(|day| rig.add(row(day, "09:00").of(NAME, PHONE)));
    let sons = rig.add(row(2, "09:00").of("Davi Vasques", "553175310246"));
    let by_staff = rig.add(linked(row(1, "09:00"), NAME, PHONE));
    for unlisted in [
        row(-20, "09:00").of(NAME, PHONE),
        row(3, "09:00").of(NAME, STRANGERS_PHONE),
        Appointment { status: "cancelled".into(), ..row(3, "10:00").of(NAME, PHONE) },
        Appointment { contact_name: Some(NAME.into()), ..row(3, "11:00") },
        linked(row(3, "12:00").of(STRANGER, STRANGERS_PHONE), NAME, PHONE),
    ] {
        rig.add(unlisted);
    }

    let all = &rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"];
    assert_eq!(each(all, "id"), [by_staff, sons, later, years_ahead].map(|id| id.to_string()));
    assert_eq!(each(all, "patientFirstName"), ["Heloísa", "Davi", "Heloísa", "Heloísa"]);
    let narrowed = rig.ask("consultar_agendamentos", json!({"patientName": "davi de vasques"})).await.success();
    assert_eq!(each(&narrowed["appointments"], "id"), [sons.to_string()]);
}

#[tokio::test]
async fn an_unreadable_agenda_is_not_an_empty_list() {
    let rig = zpro(&[SELF_SERVICE]).await;
    rig.provider.fail("list", Fault::reply(200, json!({"rows": []})));
    rig.ask("consultar_agendamentos", json!({})).await.refused("ZPRO_API_ERROR");
}

#[tokio::test]
async fn someone_elses_appointment_cannot_be_told_from_a_missing_one() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let not_hers = [
        rig.add(row(0, "09:00").of(NAME, STRANGERS_PHONE)),
        rig.add(row(0, "10:00").of("Davi Vasques", PHONE)),
        rig.add(Appointment { contact_name: Some(NAME.into()), ..row(0, "11:00") }),
        rig.add(Appointment { status: "cancelled".into(), ..row(0, "12:00").of(STRANGER, STRANGERS_PHONE) }),
    ];
    for tool in ["cancelar", "remarcar"] {
        let arguments = |id| json!({"appointmentId": id, "patientName": NAME, "startAt": at(0, "09:00")});
        let missing = rig.ask(tool, arguments(999)).await.refused("NOT_FOUND");
        for id in not_hers {
            assert_eq!(rig.ask(tool, arguments(id)).await.refused("NOT_FOUND"), missing);
        }
    }
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn a_stranger_learns_nothing_from_the_owners_changes() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let [cancelled, unknown] = ["09:00", "10:00"].map(|time| rig.add(row(0, time).of(NAME, PHONE)));
    rig.ask("cancelar", json!({"appointmentId": cancelled})).await.written();
    rig.provider.fail("update", Fault::reply(504, ""));
    rig.ask("cancelar", json!({"appointmentId": unknown})).await.unknown("ZPRO_API_ERROR");
    for id in [cancelled, unknown] {
        rig.call_from(Some(STRANGERS_PHONE), "cancelar", json!({"appointmentId": id})).await.refused("NOT_FOUND");
    }
}

#[tokio::test]
async fn nothing_is_written_when_ownership_cannot_be_checked() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let id = id_of(&rig.book(json!({})).await.written());
    rig.provider.fail("show", Fault::reply(500, UPSTREAM_TEXT));
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    rig.ask("cancelar", json!({"appointmentId": id})).await.refused("ZPRO_API_ERROR");
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn a_foreign_patients_appointment_is_not_a_brazilians_with_the_same_digits() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let (in_peru, in_porto_alegre) = (Some("51987654321"), Some("5551987654321"));
    let booking = json!({"startAt": at(0, "10:00"), "patient": {"name": NAME}});
    let appointment = json!({"appointmentId": rig.call_from(in_peru, "agendar", booking).await.written()["id"]});
    rig.call_from(in_porto_alegre, "cancelar", appointment.clone()).await.refused("NOT_FOUND");
    rig.call_from(in_peru, "cancelar", appointment).await.written();
}
