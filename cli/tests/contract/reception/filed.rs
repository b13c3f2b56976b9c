//! The items that the server files by itself.

use super::*;
use crate::reminders::REMINDERS;

fn lost_reply() -> Fault {
    Fault::reply(504, UPSTREAM_TEXT).committed()
}

#[tokio::test]
async fn an_unclear_booking_is_one_item_with_a_phone_until_a_repeat_finds_it() {
    let rig = zpro(&ON).await;
    let item = lose_a_booking(&rig, lost_reply()).await;
    assert_eq!([&item["phone"], &item["patientName"], &item["appointment"]["startAt"]], [PHONE, NAME, &at(0, "10:00")]);
    rig.blind();
    book_as_sender(&rig).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!((only_item(&rig.server).await, counted(&rig.server).await), (item.clone(), json!({})));

    rig.provider.heal();
    for answer in join_all([book_as_sender(&rig), book_as_sender(&rig)]).await {
        answer.duplicate();
    }
    assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
    assert_eq!(close(&rig.server, &item, json!({"booked": false})).await.0, 200, "it was closed already");
}

#[tokio::test]
async fn the_senders_list_closes_it_too_and_it_still_counts_once() {
    let rig = zpro(&ON).await;
    lose_a_booking(&rig, lost_reply()).await;
    for _ in 0..2 {
        rig.ask("consultar_agendamentos", json!({})).await.success();
        assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
    }
    book_as_sender(&rig).await.duplicate();
    assert_eq!(counted(&rig.server).await, json!({"booked": 1}));
}

#[tokio::test]
async fn a_chart_systems_list_closes_it_as_well() {
    let rig = klingo(&ON).await;
    rig.provider.fail("book", lost_reply().committed_after(Duration::from_secs(2)));
    rig.ask("agendar", json!({"slotId": slot(0, "08:30"), "specialtyId": "6101"})).await.unknown("KLINGO_API_ERROR");
    assert_eq!(only_item(&rig.server).await["phoneVerified"], true);
    eventually(|| rig.standing().len() == 1).await;
    rig.ask("consultar_agendamentos", json!({})).await.success();
    assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
}

#[tokio::test]
async fn one_that_never_landed_closes_when_the_repeat_books() {
    let rig = zpro(&on_with(&[QUICK_SETTLE])).await;
    lose_a_booking(&rig, Fault::reply(504, UPSTREAM_TEXT)).await;
    settle().await;
    book_as_sender(&rig).await.written();
    assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
}

#[tokio::test]
async fn an_accepted_booking_is_filed_and_counts_at_once_but_not_again() {
    let rig = zpro(&ON).await;
    rig.provider.fail("create", Fault::reply(200, json!({"ok": true})).committed());
    book_as_sender(&rig).await.unmapped();
    assert_eq!(only_item(&rig.server).await["kind"], "unsettled");
    assert_eq!(counted(&rig.server).await, json!({"booked": 1}));
    book_as_sender(&rig).await.duplicate();
    assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
}

#[tokio::test]
async fn reception_settles_it_in_the_ledger_but_not_as_absent_while_it_may_land() {
    let rig = zpro(&ON).await;
    let item = lose_a_booking(&rig, Fault::reply(504, UPSTREAM_TEXT)).await;
    let (status, refusal) = close(&rig.server, &item, json!({"booked": false})).await;
    assert_eq!((status, only_item(&rig.server).await), (409, item.clone()));
    assert_says(&refusal["error"], &["may still land"]);

    assert_eq!(close(&rig.server, &item, json!({"key": item["key"], "booked": true})).await.0, 200);
    assert_eq!((inbox(&rig.server).await, counted(&rig.server).await), (vec![], json!({"booked": 1})));
    rig.blind();
    book_as_sender(&rig).await.duplicate();
}

#[tokio::test]
async fn one_that_reception_closed_does_not_come_back() {
    let rig = zpro(&ON).await;
    let item = lose_a_booking(&rig, Fault::reply(504, UPSTREAM_TEXT)).await;
    assert_eq!(close(&rig.server, &item, Value::Null).await.0, 200);
    book_as_sender(&rig).await.unknown("OUTCOME_UNKNOWN");
    assert_eq!(inbox(&rig.server).await.len(), 0);
}

