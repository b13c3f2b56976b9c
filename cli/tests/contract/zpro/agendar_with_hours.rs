//! With opening hours, Z-PRO bookings and moves keep to them and to each other.

use crate::support::*;

const HOURS: (&str, &str) = ("ZPRO_OPENING_HOURS", "seg-sex 09:00-11:00,14:00-15:00");

fn stranger_at(time: &str) -> Value {
    json!({"startAt": at(0, time), "patient": {"name": STRANGER}})
}

#[tokio::test]
async fn a_time_not_wholly_within_the_hours_is_refused_with_the_next_free_slots() {
    let rig = zpro(&[HOURS, ("ZPRO_CLOSED_DATES", &day(1).to_string())]).await;
    let after_lunch = [at(0, "14:00"), at(0, "14:30"), at(2, "09:00")];
    for (changes, alternatives) in [
        (json!({"startAt": at(0, "10:45")}), after_lunch.clone()),
        (json!({"startAt": at(0, "12:00")}), after_lunch),
        (json!({"startAt": at(0, "10:30"), "endAt": at(0, "14:30")}), [at(0, "10:30"), at(0, "14:00"), at(0, "14:30")]),
        (json!({"startAt": at(1, "09:00")}), ["09:00", "09:30", "10:00"].map(|time| at(2, time))),
        (json!({"startAt": at(5, "09:00")}), ["09:00", "09:30", "10:00"].map(|time| at(7, time))),
    ] {
        let error = rig.book(changes).await.refused("CLINIC_CLOSED");
        assert_eq!(each(&error["alternatives"], "startAt"), alternatives);
    }
    assert_eq!(rig.provider.count("create"), 0);
}

#[tokio::test]
async fn an_overlap_is_refused_with_alternatives_that_can_be_booked() {
    let rig = zpro(&[HOURS]).await;
    rig.add(row(0, "09:40").until(instant(0, "10:10")).of(STRANGER, STRANGERS_PHONE));
    rig.add(row(0, "14:00"));
    let error = rig.book(json!({})).await.refused("SLOT_TAKEN");
    assert_eq!(each(&error["alternatives"], "startAt"), [at(0, "10:30"), at(0, "14:30"), at(1, "09:00")]);
    rig.book(error["alternatives"][1].clone()).await.written();
}

#[tokio::test]
async fn appointments_may_touch_and_need_not_start_on_a_slot() {
    let rig = zpro(&[HOURS]).await;
    rig.book(stranger_at("09:10")).await.written();
    rig.book(json!({"startAt": at(0, "09:40"), "endAt": at(0, "11:00")})).await.written();
}

#[tokio::test]
async fn a_repeat_is_a_duplicate_before_it_is_an_overlap() {
    let rig = zpro(&[HOURS]).await;
    let first = rig.book(json!({})).await.written();
    assert_eq!(rig.book(json!({})).await.duplicate(), first);
    rig.book(stranger_at("10:00")).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn of_patients_racing_for_overlapping_times_exactly_one_wins() {
    let rig = zpro(&[HOURS]).await;
    rig.provider.fail("create", Fault::default().committed_after(Duration::from_millis(200)));
    let race = (0..9).map(|number| {
        let start = at(0, ["10:00", "10:10", "10:20"][number % 3]);
        rig.book(json!({"startAt": start, "patient": {"name": format!("Corredor {number}")}}))
    });
    let (winners, losers): (Vec<_>, Vec<_>) = join_all(race).await.into_iter().partition(|it| it.0["success"] == true);
    assert_eq!((winners.len(), rig.standing().len()), (1, 1));
    for loser in losers {
        loser.refused("SLOT_TAKEN");
    }
}

#[tokio::test]
async fn a_booking_that_may_still_land_keeps_its_time() {
    let rig = zpro(&[HOURS]).await;
    rig.provider.fail("create", Fault::reply(504, "").times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    rig.book(stranger_at("10:15")).await.refused("SLOT_TAKEN");
    assert_eq!(rig.provider.count("create"), 1);
}

#[tokio::test]
async fn a_time_is_free_again_after_a_refusal_or_a_cancellation_by_staff() {
    let rig = zpro(&[HOURS]).await;
    rig.provider.fail("create", Fault::reply(400, "").times(1));
    rig.book(json!({})).await.refused("VALIDATION_ERROR");
    let theirs = id_of(&rig.book(stranger_at("10:00")).await.written());
    rig.provider.clinic().cancel(theirs);
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn a_move_keeps_to_the_hours_may_overlap_itself_and_frees_its_old_time() {
    let rig = zpro(&[HOURS, SELF_SERVICE]).await;
    rig.add(row(0, "14:00"));
    let id = id_of(&rig.book(json!({})).await.written());
    let move_to = async |time| rig.ask("remarcar", json!({"appointmentId": id, "startAt": at(0, time)})).await;
    for (time, code) in [("13:00", "CLINIC_CLOSED"), ("14:15", "SLOT_TAKEN")] {
        assert_eq!(move_to(time).await.refused(code)["alternatives"][0]["startAt"], at(0, "14:30"));
    }
    assert_eq!(rig.provider.count("update"), 0);
    move_to("10:15").await.written();
    move_to("09:00").await.written();
    rig.book(stranger_at("10:00")).await.written();
    rig.ask("cancelar", json!({"appointmentId": id})).await.written();
    rig.book(stranger_at("09:00")).await.written();
}
