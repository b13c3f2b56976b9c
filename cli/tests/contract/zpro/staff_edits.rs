//! What a Z-PRO row proves of a booking, once staff have edited it.

use crate::cast::*;

const NICKNAME: &str = "Lolô Vasques";

/// Books on its own day, lets staff give the row this name and phone, and repeats the call.
async fn repeat_after(rig: &Rig<Zpro>, offset: i32, booked: Option<&str>, edit: (&str, Option<&str>)) -> (u64, Answer) {
    let id = rig.booked(WEB, named(NAME, booked, offset)).await;
    rig.provider.clinic().rename(id, edit.0);
    rig.provider.clinic().set_phone(id, edit.1);
    (id, rig.agendar(WEB, named(NAME, booked, offset)).await)
}

#[tokio::test]
async fn a_row_with_an_alike_name_or_the_same_name_on_another_phone_still_stands() {
    for settings in [&[][..], &[HOURS]] {
        let rig = roomy_zpro(settings).await;
        let edits = [
            (Some(PHONE), ("Heloísa Vasques", Some(PHONE))),
            (Some(PHONE), ("Heloísa de Araújo Vasques Brandão", Some("31 7531-0246"))),
            (Some(PHONE), (NAME, Some(STRANGERS_PHONE))),
            (Some(PHONE), (NAME, None)),
            (None, ("Heloísa", Some(PHONE))),
        ];
        for (offset, (booked, edit)) in (0..).zip(edits) {
            let (id, repeat) = repeat_after(&rig, offset, booked, edit).await;
            assert_eq!(id_of(&repeat.duplicate()), id);
        }
    }
}

#[tokio::test]
async fn another_name_on_the_phone_that_was_booked_goes_to_reception() {
    let rig = roomy_zpro(&[]).await;
    let edits = [(Some(PHONE), NICKNAME), (None, NICKNAME), (Some(PHONE), "Heloísa Brandão")];
    for (offset, (phone, name)) in (0..).zip(edits) {
        let (_, repeat) = repeat_after(&rig, offset, phone, (name, phone)).await;
        assert_says(&repeat.refused("PATIENT_MISMATCH"), &["recepção"]);
    }
    assert_eq!(rig.bookings_sent(), 3);
}

#[tokio::test]
async fn a_row_whose_name_and_phone_both_changed_was_given_away() {
    let (open, with_hours) = (roomy_zpro(&[OVERLAPS]).await, roomy_zpro(&[HOURS]).await);
    let phones = [(Some(PHONE), Some(STRANGERS_PHONE)), (Some(PHONE), None)];
    for (offset, (booked, now)) in (0..).zip(phones) {
        let (id, repeat) = repeat_after(&open, offset, booked, (STRANGER, now)).await;
        assert_ne!(id_of(&repeat.written()), id);
        repeat_after(&with_hours, offset, booked, (STRANGER, now)).await.1.refused("SLOT_TAKEN");
    }
    // A row that gains a phone has not changed phone.
    repeat_after(&open, 4, None, (STRANGER, Some(STRANGERS_PHONE))).await.1.refused("PATIENT_MISMATCH");
}

#[tokio::test]
async fn a_repeat_under_the_name_that_staff_mended_makes_no_second_row() {
    let rig = zpro(&[]).await;
    let id = rig.booked(NOBODY, named(NICKNAME, Some(PHONE), 0)).await;
    rig.provider.clinic().rename(id, NAME);
    assert_eq!(id_of(&rig.agendar(NOBODY, named(NAME, Some(PHONE), 0)).await.duplicate()), id);
}

#[tokio::test]
async fn a_duplicate_is_shown_as_it_was_just_read() {
    let rig = zpro(&[]).await;
    let id = rig.booked(WEB, named(NAME, None, 0)).await;
    rig.provider.clinic().set_status(id, "confirmed");
    rig.provider.clinic().edit(id, |row| row.end_at = Some(instant(0, "11:15")));
    let shown = rig.agendar(WEB, named(NAME, None, 0)).await.duplicate();
    assert_eq!((&shown["status"], &shown["endAt"]), (&json!("confirmed"), &json!(at(0, "11:15"))));
}

#[tokio::test]
async fn where_show_is_missing_or_fails_the_list_is_asked() {
    for is_missing in [true, false] {
        let rig = zpro(&[SELF_SERVICE]).await;
        rig.provider.clinic().has_show = !is_missing;
        if !is_missing {
            rig.provider.fail("show", Fault::reply(500, UPSTREAM_TEXT));
        }
        let hers = named(NAME, Some(PHONE), 0);
        let first = rig.booked(WEB, hers.clone()).await;
        rig.agendar(WEB, hers.clone()).await.duplicate();
        rig.provider.clinic().cancel(first);
        let second = rig.booked(WEB, hers.clone()).await;
        rig.provider.clinic().remove(second);
        let third = rig.booked(WEB, hers.clone()).await;
        rig.provider.clinic().move_to(third, instant(300, "10:00"));
        assert_eq!(rig.listed(WEB, json!({})).await, [third]);

        rig.ask("remarcar", json!({"appointmentId": third, "startAt": at(1, "10:00")})).await.written();
        rig.call_with(HIS_PHONE, "cancelar", json!({"appointmentId": third})).await.refused("NOT_FOUND");
        rig.call_with(WEB, "cancelar", json!({"appointmentId": third})).await.written();
        assert_eq!(rig.standing(), []);
    }
}

#[tokio::test]
async fn the_list_has_no_last_day() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let ids = [rig.booked(WEB, named(NAME, Some(PHONE), 200)).await, rig.add(row(20_000, "10:00").of(NAME, PHONE))];
    assert_eq!(rig.listed(&[by_phone(PHONE)], json!({})).await, ids);
    assert_eq!(rig.listed(WEB, json!({})).await, ids[..1]);
}

#[tokio::test]
async fn a_row_given_to_an_alike_name_on_another_phone_and_moved_is_hidden_from_its_first_sender() {
    let rig = roomy_zpro(&[]).await;
    let id = rig.booked(WEB, named("Heloísa", Some(STRANGERS_PHONE), 0)).await;
    rig.provider.clinic().rename(id, NAME);
    rig.provider.clinic().set_phone(id, Some(PHONE));
    rig.provider.clinic().moves(id, 1, "10:00");
    rig.agendar(WEB, named(NAME, Some(PHONE), 1)).await.refused("SLOT_TAKEN");
}
