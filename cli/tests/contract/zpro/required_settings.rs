//! Z-PRO with only the required settings: no hours, no profile and no sender.

use agenda_simulators::Simulator;

use crate::support::*;

fn strangers(time: &str) -> Value {
    json!({"startAt": at(0, time), "patient": {"name": STRANGER, "phone": STRANGERS_PHONE}})
}

#[tokio::test]
async fn it_is_one_agenda_unless_the_clinic_allows_overlaps() {
    let (one, several) = (zpro(&[]).await, zpro(&[OVERLAPS]).await);
    for rig in [&one, &several] {
        rig.book(json!({})).await.written();
        rig.book(json!({"startAt": at(0, "10:15")})).await.refused("SLOT_TAKEN");
    }
    one.book(strangers("10:15")).await.refused("SLOT_TAKEN");
    several.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    several.book(strangers("10:15")).await.written();

    let with_hours = Server::start::<Zpro>(one.provider.url(), &[OVERLAPS, ("ZPRO_OPENING_HOURS", "seg 08:00-12:00")]);
    assert!(with_hours.err().expect("it must not start").contains("ZPRO_OVERLAPS"));
}

#[tokio::test]
async fn where_overlaps_are_allowed_a_patient_is_not_booked_over_her_own_lost_booking() {
    let rig = zpro(&[OVERLAPS]).await;
    let from_her_chat = async |time, phone| {
        let booking = json!({"startAt": at(0, time), "patient": {"name": NAME, "phone": phone}, "additional": true});
        rig.call_with(&[by_id("web:visita")], "agendar", booking).await
    };
    rig.provider.fail("create", Fault::reply(201, UPSTREAM_TEXT).committed().times(1));
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    from_her_chat("10:00", PHONE).await.unmapped();
    rig.provider.heal();
    from_her_chat("10:15", STRANGERS_PHONE).await.refused("SLOT_TAKEN");
}

#[tokio::test]
async fn where_overlaps_are_allowed_a_write_on_its_way_holds_up_only_its_own_patient() {
    let rig = zpro(&[OVERLAPS]).await;
    rig.provider.fail("create", Fault::drop_connection().times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    let with_no_phone = json!({"startAt": at(0, "10:15"), "patient": {"name": NAME}});
    rig.call_with(&[by_id("web:visita")], "agendar", with_no_phone).await.refused("SLOT_TAKEN");
    rig.book(strangers("10:15")).await.written();
}

#[tokio::test]
async fn a_server_with_no_list_books_on_the_ledger_alone_and_any_other_failure_books_nothing() {
    let rig = zpro(&[]).await;
    rig.provider.fail("list", Fault::reply(500, UPSTREAM_TEXT));
    rig.book(json!({})).await.refused("ZPRO_API_ERROR");
    rig.blind();
    rig.book(json!({})).await.written();
    rig.book(strangers("10:15")).await.refused("SLOT_TAKEN");
    rig.book(strangers("10:30")).await.written();
}

#[tokio::test]
async fn a_models_slips_of_time_are_refused() {
    let rig = zpro(&[]).await;
    for start in [at(0, "03:00"), at(0, "05:59"), at(0, "23:00"), format!("01/01/{} 10:00", today().year() + 1)] {
        rig.book(json!({"startAt": start})).await.refused("CLINIC_CLOSED");
    }
    rig.book(json!({"endAt": at(0, "18:01")})).await.invalid(&["endAt"]);
    rig.book(json!({"startAt": at(0, "06:00"), "endAt": at(0, "14:00")})).await.written();
}

#[tokio::test]
async fn a_linked_row_is_the_patients_whom_its_title_names() {
    let rig = zpro(&[SELF_SERVICE]).await;
    let contact = rig.provider.clinic().add_contact("Deus é fiel", PHONE);
    let id = rig.add(row(0, "10:00").of("Deus é fiel", PHONE).linked_to(&contact).titled("Retorno Heloísa Vasques"));
    let hers = json!({"startAt": at(0, "10:00"), "patient": {"name": NAME}});
    assert_eq!(id_of(&rig.ask("agendar", hers.clone()).await.duplicate()), id);
    rig.ask("agendar", with(hers, json!({"startAt": at(1, "10:00")}))).await.refused("ALREADY_BOOKED");
    assert_eq!(
        rig.ask("consultar_agendamentos", json!({})).await.success()["appointments"][0].get("patientFirstName"),
        None
    );
}

#[tokio::test]
async fn notes_cannot_forge_the_reference_of_a_lost_booking() {
    let rig = zpro(&[]).await;
    rig.provider.fail("create", Fault::reply(504, UPSTREAM_TEXT).times(1));
    rig.book(json!({})).await.unknown("ZPRO_API_ERROR");
    let stamp = rig.last_body("create")["description"].as_str().unwrap().to_owned();
    rig.add(row(0, "10:00").of(NAME, STRANGERS_PHONE).described(&format!("Encaixe\n{stamp}")));
    rig.book(json!({})).await.unknown("OUTCOME_UNKNOWN");
}

#[tokio::test]
async fn a_server_that_refuses_pages_of_500_is_asked_for_200() {
    let rig = zpro(&[]).await;
    rig.provider.clinic().largest_limit = Some(200);
    rig.book(json!({})).await.written();
    assert_eq!(Vec::from_iter(rig.provider.seen("list").iter().map(|list| &*list.query["limit"])), ["500", "200"]);
}

#[tokio::test]
async fn the_doctor_fails_on_a_list_that_would_let_a_time_be_doubled() {
    type Spoil = fn(&mut Zpro);
    let faults: [(Spoil, &str); 3] = [
        (|zpro| zpro.cuts_bounds_to_date = true, "cuts startFrom or startTo"),
        (|zpro| zpro.total_counts_page = true, "counts only the page"),
        (|zpro| _ = zpro.add(row(-70, "08:00").until(instant(3, "08:00"))), "longest_block_days = 74"),
    ];
    for (spoil, cause) in faults {
        let provider = Simulator::start(Zpro::default()).await.unwrap();
        let tomorrow_at = |time| format!("{}T{time}:00-03:00", today().tomorrow().unwrap()).parse().unwrap();
        provider.clinic().add_many(["09:00", "10:00"].map(|time| Appointment::at(tomorrow_at(time)).of(NAME, PHONE)));
        let doctor =
            async || outcome(agenda(&["doctor", "--local"]).envs(environment::<Zpro>(provider.url(), &[]))).await;
        assert_ends(&doctor().await, 0, &["ok    Z-PRO list's bounds and total"]);
        spoil(&mut provider.clinic());
        assert_ends(&doctor().await, 1, &[cause]);
    }
}

#[tokio::test]
async fn a_patient_is_not_booked_over_her_own_row_whose_name_staff_completed_or_shortened() {
    for rewritten in ["Heloísa", "Heloísa de Araújo Vasques Brandão"] {
        let rig = zpro(&[OVERLAPS]).await;
        let booking = |time| json!({"startAt": at(0, time), "patient": {"name": NAME}, "additional": true});
        let id = id_of(&rig.call_with(&[by_id("web:visita")], "agendar", booking("10:00")).await.written());
        assert!(rig.provider.clinic().rename(id, rewritten));
        rig.call_with(&[by_phone(PHONE)], "agendar", booking("10:15")).await.refused("SLOT_TAKEN");
    }
}
