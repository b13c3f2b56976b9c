//! `per_sender`.

use crate::practice::*;

on_every_clinic!(
    a_sender_has_five_upcoming_appointments_for_whichever_patients,
    what_is_cancelled_or_past_does_not_count_and_a_move_counts_once,
    a_call_with_no_sender_is_counted_by_the_patients_phone,
    either_header_carries_the_count,
    a_write_that_may_have_landed_counts_and_a_refused_one_does_not,
    the_cap_holds_for_calls_made_at_once,
);

fn cap(count: u32) -> String {
    format!("per_sender = {count}\n{ALLOW}")
}

async fn a_sender_has_five_upcoming_appointments_for_whichever_patients<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(ALLOW, settings).await;
    rig.provider.clinic().books(&RENATA, 0, "15:00");
    for (offset, patient) in (0..).zip([&RENATA, &RENATA, &TIAGO, &OTAVIO, &VERA]) {
        rig.booked(HER_PHONE, booking(patient, offset, "08:00")).await;
    }
    let sixth = additional(booking(&MARINA, 7, "08:00"));
    let refusal = rig.agendar(HER_PHONE, sixth.clone()).await.refused("LIMIT_REACHED");
    assert_says(&refusal, &["5", "recepção"]);
    assert_eq!((refusal.get("appointments"), rig.bookings_sent()), (None, 5));
    rig.booked(HIS_PHONE, sixth).await;
}

async fn what_is_cancelled_or_past_does_not_count_and_a_move_counts_once<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&cap(2), settings).await;
    let hers = |offset| booking(&RENATA, offset, "08:00");
    let first = rig.booked(WEB, hers(0)).await;
    let first = id_of(&rig.call_with(WEB, "remarcar", moving(&RENATA, first, 0, "15:00")).await.written());
    let second = rig.booked(WEB, hers(1)).await;
    rig.agendar(WEB, hers(2)).await.refused("LIMIT_REACHED");
    let second = id_of(&rig.call_with(WEB, "remarcar", moving(&RENATA, second, 1, "15:00")).await.written());
    rig.agendar(WEB, hers(2)).await.refused("LIMIT_REACHED");

    rig.call_with(HER_PHONE, "cancelar", cancelling(&RENATA, first)).await.written();
    let third = rig.booked(WEB, hers(2)).await;
    rig.provider.clinic().cancels(second);
    rig.booked(WEB, hers(3)).await;
    rig.provider.clinic().moves(third, 9, "08:00");
    rig.agendar(WEB, hers(4)).await.refused("LIMIT_REACHED");
    rig.provider.clinic().moves(third, -21, "08:00");
    rig.booked(WEB, hers(4)).await;
    rig.agendar(WEB, hers(7)).await.refused("LIMIT_REACHED");
}

async fn a_call_with_no_sender_is_counted_by_the_patients_phone<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&cap(1), settings).await;
    rig.booked(NOBODY, booking(&RENATA, 0, "08:00")).await;
    for sender in [NOBODY, &[by_id("web:undefined")]] {
        rig.agendar(sender, booking(&TIAGO, 1, "08:00")).await.refused("LIMIT_REACHED");
    }
    rig.booked(NOBODY, booking(&OTAVIO, 1, "08:00")).await;
}

async fn either_header_carries_the_count<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&cap(2), settings).await;
    let both = &[HER_PHONE[0], WEB[0]];
    for offset in [0, 1] {
        rig.booked(both, booking(&RENATA, offset, "08:00")).await;
    }
    for sender in [HER_PHONE, WEB, &[HER_PHONE[0], OTHER_WEB[0]], &[HIS_PHONE[0], WEB[0]]] {
        rig.agendar(sender, booking(&OTAVIO, 2, "08:00")).await.refused("LIMIT_REACHED");
    }
}

async fn a_write_that_may_have_landed_counts_and_a_refused_one_does_not<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&cap(1), settings).await;
    rig.provider.fail(C::BOOKS, Fault::reply(409, UPSTREAM_TEXT).times(1));
    rig.agendar(WEB, booking(&RENATA, 0, "08:00")).await.refused(C::API_ERROR);
    rig.lose(WEB, booking(&RENATA, 1, "08:00")).await;
    rig.agendar(WEB, booking(&OTAVIO, 2, "08:00")).await.refused("LIMIT_REACHED");
}

async fn the_cap_holds_for_calls_made_at_once<C: Staff>(settings: Settings<'_>) {
    let rig = ruled::<C>(&cap(2), settings).await;
    rig.provider.delay_replies(Duration::from_millis(20));
    let patients = (0..).zip([RENATA, RENATA, OTAVIO, VERA, MARINA]);
    let answers = join_all(patients.map(|(offset, who)| rig.agendar(WEB, booking(&who, offset, "08:00")))).await;
    assert_eq!(codes(answers), ["LIMIT_REACHED", "LIMIT_REACHED", "LIMIT_REACHED", "OK", "OK"]);
    assert_eq!(rig.bookings_sent(), 2);
}

#[tokio::test]
async fn what_cannot_be_read_still_counts() {
    let rig = ruled::<Klingo>(&cap(1), &[]).await;
    let id = rig.booked(WEB, booking(&OTAVIO, 0, "08:00")).await;
    rig.provider.clinic().cancel(id);
    rig.agendar(WEB, booking(&RENATA, 1, "08:00")).await.refused("LIMIT_REACHED");
    rig.booked(WEB, booking(&OTAVIO, 1, "08:00")).await;

    let rig = ruled::<Zpro>(&cap(1), &[]).await;
    let id = rig.booked(WEB, booking(&OTAVIO, 0, "08:00")).await;
    rig.provider.clinic().cancel(id);
    rig.blind();
    rig.agendar(WEB, booking(&RENATA, 1, "08:00")).await.refused("LIMIT_REACHED");
}

#[tokio::test]
async fn an_appointment_stops_counting_when_its_time_comes() {
    let rig = ruled::<Zpro>(&format!("{}\nnotice_minutes = 0", cap(1)), &[("CLINIC_TIMEZONE", &zone_at_noon())]).await;
    let soon = jiff::Timestamp::now() + jiff::SignedDuration::from_secs(4);
    rig.booked(WEB, with(booking(&RENATA, 0, "08:00"), json!({"startAt": soon}))).await;
    eventually(|| jiff::Timestamp::now() > soon).await;
    rig.blind();
    let later = soon + jiff::SignedDuration::from_hours(2);
    rig.booked(WEB, with(booking(&RENATA, 0, "08:00"), json!({"startAt": later}))).await;
}
