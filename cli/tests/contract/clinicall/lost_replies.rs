//! Only the row says what became of a booking.

use super::*;

/// Books [`MARINA`], and runs `meanwhile` once the booking has been sent and before it is answered.
async fn book_while(rig: &Rig<Clinicall>, row: &Offered, reply: Fault, meanwhile: impl FnOnce()) -> Answer {
    let sent_before = rig.provider.count("book");
    rig.provider.fail("book", Fault { stall: true, ..reply });
    let interfere = async {
        eventually(|| rig.provider.count("book") > sent_before).await;
        rig.provider.heal();
        meanwhile();
    };
    tokio::join!(rig.call("agendar", booking_of(&MARINA, row)), interfere).0
}

#[tokio::test]
async fn after_a_2xx_the_row_decides() {
    let rig = clinicall(&[many_bookings().setting()]).await;
    for (offset, body) in (0..).zip([json!("<html>"), Value::Null, json!({"id": 1, "success": false})]) {
        let row = offered(&rig, offset).await;
        assert_eq!(id_of(&book_while(&rig, &row, Fault::reply(200, body).committed(), || ()).await.written()), row.id);
    }
    let row = offered(&rig, 3).await;
    let give_away = || assert!(rig.provider.clinic().reassign(row.id, OTHER_MARINA.id));
    book_while(&rig, &row, Fault::default(), give_away).await.refused("SLOT_TAKEN");
    book(&rig, &MARINA, &row).await.refused("SLOT_TAKEN");

    let row = offered(&rig, 4).await;
    let accepted = book_while(&rig, &row, Fault::default(), || rig.provider.fail("rows", Fault::reply(500, ""))).await;
    assert_says(&accepted.0, &["não confirmou"]);
    let accepted = accepted.unmapped();
    assert_eq!((&accepted["status"], &accepted["id"]), (&json!("accepted"), &Value::Null));
    rig.provider.heal();
    assert_eq!(id_of(&book(&rig, &MARINA, &row).await.duplicate()), row.id);
    assert_eq!(rig.provider.count("book"), 5);
}

#[tokio::test]
async fn a_row_that_still_shows_as_free_is_neither_sent_again_nor_given_to_another() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    rig.provider.clinic().overwrites = true;
    rig.provider.clinic().search_lag_ms = 600_000;
    book(&rig, &MARINA, &row).await.unmapped();
    let repeat = book(&rig, &MARINA, &row).await.success();
    assert_eq!((&repeat["duplicate"], &repeat["mappingPending"]), (&json!(true), &json!(true)));
    book(&rig, &OTAVIO, &row).await.refused("SLOT_TAKEN");
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn a_row_that_is_called_taken_and_holds_this_patient_is_a_duplicate() {
    let rig = clinicall(&[]).await;
    for (offset, status) in [(0, 403), (1, 200)] {
        let row = offered(&rig, offset).await;
        let taken =
            Fault::reply(status, json!({"code": "APPLICATION_EXCEPTION", "message": "Horário já está ocupado!"}));
        let by_staff = || assert!(rig.provider.clinic().book(row.id, MARINA.id));
        assert_eq!(id_of(&book_while(&rig, &row, taken, by_staff).await.duplicate()), row.id);
    }
}

#[tokio::test]
async fn a_lost_reply_is_a_success_if_the_row_shows_it_and_else_is_not_sent_again() {
    let rig = clinicall(&[many_bookings().setting(), SHORT_TIMEOUT]).await;
    let crash = json!({"code": "SYSTEM_EXCEPTION", "message": UPSTREAM_TEXT});
    let lost =
        [Fault::drop_connection(), Fault::reply(500, crash.clone()), Fault::reply(200, crash), Fault::reply(302, "")];
    for (offset, fault) in (0..).zip(lost) {
        let (landed, in_doubt) = (offered(&rig, offset).await, offered(&rig, offset + 10).await);
        rig.provider.fail("book", fault.clone().committed());
        assert_eq!(id_of(&book(&rig, &MARINA, &landed).await.success()["appointment"]), landed.id);
        rig.provider.fail("book", fault);
        let reference = book(&rig, &MARINA, &in_doubt).await.unknown("CLINICALL_API_ERROR")["reference"].clone();
        rig.provider.heal();
        assert_eq!(book(&rig, &MARINA, &in_doubt).await.unknown("OUTCOME_UNKNOWN")["reference"], reference);
        book(&rig, &OTAVIO, &in_doubt).await.refused("SLOT_TAKEN");
    }
    assert_eq!(rig.provider.count("book"), 8);

    let row = offered(&rig, 20).await;
    rig.provider.fail("book", Fault { stall: true, ..Fault::reply(200, "") });
    book(&rig, &MARINA, &row).await.unknown("CLINICALL_TIMEOUT");
    rig.provider.clinic().book(row.id, MARINA.id);
    book(&rig, &MARINA, &row).await.duplicate();
}

#[tokio::test]
async fn once_settled_a_booking_that_never_landed_frees_its_row() {
    let rig = clinicall(&[many_bookings().setting(), QUICK_SETTLE]).await;
    let rows = [offered(&rig, 0).await, offered(&rig, 1).await, offered(&rig, 2).await];
    rig.provider.fail("book", Fault::reply(504, "").times(2));
    book(&rig, &MARINA, &rows[0]).await.unknown("CLINICALL_API_ERROR");
    book(&rig, &MARINA, &rows[1]).await.unknown("CLINICALL_API_ERROR");
    rig.provider.fail("book", Fault::reply(200, "").times(1));
    book(&rig, &MARINA, &rows[2]).await.unmapped();
    settle().await;
    book(&rig, &MARINA, &rows[0]).await.written();
    book(&rig, &OTAVIO, &rows[1]).await.written();
    book(&rig, &MARINA, &rows[1]).await.refused("SLOT_TAKEN");
    book(&rig, &MARINA, &rows[2]).await.written();
}

#[tokio::test]
async fn an_accepted_booking_whose_row_turns_out_to_be_someone_elses_is_taken() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    rig.provider.fail("book", Fault::reply(200, ""));
    book(&rig, &MARINA, &row).await.unmapped();
    rig.provider.clinic().book(row.id, OTAVIO.id);
    book(&rig, &MARINA, &row).await.refused("SLOT_TAKEN");
}
