//! Which two names are one patient's on Z-PRO, which has no charts.

use crate::cast::*;

const SHORT_FORMS: [&str; 4] = ["Heloísa", "heloisa vasques", "Heloísa A. Vasques", "HELOÍSA ARAÚJO"];

#[tokio::test]
async fn a_name_that_is_completed_or_shortened_is_one_booking_on_one_phone_or_from_one_sender() {
    for settings in [&[][..], &[HOURS]] {
        let rig = roomy_zpro(settings).await;
        let ties = [(NOBODY, Some(PHONE), Some("(31) 7531-0246")), (WEB, None, None), (WEB, None, Some(PHONE))];
        let ties = ties.into_iter().chain([(WEB, Some(STRANGERS_PHONE), Some(PHONE)), (HIS_PHONE, Some(PHONE), None)]);
        for (offset, (sender, first_phone, second_phone)) in (0..).zip(ties) {
            for (week, short) in (0..).zip(SHORT_FORMS) {
                let (first, second) = if week % 2 == 0 { (short, NAME) } else { (NAME, short) };
                let id = rig.booked(sender, named(first, first_phone, offset + 7 * week)).await;
                let repeat = rig.agendar(sender, named(second, second_phone, offset + 7 * week)).await;
                assert_eq!(id_of(&repeat.duplicate()), id);
            }
        }
    }
}

#[tokio::test]
async fn forms_of_one_name_asked_for_at_once_are_sent_once() {
    let rig = zpro(&[]).await;
    rig.provider.delay_replies(Duration::from_millis(50));
    let forms = ["Heloísa", "Heloísa A. Vasques", NAME];
    let answers = join_all(forms.map(|name| rig.agendar(WEB, named(name, None, 0)))).await;
    let ids = Vec::from_iter(answers.into_iter().map(|answer| id_of(&answer.success()["appointment"])));
    assert_eq!(ids, [rig.provider.clinic().ids()[0]; 3]);
    assert_eq!(rig.bookings_sent(), 1);
}

#[tokio::test]
async fn relatives_with_like_names_each_have_their_own_booking_and_their_own_repeat() {
    let rig = roomy_zpro(&[OVERLAPS]).await;
    let relatives = [
        ["Benício Falcão", "Benício Falcão Filho"],
        ["Benício Falcão Jr.", "Benício Falcão Neto"],
        ["Maria Flor Falcão", "Maria Luz Falcão"],
        ["Maria E. Falcão", "Maria Luz Falcão"],
        ["Dalva Falcão", "Dalva Monteiro"],
        ["Luan Falcão", "Luana Falcão"],
    ];
    for (offset, names) in (0..).zip(relatives) {
        let mut ids = Vec::new();
        for name in names {
            ids.push(rig.booked(HER_PHONE, named(name, None, offset)).await);
        }
        for (name, id) in names.into_iter().zip(ids) {
            assert_eq!(id_of(&rig.agendar(HER_PHONE, named(name, None, offset)).await.duplicate()), id, "{name}");
        }
    }
}

#[tokio::test]
async fn an_alike_name_with_neither_the_phone_nor_the_sender_is_somebody_else() {
    let rig = roomy_zpro(&[OVERLAPS]).await;
    for (offset, phones) in (0..).zip([[Some(PHONE), Some(STRANGERS_PHONE)], [Some(PHONE), None], [None, None]]) {
        rig.booked(WEB, named(NAME, phones[0], offset)).await;
        rig.booked(OTHER_WEB, named("Heloísa", phones[1], offset)).await;
    }
}

#[tokio::test]
async fn a_row_that_staff_made_is_the_patients_wherever_the_agenda_is_read() {
    let linked = agenda_simulators::zpro::Contact { id: 9, name: "Heloísa Vasques".into(), number: PHONE.into() };
    for rig in [zpro(&[HOURS]).await, Rig::with_profile(Zpro::NO_HOLIDAYS, &[]).await] {
        let typed = rig.add(row(0, "10:00").of("HELOISA", "(31) 7531-0246"));
        let by_contact = rig.add(Appointment { contact: Some(linked.clone()), ..row(1, "10:00") });
        for (offset, id) in [(0, typed), (1, by_contact)] {
            assert_eq!(id_of(&rig.agendar(&[by_phone(PHONE)], named(NAME, None, offset)).await.duplicate()), id);
        }
        assert_eq!(rig.bookings_sent(), 0);
    }
}

#[tokio::test]
async fn a_move_onto_her_own_time_under_another_form_of_her_name_is_refused() {
    let rig = zpro(&[SELF_SERVICE]).await;
    rig.add(row(0, "10:00").of("Heloísa", PHONE));
    rig.booked(NOBODY, named("Heloísa Vasques", Some(PHONE), 1)).await;
    let id = rig.add(row(2, "10:00").of(NAME, PHONE));
    for offset in [0, 1] {
        rig.ask("remarcar", json!({"appointmentId": id, "startAt": at(offset, "10:00")})).await.refused("SLOT_TAKEN");
    }
    assert_eq!(rig.provider.count("update"), 0);
}

#[tokio::test]
async fn in_self_service_a_name_narrows_to_the_alike_but_as_a_second_fact_it_must_be_equal() {
    let rig = zpro(&[("SELF_SERVICE", "unverified")]).await;
    let (hers, sons) = (rig.add(row(0, "10:00").of(NAME, PHONE)), rig.add(row(1, "10:00").of("Caio Vasques", PHONE)));
    let sender = &[by_phone(PHONE)];
    assert_eq!(rig.listed(sender, json!({})).await, [hers, sons]);
    for short in SHORT_FORMS {
        assert_eq!(rig.listed(sender, json!({"patientName": short})).await, [hers]);
    }
    for short in &SHORT_FORMS[1..3] {
        let typed = json!({"patientName": short, "patientPhone": PHONE, "appointmentId": hers});
        for sender in [NOBODY, WEB] {
            assert_eq!(rig.listed(sender, typed.clone()).await, [0; 0]);
            rig.call_with(sender, "cancelar", typed.clone()).await.refused("NOT_FOUND");
        }
    }
    rig.ask("cancelar", json!({"patientName": "Heloísa", "appointmentId": sons})).await.refused("NOT_FOUND");
    let equal = json!({"patientName": "heloisa araujo vasques", "patientPhone": PHONE});
    assert_eq!(rig.listed(NOBODY, equal).await, [hers]);
}
