//! `X-Sender-Id` beside `X-Patient-Phone`: who the sender is, and what is theirs.

use crate::cast::*;

on_every_clinic!(
    a_sender_id_lists_moves_and_cancels_what_it_booked_and_nothing_else,
    an_id_that_booked_nothing_reaches_nothing_and_costs_no_call,
    a_broken_id_is_no_sender_and_no_argument_stands_in_for_one,
    either_header_alone_makes_two_calls_one_senders,
    what_staff_gave_to_another_patient_is_no_longer_the_senders,
    a_duplicate_does_not_make_an_appointment_the_askers,
    unverified_takes_its_two_facts_beside_an_id,
    a_sender_id_reaches_no_log_and_no_provider,
);

async fn a_sender_id_lists_moves_and_cancels_what_it_booked_and_nothing_else<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let by_staff = rig.provider.clinic().books(&RENATA, 0, "08:00");
    let by_another = rig.booked(OTHER_WEB, booking(&RENATA, 1, "08:00")).await;
    let own = rig.booked(WEB, booking(&RENATA, 2, "08:00")).await;
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [own]);
    for id in [by_staff, by_another] {
        rig.call_with(WEB, "cancelar", cancelling(&RENATA, id)).await.refused("NOT_FOUND");
        rig.call_with(WEB, "remarcar", moving(&RENATA, id, 3, "08:00")).await.refused("NOT_FOUND");
    }

    let moved = id_of(&rig.call_with(WEB, "remarcar", moving(&RENATA, own, 3, "15:00")).await.written());
    rig.call_with(WEB, "remarcar", moving(&RENATA, own, 3, "15:00")).await.duplicate();
    // It stays the id's even after its patient moves it from her own phone.
    let moved = id_of(&rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, moved, 4, "15:00")).await.written());
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [moved]);
    rig.call_with(WEB, "cancelar", cancelling(&RENATA, moved)).await.written();
    rig.call_with(WEB, "cancelar", cancelling(&RENATA, moved)).await.duplicate();
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [0; 0]);
    assert_eq!(rig.provider.clinic().ids(), [by_staff, by_another]);
}

async fn an_id_that_booked_nothing_reaches_nothing_and_costs_no_call<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let id = rig.booked(WEB, booking(&RENATA, 0, "08:00")).await;
    rig.provider.forget_requests();
    for other in ["web:sessao-b20d55e8", "WEB:SESSAO-7F3A91C4", "telegram:sessao-7f3a91c4", "5541954320033"] {
        let sender = &[by_id(other)];
        assert_eq!(rig.listed(sender, facts(&RENATA)).await, [0; 0]);
        rig.call_with(sender, "cancelar", cancelling(&RENATA, id)).await.refused("NOT_FOUND");
        rig.call_with(sender, "remarcar", moving(&RENATA, id, 1, "08:00")).await.refused("NOT_FOUND");
    }
    rig.assert_provider_was_not_called();
}

async fn a_broken_id_is_no_sender_and_no_argument_stands_in_for_one<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    rig.booked(WEB, booking(&OTAVIO, 0, "15:00")).await;
    for (offset, broken) in (0..).zip(["", "null", "web:undefined", "web:{{ $json.id }}", "web:"]) {
        rig.booked(&[by_id(broken)], additional(booking(&RENATA, offset, "08:00"))).await;
        rig.call_with(&[by_id(broken)], "consultar_agendamentos", facts(&RENATA)).await.refused("FORBIDDEN");
    }
    let id = WEB[0].1;
    let posing = with(facts(&OTAVIO), json!({"senderId": id, "X-Sender-Id": id, "context": {"senderId": id}}));
    rig.call("consultar_agendamentos", posing).await.refused("FORBIDDEN");
}

async fn either_header_alone_makes_two_calls_one_senders<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let (phone, lid) = (by_phone("whatsapp:+5521965430022"), by_id("204815162342108@lid"));
    // He books for her, so the appointment is his by the booking alone.
    let id = rig.booked(&[phone, lid], booking(&RENATA, 0, "08:00")).await;
    let unreadable = [by_phone("204815162342108@lid"), by_phone("204815162342108"), by_phone("BR.21965430022")];
    let mut senders = vec![HIS_PHONE.to_vec(), vec![lid], vec![phone, WEB[0]]];
    senders.extend(unreadable.map(|phone| vec![phone, lid]));
    for sender in &senders {
        assert_eq!(id_of(&rig.agendar(sender, booking(&RENATA, 0, "08:00")).await.duplicate()), id);
    }
    for phone in unreadable {
        assert_eq!(rig.listed(&[phone, lid], facts(&RENATA)).await, [id]);
        rig.agendar(&[phone, WEB[0]], booking(&RENATA, 0, "08:00")).await.refused("SLOT_TAKEN");
    }
    assert_eq!(rig.listed(&[phone, lid], facts(&RENATA)).await, [id]);
    rig.call_with(&[phone, WEB[0]], "consultar_agendamentos", facts(&RENATA)).await.refused("FORBIDDEN");
}

