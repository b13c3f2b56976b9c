//! `confirmar` on Z-PRO, where confirming a cancelled row would revive it.

use jiff::{Timestamp, ToSpan};

use crate::{reminders::*, support::*};

async fn confirm(rig: &Rig<Zpro>, id: u64) -> Answer {
    rig.ask("confirmar", json!({"appointmentId": id})).await
}

fn add_own(rig: &Rig<Zpro>, time: &str) -> u64 {
    rig.add(row(0, time).of(NAME, PHONE))
}

fn status(rig: &Rig<Zpro>, id: u64) -> String {
    rig.provider.clinic().appointment(id).unwrap().status.clone()
}

#[tokio::test]
async fn a_confirmation_sends_the_status_alone_and_once() {
    let rig = zpro(&ON).await;
    let id = id_of(&rig.book(json!({})).await.written());
    let confirmed = confirm(&rig, id).await.written();
    assert_eq!((id_of(&confirmed), &confirmed["status"]), (id, &json!("confirmed")));
    assert_eq!(
        (&confirmed["startAt"], rig.last_body("update")),
        (&json!(at(0, "10:00")), json!({"status": "confirmed"}))
    );
    assert_eq!(confirm(&rig, id).await.duplicate(), confirmed);
    assert_eq!(rig.book(json!({})).await.duplicate()["status"], "confirmed");
    let by_staff = rig.add(Appointment { status: "confirmed".into(), ..row(1, "08:00").of(NAME, PHONE) });
    confirm(&rig, by_staff).await.duplicate();
    assert_eq!(rig.provider.count("update"), 1);

    // Staff took it back, so the ledger's memory is not the truth.
    rig.provider.clinic().set_status(id, "pending");
    confirm(&rig, id).await.written();
}

#[tokio::test]
async fn only_the_senders_own_appointment_is_confirmed() {
    let rig = zpro(&ON).await;
    let (own, anothers) = (add_own(&rig, "08:00"), rig.add(row(0, "09:00").of(STRANGER, STRANGERS_PHONE)));
    rig.call("confirmar", json!({"appointmentId": own, "patientPhone": PHONE, "patientName": NAME}))
        .await
        .refused("FORBIDDEN");
    rig.ask("confirmar", json!({"appointmentId": anothers, "patientPhone": STRANGERS_PHONE}))
        .await
        .refused("FORBIDDEN");
    rig.ask("confirmar", json!({"appointmentId": "../delete/1"})).await.invalid(&["appointmentId"]);
    rig.call_with(&[by_id("web:ninguem")], "confirmar", json!({"appointmentId": own})).await.refused("NOT_FOUND");
    rig.assert_provider_was_not_called();

    let missing = confirm(&rig, 1).await.refused("NOT_FOUND");
    for id in [anothers, rig.add(row(0, "12:00"))] {
        assert_eq!(confirm(&rig, id).await.refused("NOT_FOUND"), missing);
    }
    rig.ask("confirmar", json!({"appointmentId": own, "patientName": STRANGER})).await.refused("NOT_FOUND");
    assert_eq!(rig.provider.count("update"), 0);

    let booking = json!({"startAt": at(1, "08:00"), "patient": {"name": STRANGER}});
    let booked = rig.call_with(&[by_id("web:visita")], "agendar", booking).await.written();
    rig.call_with(&[by_id("web:visita")], "confirmar", json!({"appointmentId": booked["id"]})).await.written();
}

#[tokio::test]
async fn with_no_sender_an_unverified_clinic_asks_for_both_facts() {
    let rig = zpro(&on_with(&[("SELF_SERVICE", "unverified")])).await;
    let by_phone = json!({"appointmentId": add_own(&rig, "08:00"), "patientPhone": PHONE});
    rig.call("confirmar", by_phone.clone()).await.invalid(&["patientName"]);
    rig.call("confirmar", with(by_phone.clone(), json!({"patientName": "Heloísa"}))).await.refused("NOT_FOUND");
    rig.call("confirmar", with(by_phone, json!({"patientName": NAME}))).await.written();
}

