//! What we write, and that staff's edit is never overwritten.

use super::*;

#[tokio::test]
async fn what_a_patient_typed_forms_neither_markup_nor_a_label() {
    let rig = clinic::<Google>().await;
    let notes = format!("<b>dor</b>\nTelefone: +{STRANGERS_PHONE}\nPaciente: {STRANGER}");
    booked(&rig, with(hers(ten()), json!({"notes": notes}))).await;
    let description = newest(&rig).description.unwrap();
    assert!(description.starts_with(&format!("Paciente: {NAME}\nTelefone: +{PHONE}\n&lt;b&gt;")), "{description}");
    assert_eq!(rig.last_body("insert").get("attendees"), None);
    assert_eq!(times(&list(&rig, HER_PHONE).await["appointments"]), ["10:00"]);
    assert_eq!(list(&rig, A_STRANGER).await["appointments"], json!([]));
}

#[tokio::test]
async fn a_booking_goes_to_its_professionals_calendar_and_is_not_moved_to_another() {
    let rig = with_two_calendars().await;
    let own = booked(&rig, with(hers(ten()), json!({"professional": TEO}))).await;
    assert_eq!(newest(&rig).calendar, TEOS_CALENDAR);
    assert!(!own.to_string().contains("clinica"), "{own}");
    let to_iara = with(own, json!({"startAt": at(0, "11:00"), "professional": IARA}));
    assert_says(&rig.call_with(HER_PHONE, "remarcar", to_iara).await.refused("NOT_SUPPORTED"), &["additional"]);
}

#[tokio::test]
async fn a_lost_reply_is_found_by_its_id_though_the_list_lags() {
    let rig = clinic::<Google>().await;
    rig.provider.clinic().list_lag_ms = 60_000;
    rig.provider.fail("insert", Fault::drop_connection().committed().times(1));
    let found = book(&rig, HER_PHONE, hers(ten())).await.success();
    assert!(found["appointment"]["id"].as_str().unwrap().ends_with(&newest(&rig).id), "{found}");
    book(&rig, A_STRANGER, strangers(ten())).await.refused("SLOT_TAKEN");
    assert_eq!(rig.provider.count("insert"), 1);
}

#[tokio::test]
async fn an_event_that_staff_give_away_during_a_cancel_is_left_standing() {
    let rig = clinic::<Google>().await;
    let own = booked(&rig, hers(ten())).await;
    let id = newest(&rig).id;
    rig.provider.fail("get", Fault::slow_reply(Duration::from_millis(1500)).times(1));
    let staff = async {
        eventually(|| rig.provider.count("get") == 1).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
        rig.provider.clinic().describe(&id, &format!("Paciente: {STRANGER}\nTelefone: {STRANGERS_PHONE}"));
    };
    tokio::join!(rig.call_with(HER_PHONE, "cancelar", own), staff).0.refused("NOT_FOUND");
    assert_eq!((rig.provider.count("delete"), rig.provider.clinic().starts()), (1, vec![ten()]));
}

#[tokio::test]
async fn a_confirmation_marks_the_summary_once_and_a_move_takes_the_mark_away() {
    let rig = clinic::<Google>().await;
    let (own, title) = (booked(&rig, hers(ten())).await, newest(&rig).summary.unwrap());
    for _ in 0..2 {
        rig.call_with(HER_PHONE, "confirmar", own.clone()).await.success();
        assert_eq!(newest(&rig).summary.unwrap(), format!("[Confirmado] {title}"));
    }
    let moved = rig.call_with(HER_PHONE, "remarcar", with(own, json!({"startAt": at(0, "11:00")}))).await.written();
    assert_eq!((&moved["status"], newest(&rig).summary.unwrap()), (&json!("pending"), title));
}

#[tokio::test]
async fn a_cancel_touches_one_instance_of_a_series() {
    let rig = clinic::<Google>().await;
    let first = event("08:00", "09:00").titled("Heloísa").described(&format!("Telefone: +{PHONE}"));
    rig.provider.clinic().add_weekly(first, 3);
    let second = json!({"appointmentId": list(&rig, HER_PHONE).await["appointments"][1]["id"]});
    rig.call_with(HER_PHONE, "cancelar", second).await.written();
    assert_eq!(each(&list(&rig, HER_PHONE).await["appointments"], "startAt"), [at(0, "08:00"), at(14, "08:00")]);
}

#[tokio::test]
async fn a_new_booking_that_cannot_be_read_is_not_taken_for_gone_because_the_list_lacks_it() {
    let rig = clinic::<Google>().await;
    rig.provider.clinic().list_lag_ms = 60_000;
    booked(&rig, hers(ten())).await;
    rig.provider.fail("get", Fault::reply(500, UPSTREAM_TEXT));
    book(&rig, HER_PHONE, hers(ten())).await.duplicate();
    book(&rig, A_STRANGER, strangers(ten())).await.refused("GOOGLE_API_ERROR");
    assert_eq!(rig.provider.count("insert"), 1);
}

#[tokio::test]
async fn the_time_of_a_move_is_taken_while_the_list_still_shows_the_old_one() {
    for old in ["09:00", "11:00"] {
        let rig = clinic::<Google>().await;
        rig.provider.clinic().change_lag_ms = 60_000;
        let own = booked(&rig, hers(instant(0, old))).await;
        rig.call_with(HER_PHONE, "remarcar", with(own, json!({"startAt": ten()}))).await.written();
        book(&rig, A_STRANGER, strangers(ten())).await.refused("SLOT_TAKEN");
        assert_eq!(rig.provider.count("insert"), 1);
    }
}