#[tokio::test]
async fn a_cancel_or_a_move_is_filed_with_the_time_that_it_frees_within_a_day() {
    let rig = zpro(&ON).await;
    let [cancelled, moved, distant] = [3, 23, 25].map(|hours| add_in_hours(&rig, hours));
    let mut freed = Vec::new();
    for id in [&cancelled, &cancelled, &distant] {
        freed.push(rig.ask("cancelar", json!({"appointmentId": id})).await.success()["appointment"]["startAt"].take());
    }
    rig.ask("remarcar", json!({"appointmentId": moved, "startAt": at(0, "10:00")})).await.written();

    let [cancel, reschedule] = &inbox(&rig.server).await[..] else { panic!("not two items") };
    assert_eq!([&cancel["kind"], &cancel["appointment"]["id"], &cancel["phone"]], ["late_change", &cancelled, PHONE]);
    assert_eq!((&cancel["appointment"]["startAt"], &reschedule["appointment"]["id"]), (&freed[0], &json!(moved)));
    assert_ne!(reschedule["appointment"]["startAt"], at(0, "10:00"));
    assert!(reschedule["notes"][0].as_str().unwrap().contains(&brazilian(day(0))), "{reschedule}");
    assert_eq!(counted(&rig.server).await, json!({"cancelled": 2, "moved": 1}));
}

#[tokio::test]
async fn a_late_cancel_whose_reply_was_lost_is_filed_once_it_is_known_to_have_landed() {
    let rig = zpro(&ON).await;
    let id = add_in_hours(&rig, 3);
    rig.provider.fail("update", Fault::reply(504, UPSTREAM_TEXT));
    rig.ask("cancelar", json!({"appointmentId": id})).await.unknown("ZPRO_API_ERROR");
    assert_eq!(close(&rig.server, &only_item(&rig.server).await, json!({"booked": true})).await.0, 200);
    let item = only_item(&rig.server).await;
    assert_eq!([&item["kind"], &item["appointment"]["id"], &item["phone"]], ["late_change", &id, PHONE]);
}

#[tokio::test]
async fn a_move_that_cannot_keep_the_plan_asks_reception_to_check_it() {
    let rig = klingo(&ON).await;
    let id = rig.add(MARINA.id, slot(0, "08:00"));
    let arguments = json!({"appointmentId": id, "slotId": slot(1, "08:30"), "specialtyId": "6101"});
    let moved = rig.ask("remarcar", arguments.clone()).await.success();
    assert_says(&moved, &["recepção vai conferi"]);
    assert!(!moved["message"].as_str().unwrap().contains("encaminhar"), "reception knows already: {moved}");
    let item = only_item(&rig.server).await;
    assert_eq!((&item["kind"], &item["appointment"]["id"]), (&json!("check_plan"), &moved["appointment"]["id"]));
}

#[tokio::test]
async fn a_confirmation_on_a_closed_day_is_one_item() {
    let closed = brazilian(day(0));
    let rig = zpro(&on_with(&[REMINDERS, ("ZPRO_CLOSED_DATES", &closed)])).await;
    let id = rig.add(row(0, "10:00").of(NAME, PHONE)).to_string();
    for _ in 0..2 {
        rig.ask("confirmar", json!({"appointmentId": id})).await.refused("CLINIC_CLOSED");
    }
    let item = only_item(&rig.server).await;
    assert_eq!([&item["kind"], &item["appointment"]["id"], &item["phone"]], ["clash", &id, PHONE]);
}

#[tokio::test]
async fn refused_credentials_are_one_item_that_names_nobody_and_comes_back() {
    let rig = zpro(&on_with(&[("ZPRO_API_TOKEN", "um-token-revogado")])).await;
    for _ in 0..2 {
        for sender in [PHONE, STRANGERS_PHONE] {
            rig.call_from(Some(sender), "consultar_agendamentos", json!({})).await.refused("AUTHENTICATION_ERROR");
        }
        let item = only_item(&rig.server).await;
        assert_eq!((&item["kind"], item.get("phone")), (&json!("provider"), None));
        assert_eq!(close(&rig.server, &item, Value::Null).await.0, 200);
    }
}
