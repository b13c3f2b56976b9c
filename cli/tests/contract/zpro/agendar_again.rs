use agenda_simulators::zpro::Contact;

use crate::support::*;

#[tokio::test]
async fn the_same_name_and_instant_are_one_booking_however_they_are_written() {
    let rig = zpro(&[]).await;
    let first = rig.book(json!({})).await.written();
    for changes in [
        json!({"startAt": utc(0, "10:00"), "endAt": at(0, "11:00"), "title": "Outro título"}),
        json!({"patient": {"name": "HELOISA   araujo e Vasques", "phone": "553175310246@c.us"}}),
        json!({"patient": {"name": NAME}}),
    ] {
        assert_eq!(rig.book(changes).await.duplicate(), first);
    }
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn a_phone_given_only_the_second_time_is_the_same_booking() {
    let rig = zpro(&[]).await;
    let first = rig.book(json!({"patient": {"name": NAME}})).await.written();
    assert_eq!(rig.book(json!({})).await.duplicate(), first);
}

#[tokio::test]
async fn another_time_name_or_phone_is_another_booking_with_its_own_repeats() {
    let rig = zpro(&[OVERLAPS]).await;
    let bookings = [
        json!({}),
        json!({"startAt": at(0, "10:30")}),
        json!({"patient": {"name": "Davi Vasques", "phone": PHONE}}),
        json!({"patient": {"name": NAME, "phone": STRANGERS_PHONE}}),
    ];
    let mut made = Vec::new();
    for changes in &bookings {
        made.push(rig.book(changes.clone()).await.written());
    }
    for (changes, first) in bookings.into_iter().zip(made) {
        assert_eq!(rig.book(changes).await.duplicate(), first);
    }
    assert_eq!(rig.standing().len(), 4);
}

#[tokio::test]
async fn calls_at_once_wait_for_the_one_write() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::default().committed_after(Duration::from_millis(300)));
    let results: Vec<_> =
        join_all((0..20).map(|_| rig.book(json!({})))).await.into_iter().map(Answer::success).collect();
    assert!(results.iter().all(|result| result["appointment"] == results[0]["appointment"]));
    assert_eq!(results.iter().filter(|result| result["duplicate"] == false).count(), 1);
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn a_client_that_hangs_up_stops_neither_the_write_nor_its_record() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::stall());
    tokio::select! {
        answer = rig.book(json!({})) => panic!("answered before Z-PRO did: {answer:?}"),
        () = eventually(|| rig.provider.count("create") == 1) => {}
    }
    // Time for the server to notice that the client has gone.
    tokio::time::sleep(Duration::from_millis(200)).await;
    rig.provider.heal();
    // With the agenda unreadable, only the record can give the id.
    rig.blind();
    assert!(rig.book(json!({})).await.duplicate()["id"].is_string());
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn what_staff_cancelled_moved_or_removed_is_booked_anew() {
    let rig = zpro(&[]).await;
    let book = async || id_of(&rig.book(json!({})).await.written());
    let id = book().await;
    assert!(rig.provider.clinic().cancel(id));
    let id = book().await;
    assert!(rig.provider.clinic().move_to(id, instant(1, "10:00")));
    let id = book().await;
    assert!(rig.provider.clinic().remove(id).is_some());
    book().await;
    assert_eq!(rig.standing(), [instant(1, "10:00"), instant(0, "10:00")]);
}

#[tokio::test]
async fn no_readable_answer_is_no_proof_that_a_booking_is_gone() {
    let rig = zpro(&[]).await;
    let first = rig.book(json!({})).await.written();
    for fault in [
        Fault::reply(404, UPSTREAM_TEXT),
        Fault::reply(404, json!({"error": "ERR_API_CONFIG_NOT_FOUND"})),
        Fault::reply(200, json!({"success": true, "data": null})),
        Fault::reply(500, json!({"error": "ERR_INTERNAL"})),
        Fault::drop_connection(),
    ] {
        rig.provider.fail("show", fault.clone());
        rig.provider.fail("list", fault);
        assert_eq!(rig.book(json!({})).await.duplicate(), first);
    }
}

#[tokio::test]
async fn a_lost_reply_is_recovered_in_the_same_call() {
    let rig = zpro(&[SHORT_TIMEOUT]).await;
    let faults = [Fault::drop_connection().committed(), Fault::reply(504, "").committed(), Fault::stall()];
    for (offset, fault) in (0..).zip(faults) {
        rig.provider.fail("create", fault);
        let id = id_of(&rig.book(json!({"startAt": at(offset, "10:00")})).await.success()["appointment"]);
        assert_eq!(rig.provider.clinic().appointment(id).unwrap().start_at, instant(offset, "10:00"));
    }
    assert_eq!(rig.provider.count("create"), 3);
}

#[tokio::test]
async fn where_rows_show_no_stamp_an_unknown_booking_is_this_patients_standing_row_at_that_start() {
    let rig = zpro(&[OVERLAPS]).await;
    rig.provider.clinic().shows_description = false;
    rig.add(row(0, "10:00").of(STRANGER, PHONE));
    rig.add(row(0, "10:00").of(NAME, STRANGERS_PHONE));
    rig.add(row(0, "10:30").of(NAME, PHONE));
    rig.add(Appointment { status: "cancelled".into(), ..row(0, "10:00").of(NAME, PHONE) });
    rig.provider.fail("create", Fault::reply(504, "").times(1));
    let lost = rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    assert_eq!(rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN")["reference"], lost["reference"]);

    let contact = Some(Contact { id: 1, name: NAME.to_uppercase(), number: "553175310246".into() });
    let landed_late = rig.add(Appointment { contact, ..row(0, "10:00") });
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), landed_late);
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn an_unknown_booking_is_sent_again_only_when_settled_and_proven_absent() {
    let rig = zpro(&[QUICK_SETTLE]).await;
    rig.blind();
    rig.provider.fail("create", Fault::drop_connection().times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    settle().await;
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    rig.provider.heal();
    rig.book(json!({})).await.written();
    assert_eq!(rig.standing().len(), 1);
}

#[tokio::test]
async fn a_list_that_does_not_say_whose_its_rows_are_is_no_proof_of_absence() {
    let rig = zpro(&[QUICK_SETTLE]).await;
    let rows = json!([{"id": 1, "startAt": utc(0, "10:00"), "status": "pending", "client": NAME}]);
    rig.blind();
    rig.provider.fail("create", Fault::reply(504, "").committed());
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    rig.provider.fail("list", Fault::reply(200, json!({"data": rows, "pagination": {"total": 1}})));
    settle().await;
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(rig.standing().len(), 1);
}

#[tokio::test]
async fn a_booking_accepted_with_no_id_is_a_duplicate_and_gains_its_id_when_found() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::reply(202, ""));
    rig.book(json!({})).await.unmapped();
    let repeat = rig.book(json!({})).await.success();
    assert_eq!((&repeat["duplicate"], repeat["appointment"].get("id")), (&json!(true), None));
    let id = rig.land_late(row(0, "10:00").of(NAME, PHONE));
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), id);
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn a_booking_accepted_with_no_id_is_made_again_when_settled_and_proven_absent() {
    let rig = zpro(&[QUICK_SETTLE]).await;
    rig.blind();
    rig.provider.fail("create", Fault::reply(202, ""));
    rig.book(json!({})).await.unmapped();
    settle().await;
    assert_eq!(rig.book(json!({})).await.success()["duplicate"], true);
    rig.provider.heal();
    rig.book(json!({})).await.written();
}
