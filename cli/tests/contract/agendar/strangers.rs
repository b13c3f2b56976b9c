//! What `agendar` may reveal to someone who types another patient's name, phone and time.

use crate::cast::*;

on_every_clinic!(
    only_the_patients_phone_the_booker_and_a_call_with_no_sender_hear_of_a_duplicate,
    another_senders_write_of_unknown_outcome_is_only_a_taken_time,
    another_senders_write_that_was_accepted_with_no_id_is_only_a_taken_time,
    a_stranger_who_races_the_patient_is_not_handed_her_result,
);

async fn only_the_patients_phone_the_booker_and_a_call_with_no_sender_hear_of_a_duplicate<C: Staff>(
    settings: Settings<'_>,
) {
    let rig = Rig::<C>::start(settings).await;
    for (offset, booker) in (0..).zip([HER_PHONE, WEB, NOBODY]) {
        let hers = booking(&RENATA, offset, "08:00");
        let id = rig.booked(booker, hers.clone()).await;
        for stranger in [HIS_PHONE, OTHER_WEB, &[HIS_PHONE[0], OTHER_WEB[0]]] {
            let refusal = rig.agendar(stranger, hers.clone()).await.refused("SLOT_TAKEN");
            assert!(refusal.get("appointments").is_none() && refusal.get("reference").is_none(), "{refusal}");
        }
        for sender in [booker, HER_PHONE, NOBODY] {
            assert_eq!(id_of(&rig.agendar(sender, hers.clone()).await.duplicate()), id);
        }
    }
    assert_eq!(rig.bookings_sent(), 3);
}

async fn another_senders_write_of_unknown_outcome_is_only_a_taken_time<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    let hers = booking(&RENATA, 0, "08:00");
    rig.lose(WEB, hers.clone()).await;
    for stranger in [HIS_PHONE, OTHER_WEB] {
        assert_eq!(rig.agendar(stranger, hers.clone()).await.refused("SLOT_TAKEN").get("reference"), None);
    }
    for sender in [WEB, HER_PHONE] {
        rig.agendar(sender, hers.clone()).await.unknown("OUTCOME_UNKNOWN");
    }
    assert_eq!(rig.bookings_sent(), 1);
}

async fn another_senders_write_that_was_accepted_with_no_id_is_only_a_taken_time<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    rig.provider.fail(C::BOOKS, Fault::reply(200, UPSTREAM_TEXT));
    rig.agendar(WEB, booking(&RENATA, 0, "08:00")).await.unmapped();
    rig.agendar(OTHER_WEB, booking(&RENATA, 0, "08:00")).await.refused("SLOT_TAKEN");
    assert_eq!(rig.bookings_sent(), 1);
}

async fn a_stranger_who_races_the_patient_is_not_handed_her_result<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(settings).await;
    rig.provider.fail(C::BOOKS, Fault::slow_reply(Duration::from_millis(400)));
    let stranger = async {
        eventually(|| rig.bookings_sent() == 1).await;
        rig.agendar(HIS_PHONE, booking(&RENATA, 0, "08:00")).await.refused("SLOT_TAKEN");
    };
    tokio::join!(rig.booked(HER_PHONE, booking(&RENATA, 0, "08:00")), stranger);
    assert_eq!(rig.bookings_sent(), 1);
}

/// A right guess of who has the time must read exactly as a wrong one.
async fn assert_guesses_read_alike<C: Staff>(rig: Rig<C>) {
    rig.booked(HER_PHONE, booking(&RENATA, 0, "08:00")).await;
    rig.provider.clinic().books(&RENATA, 1, "08:00");
    for offset in [0, 1] {
        for stranger in [HIS_PHONE, WEB] {
            let right = rig.agendar(stranger, booking(&RENATA, offset, "08:00")).await.refused("SLOT_TAKEN");
            let wrong = rig.agendar(stranger, booking(&VERA, offset, "08:00")).await.refused("SLOT_TAKEN");
            assert_eq!(right, wrong);
        }
    }
    assert_eq!(rig.provider.clinic().ids().len(), 2);
}

#[tokio::test]
async fn a_right_guess_is_refused_in_the_very_words_of_any_taken_time() {
    assert_guesses_read_alike(zpro(&[HOURS]).await).await;
    assert_guesses_read_alike(klingo(&[]).await).await;
    assert_guesses_read_alike(Rig::<Zpro>::with_profile(Zpro::NO_HOLIDAYS, &[HOURS]).await).await;
    assert_guesses_read_alike(Rig::<Klingo>::with_profile("", &[]).await).await;
}

#[tokio::test]
async fn a_row_that_was_renamed_is_only_a_taken_time_to_a_stranger() {
    let rig = zpro(&[]).await;
    let id = rig.booked(WEB, named(NAME, Some(PHONE), 0)).await;
    rig.provider.clinic().rename(id, "Lolô Vasques");
    rig.agendar(OTHER_WEB, named(NAME, Some(PHONE), 0)).await.refused("SLOT_TAKEN");
    rig.agendar(WEB, named(NAME, Some(PHONE), 0)).await.refused("PATIENT_MISMATCH");
    assert_eq!(rig.bookings_sent(), 1);
}

#[tokio::test]
async fn the_phone_on_the_row_goes_before_the_one_that_the_ledger_remembers() {
    let rig = zpro(&[]).await;
    let id = rig.booked(NOBODY, named(NAME, Some(PHONE), 0)).await;
    rig.provider.clinic().set_phone(id, Some(STRANGERS_PHONE));
    rig.agendar(&[by_phone(PHONE)], named(NAME, Some(PHONE), 0)).await.refused("SLOT_TAKEN");
    rig.agendar(&[by_phone(STRANGERS_PHONE)], named(NAME, Some(PHONE), 0)).await.duplicate();
}

#[tokio::test]
async fn a_chart_that_the_cpf_opened_is_shown_only_to_the_phone_that_also_opens_it() {
    let rig = klingo(&[]).await;
    rig.provider.clinic().cpf_alone_decides = true;
    let by_cpf = |phone: &str| json!({"patientPhone": phone, "patientName": MARINA.name, "patientDocument": MARINA.cpf, "slotId": slot(0, "08:00"), "specialtyId": "6101"});
    let own_phone = &[by_phone("5511976540011")];
    rig.booked(WEB, by_cpf(&MARINA.phone)).await;
    rig.agendar(HIS_PHONE, by_cpf(&OTAVIO.phone)).await.refused("SLOT_TAKEN");
    rig.provider.forget_requests();
    rig.agendar(own_phone, by_cpf(&MARINA.phone)).await.duplicate();
    assert_eq!(rig.last_body("identify").get("cpf"), None);
}

#[tokio::test]
async fn moving_his_own_booking_tells_a_stranger_nothing_of_her_lost_one() {
    let rig = with_self_service::<Zpro>(&[HOURS]).await;
    let his = rig.booked(WEB, booking(&RENATA, 0, "08:00")).await;
    rig.booked(NOBODY, booking(&OTAVIO, 0, "10:00")).await;
    rig.lose(HER_PHONE, additional(booking(&RENATA, 0, "09:00"))).await;
    let move_to =
        async |time| rig.call_with(WEB, "remarcar", moving(&RENATA, his, 0, time)).await.refused("SLOT_TAKEN");
    assert_eq!(move_to("09:00").await["message"], move_to("10:00").await["message"]);
}
