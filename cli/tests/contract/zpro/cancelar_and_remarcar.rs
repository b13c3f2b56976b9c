//! Cancelling and moving on Z-PRO.

use crate::support::*;

/// A clinic where the patient has booked day 0 from 10:00 to 10:45, and that appointment's id.
async fn booked(settings: Settings<'_>) -> (Rig<Zpro>, u64) {
    let rig = zpro(&[&[SELF_SERVICE], settings].concat()).await;
    let id = id_of(&rig.book(json!({"endAt": at(0, "10:45")})).await.written());
    (rig, id)
}

async fn cancel(rig: &Rig<Zpro>, id: u64) -> Answer {
    rig.ask("cancelar", json!({"appointmentId": id})).await
}

async fn move_to(rig: &Rig<Zpro>, id: u64, offset: i32) -> Answer {
    rig.ask("remarcar", json!({"appointmentId": id, "startAt": at(offset, "10:00")})).await
}

#[tokio::test]
async fn a_cancel_updates_the_status_once_and_lets_the_time_be_booked_anew() {
    let (rig, id) = booked(&[]).await;
    let cancelled = cancel(&rig, id).await.written();
    assert_eq!((id_of(&cancelled), &cancelled["status"]), (id, &json!("cancelled")));
    assert_eq!(rig.last_body("update"), json!({"status": "cancelled"}));
    assert_eq!(cancel(&rig, id).await.duplicate(), cancelled);
    move_to(&rig, id, 1).await.refused("NOT_FOUND");
    assert_eq!([rig.provider.count("update"), rig.provider.count("delete")], [1, 0]);
    assert_ne!(id_of(&rig.book(json!({})).await.written()), id);
}

#[tokio::test]
async fn a_move_updates_the_times_once_and_keeps_the_length() {
    let (rig, id) = booked(&[]).await;
    let moved = move_to(&rig, id, 1).await.written();
    assert_eq!((id_of(&moved), &moved["endAt"]), (id, &json!(at(1, "10:45"))));
    assert_eq!(rig.last_body("update"), json!({"startAt": utc(1, "10:00"), "endAt": utc(1, "10:45")}));
    assert_eq!(move_to(&rig, id, 1).await.duplicate(), moved);
    assert_eq!(rig.provider.count("update"), 1);

    let longer = json!({"appointmentId": id, "startAt": at(1, "10:00"), "endAt": at(1, "12:00")});
    assert_eq!(rig.ask("remarcar", longer).await.written()["endAt"], at(1, "12:00"));
}

#[tokio::test]
async fn after_a_move_the_new_time_is_a_duplicate_and_the_old_one_a_new_booking() {
    let (rig, id) = booked(&[]).await;
    move_to(&rig, id, 1).await.written();
    assert_eq!(id_of(&rig.book(json!({"startAt": at(1, "10:00")})).await.duplicate()), id);
    rig.book(json!({})).await.written();
    assert_eq!(rig.standing(), [instant(1, "10:00"), instant(0, "10:00")]);
}

#[tokio::test]
async fn a_move_that_no_longer_stands_is_made_again() {
    let (rig, id) = booked(&[]).await;
    for offset in [1, 0, 1] {
        move_to(&rig, id, offset).await.written();
    }
    rig.provider.clinic().move_to(id, instant(4, "10:00"));
    move_to(&rig, id, 1).await.written();
    assert_eq!(rig.standing(), [instant(1, "10:00")]);
}

#[tokio::test]
async fn a_refused_move_leaves_the_appointment_and_no_trace() {
    let (rig, id) = booked(&[]).await;
    move_to(&rig, id, -30).await.invalid(&["startAt"]);
    rig.provider.fail("update", Fault::reply(400, json!({"error": "ERR_INVALID_START_AT"})).times(1));
    move_to(&rig, id, 1).await.refused("VALIDATION_ERROR");
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), id);
    move_to(&rig, id, 2).await.written();
    rig.book(json!({"startAt": at(1, "10:00")})).await.written();
}

#[tokio::test]
async fn the_same_change_asked_at_once_is_written_once() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("update", Fault::default().committed_after(Duration::from_millis(200)));
    let moves = join_all((0..6).map(|_| move_to(&rig, id, 1))).await;
    let cancels = join_all((0..6).map(|_| cancel(&rig, id))).await;
    for answers in [moves, cancels] {
        assert_eq!(answers.into_iter().map(Answer::success).filter(|result| result["duplicate"] == false).count(), 1);
    }
    assert_eq!(rig.provider.count("update"), 2);
}

#[tokio::test]
async fn a_change_whose_reply_is_lost_is_recovered_in_the_same_call() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("update", Fault::drop_connection().committed());
    assert_eq!(move_to(&rig, id, 1).await.success()["appointment"]["startAt"], at(1, "10:00"));
    assert_eq!(cancel(&rig, id).await.success()["appointment"]["status"], "cancelled");
    assert_eq!(rig.provider.count("update"), 2);
}

#[tokio::test]
async fn an_unknown_change_blocks_the_others_until_it_is_found() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("update", Fault::reply(504, "").times(1));
    move_to(&rig, id, 1).await.unknown("ZPRO_API_ERROR");
    move_to(&rig, id, 1).await.unknown("OUTCOME_UNKNOWN");
    for blocked in [move_to(&rig, id, 2).await, cancel(&rig, id).await] {
        assert_eq!(blocked.0["error"]["code"], "OUTCOME_UNKNOWN");
    }
    assert_eq!(rig.provider.count("update"), 1);

    rig.provider.clinic().move_to(id, instant(1, "10:00"));
    move_to(&rig, id, 1).await.duplicate();
    cancel(&rig, id).await.written();
}

#[tokio::test]
async fn an_unknown_change_stays_unknown_while_the_agenda_is_unreadable() {
    let (rig, id) = booked(&[]).await;
    rig.provider.fail("update", Fault::reply(504, "").times(1));
    let reference = cancel(&rig, id).await.unknown("ZPRO_API_ERROR")["reference"].clone();
    rig.blind();
    assert_eq!(cancel(&rig, id).await.unknown("OUTCOME_UNKNOWN")["reference"], reference);
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
}

#[tokio::test]
async fn an_unknown_change_that_never_landed_stops_blocking_once_settled() {
    let (rig, id) = booked(&[QUICK_SETTLE]).await;
    rig.provider.fail("update", Fault::reply(504, "").times(1));
    cancel(&rig, id).await.unknown("ZPRO_API_ERROR");
    settle().await;
    move_to(&rig, id, 1).await.written();
}
