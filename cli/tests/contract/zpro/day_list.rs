//! The day's list on Z-PRO.

use agenda_simulators::zpro::Contact;
use jiff::ToSpan;

use crate::{aws_stand_in::AwsStandIn, reminders::*, support::*};

#[tokio::test]
async fn an_entry_has_what_a_reminder_needs_and_nothing_else_of_the_patient() {
    let mut rig = zpro(&ON).await;
    let id = rig.add(row_at("14:00").of(NAME, PHONE).titled("Biópsia de Heloísa Vasques"));
    let (listed, start) = (list(&rig.server).await, on_listed_day("14:00"));
    let when = listed["reminders"][0]["when"].as_str().unwrap();
    assert!(when.ends_with(&format!(", {} às 14:00", brazilian(listed_day()))), "{when}");
    let entry = json!({
        "key": format!("{id}@{start}"), "appointmentId": id.to_string(), "startAt": start, "when": when,
        "phone": PHONE, "patientFirstName": "Heloísa", "confirmed": false,
    });
    assert_eq!(listed, json!({"success": true, "date": listed_day(), "withoutPhone": 0, "reminders": [entry]}));
    assert!(rig.routes().iter().all(|route| *route == "list"));
    assert!(rig.server.stop().concat().contains("lembretes"));
}

#[tokio::test]
async fn the_key_stays_through_a_confirmation_and_changes_with_a_move() {
    let rig = zpro(&ON).await;
    let id = rig.add(row_at("14:00").of(NAME, PHONE));
    let entry = async || list(&rig.server).await["reminders"][0].clone();
    let first = entry().await;
    rig.ask("confirmar", json!({"appointmentId": first["appointmentId"]})).await.written();
    assert_eq!(entry().await, with(first.clone(), json!({"confirmed": true})));
    rig.ask("remarcar", json!({"appointmentId": id, "startAt": on_listed_day("16:00")})).await.written();
    let moved = entry().await;
    assert!(moved["key"] != first["key"] && moved["confirmed"] == false, "{moved}");
}

#[tokio::test]
async fn the_list_is_the_clinics_day_in_order_without_blocks_or_what_will_not_happen() {
    let rig = zpro(&ON).await;
    let patient = |time| row_at(time).of(NAME, PHONE);
    let contact = Some(Contact { id: 9, name: STRANGER.into(), number: STRANGERS_PHONE.into() });
    let (last, first) = (rig.add(patient("23:59")), rig.add(patient("00:00")));
    let linked = rig.add(Appointment { contact, ..row_at("09:00") });
    let nameless = rig.add(Appointment { contact_phone: Some(PHONE.into()), ..row_at("10:00") });
    for status in ["cancelled", "completed", "no_show"] {
        rig.add(Appointment { status: status.into(), ..patient("11:00") });
    }
    rig.add(row_at("12:00").titled("Almoço"));
    rig.add(row_at("12:30").of(" ", ""));
    for beside in [patient("00:00").start_at - 1.minute(), patient("23:59").start_at + 1.minute()] {
        rig.add(Appointment::at(beside).of(NAME, PHONE));
    }
    let listed = list(&rig.server).await;
    assert_eq!(each(&listed["reminders"], "appointmentId"), [first, linked, nameless, last].map(|id| id.to_string()));
    assert_eq!((&listed["withoutPhone"], &listed["reminders"][1]["patientFirstName"]), (&json!(0), &json!("Gaspar")));
    assert_eq!(keys_of(&listed["reminders"][2]), "appointmentId confirmed key phone startAt when");
}