async fn what_staff_gave_to_another_patient_is_no_longer_the_senders<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let id = rig.booked(WEB, booking(&RENATA, 0, "08:00")).await;
    rig.provider.clinic().moves(id, 1, "15:00");
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [id]);
    rig.provider.clinic().gives(id, &OTAVIO);
    for patient in [&RENATA, &OTAVIO] {
        assert_eq!(rig.listed(WEB, facts(patient)).await, [0; 0]);
        rig.call_with(WEB, "cancelar", cancelling(patient, id)).await.refused("NOT_FOUND");
    }
    rig.agendar(WEB, booking(&OTAVIO, 1, "15:00")).await.assert_not_shown(id);
}

async fn a_duplicate_does_not_make_an_appointment_the_askers<C: Staff>(settings: Settings<'_>) {
    let rig = with_self_service::<C>(settings).await;
    let id = rig.booked(OTHER_WEB, booking(&RENATA, 0, "08:00")).await;
    rig.agendar(&[HER_PHONE[0], WEB[0]], booking(&RENATA, 0, "08:00")).await.duplicate();
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [0; 0]);
    assert_eq!(rig.listed(OTHER_WEB, facts(&RENATA)).await, [id]);
}

async fn unverified_takes_its_two_facts_beside_an_id<C: Staff>(settings: Settings<'_>) {
    let rig = Rig::<C>::start(&[settings, &[("SELF_SERVICE", "unverified")]].concat()).await;
    let by_staff = rig.provider.clinic().books(&RENATA, 0, "08:00");
    let own = rig.booked(WEB, booking(&RENATA, 1, "08:00")).await;
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [by_staff, own]);
    let for_him = rig.booked(WEB, booking(&OTAVIO, 2, "08:00")).await;
    rig.provider.clinic().books(&OTAVIO, 3, "08:00");
    let one_fact = rig.listed(WEB, json!({"patientPhone": OTAVIO.phone})).await;
    assert!(one_fact.contains(&for_him) && one_fact.iter().all(|id| [own, for_him].contains(id)), "{one_fact:?}");
}

async fn a_sender_id_reaches_no_log_and_no_provider<C: Staff>(settings: Settings<'_>) {
    let mut rig = with_self_service::<C>(settings).await;
    let id = rig.booked(WEB, booking(&RENATA, 0, "08:00")).await;
    rig.listed(WEB, facts(&RENATA)).await;
    let answers = [
        rig.call_with(WEB, "cancelar", cancelling(&RENATA, id)).await.written(),
        rig.agendar(WEB, json!({})).await.refused("VALIDATION_ERROR"),
        rig.call_with(&[by_id("sessao-7f3a91c4{{")], "cancelar", cancelling(&RENATA, id)).await.refused("FORBIDDEN"),
    ];
    rig.lose(WEB, booking(&RENATA, 1, "08:00")).await;
    let everything = json!([answers, rig.provider.requests(), rig.server.stop()]).to_string();
    assert!(everything.contains("tool call") && !everything.contains("7f3a91c4"), "{everything}");
}

#[tokio::test]
async fn zpro_needs_no_argument_even_for_a_patient_with_no_phone() {
    let rig = zpro(&[SELF_SERVICE]).await;
    for (offset, id) in (0..).zip(["instagram:zé_ninguém ✨", &"é".repeat(200)]) {
        let sender = &[by_id(id)];
        let booked = rig.booked(sender, named(NAME, None, offset)).await;
        assert_eq!(rig.listed(sender, json!({})).await, [booked]);
        rig.call_with(sender, "cancelar", json!({"appointmentId": booked})).await.written();
    }
}

#[tokio::test]
async fn klingo_asks_an_id_for_the_phone_and_a_shared_phone_for_the_birth_date() {
    let rig = klingo(&[SELF_SERVICE]).await;
    let sons = rig.booked(WEB, booking(&TIAGO, 0, "08:00")).await;
    rig.add(RENATA.id, slot(0, "15:00"));
    let list = async |arguments| rig.call_with(WEB, "consultar_agendamentos", arguments).await;
    list(json!({})).await.invalid(&["patientPhone"]);
    list(json!({"patientPhone": TIAGO.phone})).await.refused("PATIENT_AMBIGUOUS");
    assert_eq!(rig.listed(WEB, facts(&TIAGO)).await, [sons]);
    assert_eq!(rig.listed(WEB, facts(&RENATA)).await, [0; 0]);
}

impl Answer {
    /// Whether the call is refused or books anew depends on whether the clinic sees overlaps.
    #[track_caller]
    fn assert_not_shown(self, id: u64) {
        if self.0["success"] == true {
            assert_ne!(id_of(&self.written()), id);
        } else {
            self.refused("SLOT_TAKEN");
        }
    }
}
