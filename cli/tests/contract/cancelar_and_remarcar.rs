//! A cancel or a move is reported only when the agenda shows it.

use crate::cast::*;

const TOOLS: [&str; 2] = ["cancelar", "remarcar"];

on_every_clinic!(an_appointment_that_has_begun_cannot_be_changed);

async fn an_appointment_that_has_begun_cannot_be_changed<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let id = rig.booked(WEB, booking(&RENATA, 0, "08:00")).await;
    rig.provider.clinic().moves(id, -21, "08:00");
    for sender in [WEB, HER_PHONE] {
        for tool in TOOLS {
            rig.call_with(sender, tool, moving(&RENATA, id, 1, "08:00")).await.refused("NOT_FOUND");
        }
    }
    assert_eq!(rig.provider.clinic().ids(), [id]);
}

#[tokio::test]
async fn a_row_that_staff_revived_is_cancelled_again_whatever_the_ledger_remembers() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let id = rig.booked(WEB, named(NAME, Some(PHONE), 0)).await;
    for _ in 0..2 {
        rig.ask("cancelar", json!({"appointmentId": id})).await.written();
        assert_eq!(rig.standing(), []);
        rig.provider.clinic().set_status(id, "confirmed");
    }
}

#[tokio::test]
async fn what_is_under_way_attended_or_missed_is_the_clinics_history() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let (now, minutes) = (jiff::Timestamp::now(), jiff::SignedDuration::from_mins(10));
    let under_way = Appointment::at(now - minutes).until(now + minutes);
    let marked = ["no_show", "completed"].map(|status| Appointment { status: status.into(), ..row(0, "10:00") });
    for row in marked.into_iter().chain([under_way]) {
        let id = rig.add(row.of(NAME, PHONE));
        for tool in TOOLS {
            rig.ask(tool, json!({"appointmentId": id, "startAt": at(1, "10:00")})).await.refused("NOT_FOUND");
        }
    }
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn on_zpro_a_2xx_that_does_not_show_the_change_is_read_back() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let mut offsets = 0..;
    for tool in TOOLS {
        for lands in [true, false] {
            for shape in ["denial", "bare success", "page", "row as it was"] {
                let offset = offsets.next().unwrap();
                let id = rig.add(row(offset, "10:00").of(NAME, PHONE));
                let body = match shape {
                    "denial" => json!({"success": false}),
                    "bare success" => json!({"success": true}),
                    "page" => json!(UPSTREAM_TEXT),
                    _ => json!({"success": true, "data": rig.provider.clinic().appointment(id)}),
                };
                rig.provider.fail("update", Fault { commit: lands, ..Fault::reply(200, body) });
                let answer = rig.ask(tool, json!({"appointmentId": id, "startAt": at(offset, "15:00")})).await;
                match (lands, shape) {
                    (true, _) => assert_eq!(id_of(&answer.written()), id),
                    (false, "denial") => drop(answer.refused("ZPRO_API_ERROR")),
                    (false, _) => drop(answer.unknown("ZPRO_API_ERROR")),
                }
            }
        }
    }
}

#[tokio::test]
async fn after_a_cancel_that_was_denied_the_booking_stands_and_can_still_be_cancelled() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let id = id_of(&rig.book(json!({})).await.written());
    rig.provider.fail("update", Fault::reply(200, json!({"success": false})).times(1));
    rig.ask("cancelar", json!({"appointmentId": id})).await.refused("ZPRO_API_ERROR");
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), id);
    rig.ask("cancelar", json!({"appointmentId": id})).await.written();
}

#[tokio::test]
async fn a_denial_that_cannot_be_read_back_is_unknown() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let id = rig.add(row(0, "10:00").of(NAME, PHONE));
    rig.provider.fail("update", Fault::reply(200, json!({"success": false})));
    rig.provider.fail("show", Fault::reply(500, UPSTREAM_TEXT).every(2));
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    rig.ask("cancelar", json!({"appointmentId": id})).await.unknown("ZPRO_API_ERROR");
}

#[tokio::test]
async fn on_klingo_a_2xx_that_does_not_show_the_change_is_read_back() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let cases = [
        ("cancelar", "cancel", true),
        ("remarcar", "book", true),
        ("cancelar", "cancel", false),
        ("remarcar", "book", false),
    ];
    for (offset, (tool, route, lands)) in (0..).zip(cases) {
        let id = rig.add(MARINA.id, slot(offset, "08:00"));
        rig.provider.fail(route, Fault { commit: lands, ..Fault::reply(200, json!({"success": false})) });
        let answer = rig.ask(tool, moving(&MARINA, id, offset, "15:00")).await;
        if lands {
            answer.written()
        } else {
            answer.unknown("KLINGO_API_ERROR")
        };
    }
}

#[tokio::test]
async fn a_move_is_not_repeated_as_done_once_staff_gave_it_to_another_doctor() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let request = moving(&MARINA, rig.add(MARINA.id, slot(0, "08:00")), 1, "15:00");
    let moved = id_of(&rig.ask("remarcar", request.clone()).await.written());
    let with_another_doctor = agenda_simulators::klingo::Slot { doctor_id: 312, ..slot(1, "15:00") };
    assert!(rig.provider.clinic().move_keeping_id(moved, with_another_doctor));
    rig.ask("remarcar", request).await.refused("NOT_FOUND");
}