#[tokio::test]
async fn a_phone_has_its_country_code_and_one_that_cannot_be_read_is_only_counted() {
    let rig = zpro(&ON).await;
    let readable = [
        ("(31) 97531-0246", "5531975310246"),
        ("31975310246", "5531975310246"),
        ("3132224455", "553132224455"),
        ("55991234567", "5555991234567"),
        ("51912345678", "5551912345678"),
        ("+351 912 345 678", "351912345678"),
        ("351912345678", "351912345678"),
    ];
    // With no area code, the digits would pass for a foreign number, and a stranger would get the message.
    let unreadable = ["975310246", "32224455", "97531-0246", "ligar para a mãe", "", "123456789012345@lid"];
    for phone in readable.map(|(typed, _)| typed).iter().chain(&unreadable) {
        rig.add(row_at("08:00").of(NAME, phone));
    }
    let in_peru = json!({"name": STRANGER, "phone": "+51 912 345 678"});
    rig.book(json!({"startAt": on_listed_day("09:00"), "patient": in_peru})).await.written();
    let listed = list(&rig.server).await;
    assert_eq!(
        each(&listed["reminders"], "phone"),
        [&readable.map(|(_, digits)| digits)[..], &["51912345678"]].concat()
    );
    assert_eq!(listed["withoutPhone"], unreadable.len());
}

#[tokio::test]
async fn a_profile_adds_the_professional_and_the_instructions_but_not_the_service() {
    let profile = Profile::new(
        "[agenda]\nhours = \"seg-sex 08:00-18:00\"\n[[professional]]\nname = \"Dra. Iole Campos\"\n\
         [[service]]\nname = \"Endoscopia\"\nminutes = 30\ninstructions = \"Jejum de 8 horas.\"",
    );
    let rig = zpro(&on_with(&[profile.setting()])).await;
    rig.add(row_at("08:00").of(NAME, PHONE).titled(&format!("Endoscopia - {NAME} - Dra. Iole Campos")));
    let entry = &list(&rig.server).await["reminders"][0];
    assert_eq!(
        (&entry["professional"], &entry["instructions"]),
        (&json!("Dra. Iole Campos"), &json!("Jejum de 8 horas."))
    );
    assert_holds_none(&entry.to_string(), &["endoscopia", "vasques"]);
}

#[tokio::test]
async fn a_day_of_1_500_is_listed_whole_though_ties_come_in_any_order() {
    let rig = zpro(&ON).await;
    let row = |number: i64| Appointment::at(row_at("07:00").start_at + (number % 60 * 10).minutes()).of(NAME, PHONE);
    let mut ids = rig.provider.clinic().add_many((0..1_500).map(row));
    rig.provider.clinic().ties_in_any_order = true;
    let listed = list(&rig.server).await;
    ids.sort_by_key(|id| (id - 1) % 60);
    assert_eq!(each(&listed["reminders"], "appointmentId"), Vec::from_iter(ids.iter().map(u64::to_string)));
}

#[tokio::test]
async fn an_unreadable_agenda_is_never_an_empty_list() {
    let rig = zpro(&on_with(&[SHORT_TIMEOUT])).await;
    let id = rig.add(row_at("08:00").of(NAME, PHONE));
    for (fault, code) in [
        (Fault::reply(500, UPSTREAM_TEXT), "ZPRO_API_ERROR"),
        (Fault::reply(400, UPSTREAM_TEXT), "VALIDATION_ERROR"),
        (Fault::reply(403, UPSTREAM_TEXT), "AUTHENTICATION_ERROR"),
        (Fault::reply(404, UPSTREAM_TEXT), "NOT_FOUND"),
        (Fault::reply(200, json!({"success": false, "data": []})), "ZPRO_API_ERROR"),
        (Fault::reply(200, json!({"data": [], "pagination": {"total": 3}})), "ZPRO_API_ERROR"),
        (Fault::reply(204, Value::Null), "ZPRO_API_ERROR"),
        (Fault::drop_connection(), "ZPRO_API_ERROR"),
        (Fault::stall(), "ZPRO_TIMEOUT"),
    ] {
        rig.provider.fail("list", fault);
        assert_list_fails(&rig.server, 502, code).await;
    }
    rig.provider.heal();
    rig.provider.clinic().garble(id, "startAt", json!("de manhã"));
    assert_list_fails(&rig.server, 502, "ZPRO_API_ERROR").await;
}

#[tokio::test]
async fn a_ledger_that_cannot_say_whether_a_phone_is_foreign_fails_the_list() {
    let aws = AwsStandIn::start().await;
    let rig = zpro(&aws.settings(&ON)).await;
    rig.add(row_at("08:00").of(NAME, "51912345678"));
    aws.fail();
    assert_list_fails(&rig.server, 503, "SERVICE_UNAVAILABLE").await;
}
