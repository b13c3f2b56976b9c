//! A service decides an appointment's length, and who may give it.

use crate::practice::*;

#[tokio::test]
async fn the_catalogue_lists_the_professionals_and_the_services() {
    let rig = zpro_with(PRACTICE).await;
    let items = async |arguments| rig.call("consultar_catalogo", arguments).await.success()["items"].clone();
    assert_eq!(items(json!({"kind": "profissionais"})).await, json!([{"name": IARA}, {"name": TEO}]));
    let services = json!([
        {"name": "Avaliação", "minutes": 30},
        {"name": "Limpeza", "minutes": 60, "price": "R$ 195,00"},
        {"name": "Tratamento de canal", "minutes": 90, "price": "R$ 1.250,50"},
    ]);
    assert_eq!(items(json!({"kind": "Serviços"})).await, services);
    assert_eq!(items(json!({"kind": "servicos", "query": "CANAL"})).await, json!([services[2]]));
    rig.call("consultar_catalogo", json!({"kind": "exames"})).await.invalid(&["profissionais", "servicos"]);
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn a_slot_is_booked_as_it_came_and_the_profile_decides_its_length() {
    let rig = zpro_with(PRACTICE).await;
    let slot = search(&rig, json!({"service": "limp", "professional": "iara"})).await.success()["slots"][0].clone();
    let arguments = with(slot.clone(), json!({"patient": {"name": NAME, "phone": PHONE}, "endAt": at(0, "17:00")}));
    let booked = rig.agendar(NOBODY, arguments.clone()).await.written();
    for (field, value) in [("endAt", &*at(0, "09:00")), ("professional", IARA), ("service", "Limpeza")] {
        assert_eq!([&slot[field], &booked[field]], [value; 2]);
    }
    assert_eq!(booked["instructions"], "Venha sem batom.");
    let body = json!({
        "title": format!("Limpeza - {NAME} - {IARA}"), "status": "pending", "userId": 21,
        "startAt": utc(0, "08:00"), "endAt": utc(0, "09:00"), "contactName": NAME, "contactPhone": PHONE,
    });
    assert_eq!(rig.last_created(), body);
    assert_eq!(rig.agendar(NOBODY, with(arguments, json!({"endAt": "à tarde"}))).await.duplicate(), booked);
    let listed = &rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"][0];
    assert_eq!([&listed["professional"], &listed["service"]], [IARA, "Limpeza"]);
}

#[tokio::test]
async fn with_no_service_an_appointment_lasts_one_slot_and_a_lone_service_needs_no_naming() {
    let professional = "hours = \"seg 10:00-12:00\"\n[[professional]]\nname = \"Dr. Téo Rangel\"";
    let lone_service = "[[service]]\nname = \"Sessão\"\nminutes = 50";
    for (more, end, title) in [
        ("", "10:30", format!("Consulta - {NAME}")),
        (professional, "10:30", format!("Consulta - {NAME} - {TEO}")),
        (lone_service, "10:50", format!("Sessão - {NAME}")),
    ] {
        let rig = zpro_with(more).await;
        assert_eq!(rig.book(json!({"endAt": at(0, "12:00")})).await.written()["endAt"], at(0, end));
        assert_eq!((&rig.last_body("create")["title"], rig.last_body("create").get("userId")), (&json!(title), None));
    }
}

#[tokio::test]
async fn a_slot_is_offered_only_where_the_whole_length_is_free() {
    let rig = zpro_with(PRACTICE).await;
    rig.add(row(0, "09:45").until(instant(0, "10:10")).with_user(21));
    let found = search(&rig, json!({"service": "canal", "period": "manha"})).await.success();
    assert_eq!(times(&found["slots"]), ["08:00", "10:30"]);
    for (time, code, next) in [("08:30", "SLOT_TAKEN", "10:30"), ("11:00", "CLINIC_CLOSED", "13:00")] {
        let refusal = rig.agendar(NOBODY, visit(&RENATA, time, "canal", None)).await.refused(code);
        let alternatives = &refusal["alternatives"];
        assert_eq!(times(alternatives)[0], next);
        assert_eq!(each(alternatives, "service"), ["Tratamento de canal"; 3]);
        assert_eq!(each(alternatives, "professional"), [IARA; 3]);
    }
    let saturday = search(&rig, json!({"service": "Limpeza", "startDate": day(5), "endDate": day(5)})).await.success();
    assert_eq!(times(&saturday["slots"]), ["08:15", "08:45", "09:15"]);
}

#[tokio::test]
async fn a_choice_that_is_missing_unknown_or_unclear_lists_the_choices_before_any_call() {
    let rig = zpro_with(PRACTICE).await;
    let services = ["service", "Avaliação", "Limpeza", "Tratamento de canal"];
    for (choice, listed) in [
        (json!({}), &services[..]),
        (json!({"service": "clareamento"}), &services),
        (json!({"service": "l"}), &services),
        (json!({"service": "Limpeza", "professional": "Dra. Zuleide"}), &["professional", IARA, TEO]),
        (json!({"service": "canal", "professional": "Téo"}), &["professional", IARA]),
    ] {
        search(&rig, choice.clone()).await.invalid(listed);
        rig.book(choice).await.invalid(listed);
    }
    rig.assert_provider_was_not_called();
}

#[tokio::test]
async fn with_services_and_no_hours_one_patient_is_still_never_in_two_chairs() {
    let profile = format!("{}[[service]]\nname = \"Sessão\"\nminutes = 60", Zpro::NO_HOLIDAYS);
    let rig = Rig::<Zpro>::with_profile(&profile, &[SELF_SERVICE, OVERLAPS]).await;
    rig.booked(HER_PHONE, booking(&RENATA, 0, "09:00")).await;
    rig.agendar(HER_PHONE, additional(booking(&RENATA, 0, "09:30"))).await.refused("SLOT_TAKEN");
    let later = rig.booked(HER_PHONE, additional(booking(&RENATA, 0, "10:00"))).await;
    rig.call_with(HER_PHONE, "remarcar", moving(&RENATA, later, 0, "08:30")).await.refused("SLOT_TAKEN");
    rig.booked(HIS_PHONE, booking(&OTAVIO, 0, "09:30")).await;
}

#[tokio::test]
async fn a_booking_with_a_given_title_is_listed_with_its_own_service() {
    let rig = zpro_with(PRACTICE).await;
    rig.booked(WEB, with(visit(&RENATA, "08:00", "canal", None), json!({"title": "Dor após limpeza"}))).await;
    for sender in [WEB, HER_PHONE] {
        let listed = rig.call_with(sender, "consultar_agendamentos", json!({})).await.success();
        assert_eq!(listed["appointments"][0]["service"], "Tratamento de canal");
    }
}