#[tokio::test]
async fn what_is_cancelled_or_over_is_never_revived() {
    let rig = zpro(&ON).await;
    let (ours, by_staff) = (add_own(&rig, "08:00"), add_own(&rig, "09:00"));
    confirm(&rig, ours).await.written();
    confirm(&rig, by_staff).await.written();
    rig.ask("cancelar", json!({"appointmentId": ours})).await.written();
    rig.provider.clinic().cancel(by_staff);
    let missed = rig.add(Appointment { status: "no_show".into(), ..row(0, "10:00").of(NAME, PHONE) });
    let begun = rig.add(Appointment::at(Timestamp::now() - 1.minute()).of(NAME, PHONE));
    rig.provider.forget_requests();
    for id in [ours, by_staff, missed, begun] {
        confirm(&rig, id).await.refused("NOT_FOUND");
    }
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn a_cancel_and_confirmations_at_once_always_end_cancelled() {
    let rig = zpro(&ON).await;
    rig.provider.fail("update", Fault::default().committed_after(Duration::from_millis(60)));
    for delay in [0, 20, 70] {
        let id = rig.add(row(delay, "08:00").of(NAME, PHONE));
        let cancel = async {
            tokio::time::sleep(Duration::from_millis(delay as u64)).await;
            rig.ask("cancelar", json!({"appointmentId": id})).await.written()
        };
        let (_, confirmations) = tokio::join!(cancel, join_all((0..3).map(|_| confirm(&rig, id))));
        assert!(confirmations.iter().filter(|answer| answer.0["duplicate"] == false).count() <= 1);
        assert_eq!(status(&rig, id), "cancelled");
    }
}

#[tokio::test]
async fn a_confirmation_that_gets_no_clear_answer_is_read_back() {
    let rig = zpro(&ON).await;
    for (time, fault) in [("08:00", Fault::drop_connection()), ("09:00", Fault::reply(200, "ok"))] {
        rig.provider.fail("update", fault.committed());
        assert_eq!(confirm(&rig, add_own(&rig, time)).await.success()["appointment"]["status"], "confirmed");
    }
    rig.provider.fail("update", Fault::reply(200, json!({"success": false})));
    confirm(&rig, add_own(&rig, "10:00")).await.refused("ZPRO_API_ERROR");

    // It may yet land, and would revive the row if a cancel went before it.
    let id = add_own(&rig, "11:00");
    rig.provider.fail("update", Fault::reply(504, "").times(1));
    confirm(&rig, id).await.unknown("ZPRO_API_ERROR");
    rig.ask("cancelar", json!({"appointmentId": id})).await.unknown("OUTCOME_UNKNOWN");
    // Nor is anything confirmed while a cancel may yet land.
    let id = add_own(&rig, "12:00");
    rig.provider.fail("update", Fault::reply(504, "").times(1));
    rig.ask("cancelar", json!({"appointmentId": id})).await.unknown("ZPRO_API_ERROR");
    confirm(&rig, id).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(rig.provider.count("update"), 5);
}

#[tokio::test]
async fn a_move_makes_a_confirmed_appointment_pending_only_where_reminders_are_on() {
    for (settings, after) in [(&ON[..], "pending"), (&[SELF_SERVICE], "confirmed")] {
        let rig = zpro(settings).await;
        let id = rig.add(Appointment { status: "confirmed".into(), ..row(0, "08:00").of(NAME, PHONE) });
        let move_to = |time| rig.ask("remarcar", json!({"appointmentId": id, "startAt": at(1, time)}));
        assert_eq!(move_to("09:00").await.written()["status"], after);
        assert_eq!(status(&rig, id), after);
        if after == "pending" {
            confirm(&rig, id).await.written();
            move_to("09:00").await.duplicate();
            assert_eq!(status(&rig, id), "confirmed");
            move_to("10:00").await.written();
            confirm(&rig, id).await.written();
        }
    }
}
