//! Several professionals in one Z-PRO agenda: whose a row is, and who gets a booking.

use crate::practice::*;

/// Who is free for half an hour at this time on day 0.
async fn free_at(rig: &Rig<Zpro>, time: &str) -> Vec<String> {
    let found = search(rig, json!({"service": "Avaliação"})).await.success();
    let slots = times(&found["slots"]).into_iter().zip(each(&found["slots"], "professional"));
    slots.filter(|(start, _)| *start == time).map(|(_, professional)| professional.to_owned()).collect()
}

#[tokio::test]
async fn a_row_takes_the_time_of_those_it_names_or_else_of_everybody() {
    let rig = zpro_with(PRACTICE).await;
    assert_eq!(free_at(&rig, "09:00").await, [IARA, TEO]);
    for (title, user, free) in [
        ("Retorno", Some(21), &[TEO][..]),
        ("retorno DRA.IARA", None, &[TEO]),
        ("(ib) encaixe", None, &[TEO]),
        ("Caio / dr teo rangel", Some(77), &[IARA]),
        ("Cirurgia Dr. Téo Rangel", Some(21), &[]),
        ("Dra Iara + Dr. Téo Rangel", None, &[]),
        ("Reunião", None, &[]),
        ("Reunião", Some(77), &[]),
        ("Dra Iarandi, Ibsen e Téo", None, &[]),
    ] {
        let id = rig.add(Appointment { user_id: user, ..row(0, "09:00").titled(title) });
        assert_eq!(free_at(&rig, "09:00").await, free, "{title}");
        rig.provider.clinic().remove(id);
    }
}

#[tokio::test]
async fn with_nobody_named_the_first_who_is_free_is_taken_even_on_a_server_that_drops_the_user() {
    for keeps_user_id in [true, false] {
        let rig = zpro_with(PRACTICE).await;
        rig.provider.clinic().keeps_user_id = keeps_user_id;
        for (patient, professional) in [(&RENATA, IARA), (&OTAVIO, TEO)] {
            let anyone = visit(patient, "09:00", "Limpeza", Some("tanto faz"));
            assert_eq!(rig.agendar(NOBODY, anyone.clone()).await.written()["professional"], professional);
            assert_eq!(rig.agendar(NOBODY, anyone).await.duplicate()["professional"], professional);
        }
        let refusal = rig.agendar(NOBODY, visit(&VERA, "09:30", "Limpeza", Some("rangel"))).await.refused("SLOT_TAKEN");
        assert_eq!(times(&refusal["alternatives"]), ["10:00", "10:30", "11:00"]);
        assert_eq!(each(&refusal["alternatives"], "professional"), [TEO; 3]);
    }
}

#[tokio::test]
async fn a_professional_is_named_by_part_of_the_name_or_by_an_alias() {
    let more = "[[professional]]\nname = \"Dra. Iara Ibsen\"\n";
    let rig = zpro_with(&format!("{PRACTICE}{more}")).await;
    let named = async |name| search(&rig, json!({"service": "Limpeza", "professional": name})).await;
    for (name, meant) in [("bastos, iara", IARA), ("IB", IARA), ("doutor teo", TEO), ("Ibs", "Dra. Iara Ibsen")] {
        assert_eq!(named(name).await.success()["slots"][0]["professional"], meant, "{name}");
    }
    named("Dra Iara").await.invalid(&[IARA, "Dra. Iara Ibsen"]);
}

#[tokio::test]
async fn a_given_title_ends_in_the_professionals_name_and_fits_255_characters() {
    let rig = zpro_with(PRACTICE).await;
    let long = "ç".repeat(255);
    for (time, given, sent) in [
        ("08:00", "Dor de dente", format!("Dor de dente - {TEO}")),
        ("08:30", "Retorno com Dr. Téo Rangel", "Retorno com Dr. Téo Rangel".to_owned()),
        ("09:00", &long, format!("{} - {TEO}", "ç".repeat(238))),
        ("09:30", "Dr. Téo Rangel, a pedido da Dra Iara", format!("Dr. Téo Rangel, a pedido da Dra Iara - {TEO}")),
    ] {
        let arguments = with(visit(&RENATA, time, "Avaliação", Some(TEO)), json!({"title": given}));
        let booked = rig.agendar(HER_PHONE, arguments.clone()).await.written();
        assert_eq!(rig.last_body("create")["title"], sent);
        assert_eq!([&booked["professional"], &booked["service"]], [TEO, "Avaliação"]);
        assert_eq!(rig.agendar(HER_PHONE, arguments).await.duplicate(), booked);
    }
}

#[tokio::test]
async fn a_service_in_a_patients_name_is_not_taken_for_the_one_that_was_booked() {
    let rig = zpro_with(PRACTICE).await;
    let patient = json!({"patient": {"name": "Nair Limpeza", "phone": PHONE}});
    rig.booked(NOBODY, with(visit(&RENATA, "08:00", "Avaliação", None), patient)).await;
    assert_eq!(rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"][0]["service"], "Avaliação");
}

#[tokio::test]
async fn one_patient_is_never_in_two_chairs() {
    for by_staff in [false, true] {
        let rig = zpro_with(PRACTICE).await;
        let hers = visit(&RENATA, "09:00", "Limpeza", Some(IARA));
        let id = match by_staff {
            true => {
                rig.add(row(0, "09:00").until(instant(0, "10:00")).titled("Limpeza IB").of("Renata", &RENATA.phone))
            }
            false => rig.booked(HER_PHONE, hers.clone()).await,
        };
        for (time, service, professional) in [
            ("09:00", "Limpeza", Some(TEO)),
            ("09:00", "Avaliação", Some(IARA)),
            ("09:00", "Avaliação", None),
            ("09:30", "Avaliação", Some(TEO)),
            ("08:30", "Limpeza", None),
        ] {
            let other = additional(visit(&RENATA, time, service, professional));
            rig.agendar(HER_PHONE, other).await.refused("SLOT_TAKEN");
        }
        assert_eq!(id_of(&rig.agendar(HER_PHONE, hers).await.duplicate()), id);
        rig.booked(HER_PHONE, visit(&TIAGO, "09:00", "Limpeza", None)).await;
        rig.booked(HER_PHONE, visit(&RENATA, "10:00", "Limpeza", Some(TEO))).await;
    }
}

#[tokio::test]
async fn a_booking_that_may_still_land_keeps_only_its_own_professionals_time() {
    let rig = zpro_with(PRACTICE).await;
    rig.lose(WEB, visit(&RENATA, "09:00", "Limpeza", None)).await;
    rig.agendar(NOBODY, visit(&OTAVIO, "09:30", "Limpeza", Some(IARA))).await.refused("SLOT_TAKEN");
    rig.agendar(WEB, visit(&RENATA, "09:30", "Limpeza", Some(TEO))).await.refused("SLOT_TAKEN");
    assert_eq!(rig.agendar(NOBODY, visit(&OTAVIO, "09:30", "Limpeza", None)).await.written()["professional"], TEO);
}

#[tokio::test]
async fn alternatives_never_overlap_the_patients_own_appointment() {
    let rig = zpro_with(PRACTICE).await;
    rig.booked(HER_PHONE, visit(&RENATA, "09:00", "Limpeza", Some(IARA))).await;
    rig.booked(NOBODY, visit(&OTAVIO, "08:00", "Limpeza", Some(TEO))).await;
    let refusal = rig.agendar(HER_PHONE, visit(&RENATA, "08:00", "Limpeza", Some(TEO))).await.refused("SLOT_TAKEN");
    assert_eq!(times(&refusal["alternatives"]), ["10:00", "10:30", "11:00"]);
}
