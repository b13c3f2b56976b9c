use crate::{klingo::support::*, support::*};

#[tokio::test]
async fn calls_at_once_for_one_identified_patient_book_once() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().books_twice = true;
    rig.provider.fail("book", Fault::default().committed_after(Duration::from_millis(300)));
    let ways = [json!({}), json!({"patientDocument": MARINA.cpf}), json!({"patientPhone": "+55 11 7654-0011"})];
    let calls = ways.iter().cycle().take(12).map(|changes| rig.book(changes.clone()));
    let results: Vec<_> = join_all(calls).await.into_iter().map(Answer::success).collect();
    assert!(results.iter().all(|result| result["appointment"] == results[0]["appointment"]), "{results:?}");
    assert_eq!(results.iter().filter(|result| result["duplicate"] == false).count(), 1);
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn a_relatives_booking_on_the_same_phone_is_not_this_patients() {
    let rig = klingo(&[]).await;
    rig.book(json!({"patientPhone": RENATA.phone, "patientBirthDate": RENATA.birth_date})).await.written();
    rig.book(json!({"patientPhone": TIAGO.phone, "patientBirthDate": TIAGO.birth_date})).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn the_phone_stands_for_the_patient_when_klingo_gives_no_id() {
    let rig = klingo(&[]).await;
    rig.provider.fail("vouchers", Fault::reply(200, json!([])));
    rig.provider.fail("identify", Fault::reply(200, json!({"access_token": "abc"})));
    rig.provider.fail("hold", Fault::reply(200, json!({})));
    rig.provider.fail("book", Fault::reply(200, json!({"id": 9, "data": day(0), "hora": "08:30"})));
    rig.book(json!({})).await.written();
    rig.blind();
    rig.book(json!({})).await.duplicate();
    rig.provider.fail("vouchers", Fault::reply(200, json!([])));
    rig.book(json!({"patientPhone": OTAVIO.phone})).await.written();
}

#[tokio::test]
async fn a_slot_that_the_patient_already_has_is_a_duplicate() {
    let rig = klingo(&[]).await;
    let by_staff = rig.add(MARINA.id, slot(0, "08:30"));
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), by_staff);

    // The same when Klingo only says so at the booking step.
    let by_staff = rig.add(MARINA.id, slot(1, "08:30"));
    rig.provider.fail("vouchers", Fault::reply(200, json!([])).times(1));
    rig.provider.fail("hold", Fault::reply(200, json!({})));
    assert_eq!(id_of(&rig.book(json!({"slotId": slot(1, "08:30")})).await.duplicate()), by_staff);
}

#[tokio::test]
async fn the_same_time_with_another_doctor_is_not_this_slot() {
    let rig = klingo(&[]).await;
    rig.add(MARINA.id, agenda_simulators::klingo::Slot { doctor_id: 341, ..slot(0, "08:00") });
    rig.add(OTAVIO.id, slot(0, "08:00"));
    rig.book(json!({"slotId": slot(0, "08:00")})).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn only_absence_from_readable_vouchers_lets_a_booking_be_made_anew() {
    let rig = klingo(&[]).await;
    let first = rig.book(json!({})).await.written();
    rig.provider.clinic().cancel(id_of(&first));
    for fault in [Fault::reply(500, ""), Fault::reply(200, json!({})), Fault::reply(200, json!([{"numero": 1}]))] {
        rig.provider.fail("vouchers", fault);
        assert_eq!(rig.book(json!({})).await.duplicate(), first);
    }
    rig.provider.heal();
    assert_ne!(rig.book(json!({})).await.written()["id"], first["id"]);
}

#[tokio::test]
async fn a_lost_reply_is_recovered_whether_or_not_vouchers_show_our_reference() {
    let rig = klingo(&[many_bookings().setting()]).await;
    rig.provider.fail("book", Fault::drop_connection().committed());
    for (offset, lists_external_ids) in [(0, false), (1, true)] {
        rig.provider.clinic().lists_external_ids = lists_external_ids;
        let result = rig.book(json!({"slotId": slot(offset, "08:30")})).await.success();
        assert_eq!(id_of(&result["appointment"]), rig.provider.clinic().standing().last().unwrap().id);
    }
    assert_eq!(rig.provider.count("book"), 2);
}

#[tokio::test]
async fn an_unknown_booking_is_not_sent_again_while_it_may_land() {
    let rig = klingo(&[]).await;
    rig.provider.fail("book", Fault::reply(504, "").times(1));
    rig.book(json!({})).await.unknown("KLINGO_API_ERROR");
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    let landed_late = rig.add(MARINA.id, slot(0, "08:30"));
    assert_eq!(id_of(&rig.book(json!({})).await.duplicate()), landed_late);
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn an_unknown_booking_is_sent_again_when_settled_and_proven_absent() {
    let rig = klingo(&[QUICK_SETTLE]).await;
    blind_once_sent(&rig);
    rig.provider.fail("book", Fault::reply(504, ""));
    rig.book(json!({})).await.unknown("KLINGO_API_ERROR");
    rig.blind();
    settle().await;
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
    rig.provider.heal();
    rig.book(json!({})).await.written();
}

#[tokio::test]
async fn a_booking_accepted_with_no_id_gains_it_from_the_vouchers() {
    let rig = klingo(&[]).await;
    rig.provider.fail("book", Fault::reply(200, "ok").committed());
    rig.book(json!({})).await.unmapped();
    let id = id_of(&rig.book(json!({})).await.duplicate());
    assert_eq!(rig.provider.clinic().standing().map(|voucher| voucher.id).collect::<Vec<_>>(), [id]);
}
