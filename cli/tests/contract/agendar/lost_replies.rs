//! A booking whose reply never came, or said nothing that we know.

use crate::cast::*;

on_every_clinic!(
    a_reply_of_unknown_shape_is_a_success_that_does_not_say_booked,
    a_call_that_waits_for_a_silent_one_finds_the_booking_in_the_agenda,
);

async fn a_reply_of_unknown_shape_is_a_success_that_does_not_say_booked<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    rig.provider.fail(C::BOOKS, Fault::reply(200, json!({"success": false})));
    for duplicate in [false, true] {
        let result = rig.agendar(WEB, booking(&RENATA, 0, "08:00")).await.success();
        assert!(result["mappingPending"] == true && result["duplicate"] == duplicate, "{result}");
        assert_says(&result, &["recebeu o pedido", "não confirmou", "não faça o pedido de novo"]);
        assert!(!result["message"].as_str().unwrap().to_lowercase().contains("agendamento"), "{result}");
    }
}

async fn a_call_that_waits_for_a_silent_one_finds_the_booking_in_the_agenda<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    rig.provider.fail(C::BOOKS, Fault::stall());
    let repeat = async {
        eventually(|| rig.provider.clinic().ids().len() == 1).await;
        let began = std::time::Instant::now();
        let id = id_of(&rig.agendar(WEB, booking(&RENATA, 0, "08:00")).await.duplicate());
        // The first call would give up, and say so in the ledger, after 15 s.
        assert!(began.elapsed() < Duration::from_secs(10), "{:?}", began.elapsed());
        rig.provider.heal();
        id
    };
    let (first, repeat) = tokio::join!(rig.booked(WEB, booking(&RENATA, 0, "08:00")), repeat);
    assert_eq!((first, rig.bookings_sent()), (repeat, 1));
}

#[tokio::test]
async fn another_name_on_her_phone_at_that_start_is_no_proof_of_absence_unless_we_booked_it() {
    let cases = [
        (row(0, "10:00").of("Lolô", PHONE), "OUTCOME_UNKNOWN"),
        (row(0, "10:00").of("Heloísa Vasques", PHONE), "duplicate"),
        (row(0, "10:00").of(STRANGER, STRANGERS_PHONE), "written"),
        (Appointment { status: "cancelled".into(), ..row(0, "10:00").of("Lolô", PHONE) }, "written"),
    ];
    let check = async |found: Option<Appointment>, expected| {
        let rig = zpro(&[QUICK_SETTLE, OVERLAPS]).await;
        rig.provider.clinic().shows_description = false;
        if found.is_none() {
            rig.booked(WEB, named("Caio Vasques", Some(PHONE), 0)).await;
        }
        rig.lose(WEB, named(NAME, Some(PHONE), 0)).await;
        let id = found.map(|row| rig.add(row));
        settle().await;
        let repeat = rig.agendar(WEB, named(NAME, Some(PHONE), 0)).await;
        match expected {
            "duplicate" => assert_eq!(Some(id_of(&repeat.duplicate())), id),
            "written" => assert_ne!(Some(id_of(&repeat.written())), id),
            code => drop(repeat.unknown(code)),
        }
    };
    join_all(cases.map(|(row, expected)| check(Some(row), expected))).await;
    check(None, "written").await;
}

#[tokio::test]
async fn a_name_completed_after_a_lost_reply_is_held_up_like_the_first() {
    let rig = zpro(&[]).await;
    rig.lose(WEB, named("Heloísa", None, 0)).await;
    rig.agendar(WEB, named(NAME, Some(PHONE), 0)).await.unknown("OUTCOME_UNKNOWN");
    let id = rig.land_late(Appointment { contact_name: Some("Heloísa".into()), ..row(0, "10:00") });
    assert_eq!(id_of(&rig.agendar(WEB, named(NAME, Some(PHONE), 0)).await.duplicate()), id);
}

#[tokio::test]
async fn a_booking_whose_reply_was_lost_is_its_sender_ids_to_list_and_cancel() {
    async fn check<C: Staff>(rig: Rig<C>) {
        rig.lose(WEB, booking(&RENATA, 0, "08:00")).await;
        let id = rig.land(&RENATA, 0, "08:00");
        assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [id]);
        rig.call_with(WEB, "cancelar", cancelling(&RENATA, id)).await.written();
    }
    check(zpro(&[SELF_SERVICE]).await).await;
    check(klingo(&[SELF_SERVICE]).await).await;
}

#[tokio::test]
async fn a_voucher_that_carries_our_reference_is_found_wherever_staff_moved_it() {
    let rig = klingo(&[QUICK_SETTLE]).await;
    rig.provider.clinic().lists_external_ids = true;
    rig.provider.fail("vouchers", Fault::reply(500, UPSTREAM_TEXT).every(2));
    rig.provider.fail("book", Fault::reply(504, UPSTREAM_TEXT).committed());
    rig.book(json!({})).await.unknown("KLINGO_API_ERROR");
    rig.provider.heal();
    let id = rig.provider.clinic().ids()[0];
    rig.provider.clinic().moves(id, 3, "15:00");
    settle().await;
    let found = rig.book(json!({})).await.duplicate();
    assert_eq!((id_of(&found), &found["startAt"]), (id, &json!(at(3, "15:00"))));
    assert_ne!(found["slotId"], json!(slot(0, "08:30")));
    assert_eq!(rig.bookings_sent(), 1);
}

#[tokio::test]
async fn a_lost_booking_does_not_take_the_row_of_a_namesake_whose_foreign_number_has_the_same_digits() {
    let rig = zpro(&[OVERLAPS]).await;
    rig.booked(NOBODY, named(NAME, Some("+1 197 654 3201"), 0)).await;
    rig.lose(WEB, named(NAME, Some("(11) 97654-3201"), 0)).await;
    rig.agendar(WEB, named(NAME, Some("(11) 97654-3201"), 0)).await.unknown("OUTCOME_UNKNOWN");
}

#[tokio::test]
async fn a_row_that_staff_gave_to_a_patient_whose_booking_was_lost_is_hers_to_cancel() {
    let rig = zpro(&[SELF_SERVICE, QUICK_SETTLE, OVERLAPS]).await;
    let id = rig.booked(WEB, named("Caio Vasques", Some(PHONE), 0)).await;
    rig.lose(WEB, named(NAME, Some(PHONE), 0)).await;
    rig.provider.clinic().rename(id, NAME);
    settle().await;
    rig.ask("cancelar", json!({"appointmentId": id})).await.written();
    assert_eq!(rig.standing(), []);
}
