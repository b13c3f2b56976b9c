//! Whose an event is, and whether it takes time.

use super::*;

#[tokio::test]
async fn only_some_events_take_time() {
    let morning = || event("08:00", "09:00");
    let kind = |name: &str| Event { event_type: name.to_owned(), ..morning() };
    let transparent = || Event { transparent: true, ..morning() };
    let rig = clinic::<Google>().await;
    for (event, first) in [
        (kind("outOfOffice"), Some("09:00")),
        (kind("birthday"), Some("08:00")),
        (kind("workingLocation"), Some("08:00")),
        (Event { declined: true, ..morning() }, Some("08:00")),
        (transparent(), Some("08:00")),
        (transparent().described("Paciente: Rita Melo"), Some("09:00")),
        (Event::all_day(day(-2), 3), None),
        (Event::all_day(day(-2), 2), Some("08:00")),
    ] {
        let id = rig.provider.clinic().add(event.clone());
        assert_eq!(first_free(&rig, IARA).await.as_deref(), first, "{}", event.resource());
        rig.provider.clinic().cancel(&id);
    }

    let rig = clinic_with::<Google>(Lines { agenda: "all_day_events = \"as marked\"", ..Lines::default() }, &[]).await;
    rig.provider.clinic().add(Event::all_day(day(0), 1));
    assert_eq!(first_free(&rig, IARA).await.unwrap(), "08:00");
}

#[tokio::test]
async fn every_page_and_every_instance_of_a_series_is_read() {
    let rig = clinic::<Google>().await;
    {
        let mut google = rig.provider.clinic();
        (google.page_cap, google.empty_pages) = (1, true);
        google.add_weekly(Event::between(instant(-7, "08:00"), instant(-7, "09:00")), 3);
        google.add(event("09:00", "10:00"));
        google.add(event("10:00", "11:00"));
    }
    assert_eq!(first_free(&rig, IARA).await.unwrap(), "11:00");
}

#[tokio::test]
async fn a_professionals_calendar_is_theirs_and_the_clinics_is_everybodys() {
    let rig = with_two_calendars().await;
    rig.provider.clinic().add(event("08:00", "09:00"));
    rig.provider.clinic().add(event("09:00", "10:00").on(TEOS_CALENDAR));
    assert_eq!([first_free(&rig, IARA).await.unwrap(), first_free(&rig, TEO).await.unwrap()], ["09:00", "10:00"]);
}

#[tokio::test]
async fn an_event_is_on_a_phone_only_by_its_one_labelled_number() {
    let rig = clinic::<Google>().await;
    for (description, is_hers) in [
        ("Paciente: Heloísa<br><b>Tel.:</b>&nbsp;(31) 97531-0246", true),
        ("WhatsApp: 31 97531 0246 Contato: +55 31 97531-0246", true),
        ("Indicada por 31 97531-0246", false),
        ("Telefone: 31 97531-0246\nCelular: 48 99135-7924", false),
    ] {
        let id = rig.provider.clinic().add(event("08:00", "09:00").titled("Heloísa").described(description));
        assert_eq!(times(&list(&rig, HER_PHONE).await["appointments"]).len(), usize::from(is_hers), "{description}");
        rig.provider.clinic().purge(&id);
    }
}

#[tokio::test]
async fn an_event_of_ours_that_staff_retitled_for_another_is_nobodys_and_keeps_its_time() {
    let rig = clinic::<Google>().await;
    let own = booked(&rig, hers(ten())).await;
    let id = newest(&rig).id;
    rig.provider.clinic().add_note(&id, "Trazer exames");
    assert_eq!(times(&list(&rig, HER_PHONE).await["appointments"]), ["10:00"]);
    rig.provider.clinic().retitle(&id, &format!("Avaliação - {STRANGER} - {IARA}"));
    assert_eq!(list(&rig, HER_PHONE).await["appointments"], json!([]));
    rig.call_with(HER_PHONE, "cancelar", own).await.refused("NOT_FOUND");
    book(&rig, HER_PHONE, hers(ten())).await.refused("PATIENT_MISMATCH");
    assert_eq!(rig.provider.clinic().starts(), [ten()]);
}

#[tokio::test]
async fn a_busy_clinic_takes_one_request_a_calendar_to_search_and_four_to_book() {
    let rig = with_two_calendars().await;
    rig.provider.clinic().fill_busy(today(), 150);
    search(&rig, json!({"date": day(6), "limit": 6})).await.success();
    assert!(rig.provider.count("list") <= 2, "{:?}", rig.routes());
    rig.provider.forget_requests();
    booked(&rig, hers(instant(6, "10:00"))).await;
    assert!(rig.routes().len() <= 2 * 4 + 1, "{:?}", rig.routes());
}