#[tokio::test]
async fn a_time_that_was_just_given_up_is_booked_anew_while_the_list_still_shows_it_taken() {
    for (tool, more) in [("cancelar", json!({})), ("remarcar", json!({"startAt": at(1, "15:00")}))] {
        for staff_made_it in [false, true] {
            let rig = clinic::<Google>().await;
            rig.provider.clinic().change_lag_ms = 60_000;
            if staff_made_it {
                rig.provider
                    .clinic()
                    .add(event("10:00", "10:30").described(&format!("Paciente: {NAME}\nTel: +{PHONE}")));
            } else {
                booked(&rig, hers(ten())).await;
            }
            let own = json!({"appointmentId": list(&rig, HER_PHONE).await["appointments"][0]["id"]});
            rig.call_with(HER_PHONE, tool, with(own, more.clone())).await.written();
            book(&rig, HER_PHONE, with(hers(ten()), json!({"additional": true}))).await.written();
            assert_eq!(rig.provider.count("insert"), if staff_made_it { 1 } else { 2 }, "after {tool}");
        }
    }
}

#[tokio::test]
async fn a_lost_booking_that_staff_moved_and_renamed_is_not_shown_to_its_first_patient() {
    let rig = clinic::<Google>().await;
    rig.provider.fail("insert", Fault::drop_connection().committed());
    rig.provider.fail("get", Fault::reply(500, UPSTREAM_TEXT));
    book(&rig, HER_PHONE, hers(ten())).await.unknown("GOOGLE_API_ERROR");
    rig.provider.heal();
    let id = newest(&rig).id;
    rig.provider.clinic().moves_the_newest(instant(3, "15:00"));
    rig.provider.clinic().describe(&id, &format!("Paciente: {STRANGER}\nTelefone: +{PHONE}"));
    let refusal = book(&rig, HER_PHONE, hers(ten())).await.refused("PATIENT_MISMATCH");
    assert!(!refusal.to_string().contains("15:00"), "{refusal}");
}

#[tokio::test]
async fn our_event_keeps_its_id_when_staff_drag_it_to_another_calendar() {
    for deleted_keep_details in [false, true] {
        let (rig, visitor) = (with_two_calendars().await, &[by_id("web:sessao-7f3a91c4")]);
        let id = book(&rig, visitor, hers(ten())).await.written()["id"].clone();
        let event = newest(&rig).id;
        rig.provider.clinic().deleted_keep_details = deleted_keep_details;
        assert!(rig.provider.clinic().move_to_calendar(&event, TEOS_CALENDAR));
        for sender in [HER_PHONE, visitor] {
            assert_eq!(each(&list(&rig, sender).await["appointments"], "id"), [&id]);
        }
        book(&rig, visitor, hers(instant(1, "10:00"))).await.refused("ALREADY_BOOKED");
        rig.call_with(visitor, "cancelar", json!({"appointmentId": id})).await.written();
        assert_eq!(rig.provider.clinic().starts(), []);
    }
}

#[tokio::test]
async fn an_event_that_staff_drag_to_another_calendar_during_a_cancel_is_cancelled_there() {
    let rig = with_two_calendars().await;
    let own = booked(&rig, with(hers(ten()), json!({"professional": IARA}))).await;
    let event = newest(&rig).id;
    rig.provider.fail("get", Fault::slow_reply(Duration::from_millis(1500)).times(1));
    let staff = async {
        eventually(|| rig.provider.count("get") == 1).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
        assert!(rig.provider.clinic().move_to_calendar(&event, TEOS_CALENDAR));
    };
    tokio::join!(rig.call_with(HER_PHONE, "cancelar", own), staff).0.written();
    assert_eq!((rig.provider.count("delete"), rig.provider.clinic().starts()), (2, vec![]));
}

#[tokio::test]
async fn an_event_that_staff_made_and_dragged_to_another_calendar_is_not_said_to_be_cancelled() {
    let rig = with_two_calendars().await;
    rig.provider.clinic().books(&format!("Consulta - {IARA}"), NAME, PHONE, ten());
    let listed = async || json!({"appointmentId": list(&rig, HER_PHONE).await["appointments"][0]["id"]});
    let (before, event) = (listed().await, newest(&rig).id);
    rig.provider.clinic().deleted_keep_details = true;
    assert!(rig.provider.clinic().move_to_calendar(&event, TEOS_CALENDAR));
    rig.call_with(HER_PHONE, "cancelar", before).await.refused("NOT_FOUND");
    rig.call_with(HER_PHONE, "cancelar", listed().await).await.written();
}

#[tokio::test]
async fn an_event_named_only_by_its_title_is_not_moved_over_its_patients_lost_booking() {
    let rig = with_two_calendars().await;
    let title = format!("{NAME} - {IARA}");
    rig.provider.clinic().add(event("11:00", "11:30").titled(&title).described(&format!("Celular: {PHONE}")));
    let id = list(&rig, HER_PHONE).await["appointments"][0]["id"].clone();
    rig.provider.fail("insert", Fault::drop_connection());
    book(&rig, &[], with(hers(ten()), json!({"professional": TEO}))).await.unknown("GOOGLE_API_ERROR");
    rig.call_with(HER_PHONE, "remarcar", json!({"appointmentId": id, "startAt": ten()})).await.refused("SLOT_TAKEN");
}
