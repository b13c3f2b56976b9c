//! What a booking reads first, what it carries, and what a duplicate says was not saved.

use agenda_simulators::{
    Clinicall,
    clinicall::{self, row_id},
    klingo::ACTIVE_PLAN,
};

use super::*;

const NOTES: &str = "Dor no peito ao subir escadas";

on!(a_patient_is_never_with_two_doctors_though_the_ledger_knows_of_neither: on_klingo Klingo, on_clinicall Clinicall, on_feegow Feegow);
async fn a_patient_is_never_with_two_doctors_though_the_ledger_knows_of_neither<C: Clinic + Default>() {
    let mut rig = Rig::<C>::start(&[]).await;
    let asked = json!({"date": day(0), "startTime": "08:00", "endTime": "08:01"});
    // Of Klingo's cardiologists, only one works at 08:00.
    let specialty =
        if rig.tools["consultar_horarios"].to_string().contains("patientSex") { "pediatria" } else { "cardiologia" };
    let at_eight = rig.call("consultar_horarios", with(asked, json!({"specialty": specialty}))).await.success();
    let slots =
        [&free_slot(&rig, 0, "08:00").await, at_eight["slots"].as_array().unwrap().last().unwrap()].map(Value::clone);
    assert_ne!(slots[0]["professional"], slots[1]["professional"]);
    book(&rig, &[], &slots[0], facts_of(&MARINA)).await.written();
    rig.restart(&[]);
    for sender in [&[], HER_PHONE, A_STRANGER] {
        book(&rig, sender, &slots[1], with(facts_of(&MARINA), json!({"additional": true}))).await.refused("SLOT_TAKEN");
    }
    assert_eq!(rig.provider.count("book"), 1);
    let patient = if specialty == "pediatria" { TIAGO } else { RENATA };
    book(&rig, &[], &slots[1], facts_of(&patient)).await.written();
}

#[tokio::test]
async fn a_clinicall_day_that_does_not_fit_in_one_list_is_read_doctor_by_doctor() {
    let rig = Rig::<Clinicall>::start(&[]).await;
    let (at_eight, later) = (free_slot(&rig, 0, "08:00").await, free_slot(&rig, 0, "08:30").await);
    let other_doctor = if at_eight["slotId"].as_str().unwrap().ends_with("701") { 702 } else { 701 };
    let hers = row_id(day(0), other_doctor, "08:00".parse().unwrap());
    assert!(rig.provider.clinic().book(hers, clinicall::MARINA.id));
    rig.provider.clinic().row_cap = 6;
    book(&rig, HER_PHONE, &at_eight, facts_of(&MARINA)).await.refused("SLOT_TAKEN");
    let asked = book(&rig, HER_PHONE, &later, facts_of(&MARINA)).await.refused("ALREADY_BOOKED");
    assert_eq!(each(&asked["appointments"], "id"), [hers.to_string()]);
    book(&rig, HER_PHONE, &later, with(facts_of(&MARINA), json!({"additional": true}))).await.written();
}

#[tokio::test]
async fn a_clinicall_booking_that_no_search_shows_yet_holds_up_a_second_by_another_sender() {
    let rig = Rig::<Clinicall>::start(&[]).await;
    let (first, second) = (free_slot(&rig, 0, "08:30").await, free_slot(&rig, 1, "08:30").await);
    rig.provider.clinic().search_lag_ms = 600_000;
    book(&rig, A_STRANGER, &first, facts_of(&MARINA)).await.unmapped();
    book(&rig, HER_PHONE, &second, facts_of(&MARINA)).await.refused("SERVICE_UNAVAILABLE");
    assert_eq!(rig.provider.count("book"), 1);
}

#[tokio::test]
async fn clinicall_finds_a_name_with_a_title_or_another_spelling_and_a_phone_with_a_note() {
    let rig = Rig::<Clinicall>::start(&[]).await;
    let (name, phone) = ("LUISA SOUSA D'ÁVILA".into(), "(61) 99888-0004 (mãe)".into());
    rig.provider.clinic().add_patient(clinicall::Patient { id: 8101, name, phone, cpf: "".into(), birth_date: None });
    let facts = json!({"patientName": "Dona Luiza Souza Davila", "patientPhone": "61998880004"});
    let id = id_of(&book(&rig, &[], &free_slot(&rig, 0, "08:30").await, facts).await.written());
    assert_eq!(rig.provider.clinic().row(id).unwrap().patient_id, Some(8101));
}

on!(notes_reach_the_clinic_and_nothing_else: on_klingo Klingo, on_feegow Feegow);
async fn notes_reach_the_clinic_and_nothing_else<C: Clinic + Default>() {
    let mut rig = Rig::<C>::start(&[SELF_SERVICE]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    book(&rig, HER_PHONE, &slot, json!({"notes": "a".repeat(501)})).await.invalid(&["notes"]);
    let mut results = Vec::new();
    for (notes, are_saved) in [(NOTES, true), (NOTES, true), ("Toma anticoagulante", false)] {
        results.push(book(&rig, HER_PHONE, &slot, json!({"notes": notes})).await.success());
        assert_eq!(results.last().unwrap()["notesSaved"], are_saved);
    }
    assert!(rig.last_body("book").to_string().contains(&format!("\\n{NOTES}")));
    results.push(rig.call_with(HER_PHONE, "consultar_agendamentos", json!({})).await.success());
    assert!(!format!("{results:?} {}", rig.server.stop().concat()).contains("peito"));
}

#[tokio::test]
async fn klingos_notes_follow_its_marker_and_are_not_offered_where_they_cannot_be_saved() {
    let rig = klingo(&[]).await;
    rig.book(json!({"notes": NOTES})).await.written();
    assert_eq!(rig.last_body("book")["obs"], format!("Confirmado via MCP Server - Klingo\n{NOTES}"));
    let tools = [klingo(&[("KLINGO_FLOW", "hold")]).await.tools, Rig::<Clinicall>::start(&[]).await.tools];
    assert!(tools.iter().all(|tools| tools["agendar"]["inputSchema"]["properties"].get("notes").is_none()));
}

#[tokio::test]
async fn a_duplicate_says_which_plan_or_kind_of_visit_was_not_saved_and_in_whose_name_it_stands() {
    let rig = klingo(&[]).await;
    let slot = free_slot(&rig, 0, "08:30").await;
    book(&rig, HER_PHONE, &slot, json!({"planId": ACTIVE_PLAN})).await.written();
    let repeat = async |changes| book(&rig, HER_PHONE, &slot, changes).await.success();
    let plain = repeat(json!({"planId": ACTIVE_PLAN, "patientName": MARINA.name})).await;
    assert!(plain["message"].as_str().unwrap().ends_with("08:30."), "{plain}");
    for plan in [json!(1), json!("Particular")] {
        assert_says(&repeat(json!({"planId": plan})).await, &["planId", "não foi gravado"]);
    }
    assert_says(&repeat(json!({"specialtyId": "6103"})).await, &["outro tipo de consulta"]);
    assert_says(&repeat(json!({"patientName": "Marina Clara Tavares"})).await, &["em nome de", &MARINA.name]);
}

#[tokio::test]
async fn a_booking_whose_2xx_says_cancelled_is_not_called_booked() {
    let rig = klingo(&[]).await;
    rig.provider
        .fail("book", Fault::reply(200, json!({"id": 9, "data": day(0), "hora": "08:30", "status": "Cancelado"})));
    rig.book(json!({})).await.unmapped();
}
