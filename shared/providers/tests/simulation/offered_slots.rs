//! With no faults: what a search offers can be booked, and what is booked never overlaps.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use agenda_domain::{Context, ToolRequest, ledger::Ledger};
use agenda_providers::Tools;
use agenda_simulators::{
    Clinic, Klingo, Zpro,
    klingo::PATIENTS,
    zpro::{Appointment, Envelope},
};
use jiff::{SignedDuration, Timestamp};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::support::{Direct, minute, on_virtual_clock, secret, settings};

fn tools<C: Clinic>(clinic: C, more: &[(&str, &str)]) -> (Arc<Tools>, Arc<Direct<C>>) {
    let (setup, token) = settings(C::settings("http://127.0.0.1"), more);
    let (transport, ledger) = (Arc::new(Direct(Mutex::new(clinic))), Ledger::in_memory(setup.settings.settle));
    (Arc::new(Tools::new(setup, transport.clone(), secret(&token), ledger)), transport)
}

async fn call(tools: Arc<Tools>, tool: &str, arguments: Value, now: Timestamp) -> Value {
    tools.call(ToolRequest { tool: tool.to_owned(), arguments, context: Context::default() }, now).await
}

/// Books all the slots of a search at once, each with `patient` added, and then searches again.
async fn book_all_offered(tools: Arc<Tools>, search: Value, now: Timestamp, patient: impl Fn(usize) -> Value) {
    let found = call(tools.clone(), "consultar_horarios", search.clone(), now).await;
    let offered = found["slots"].as_array().unwrap_or_else(|| panic!("{found}"));
    assert!(!offered.is_empty() && offered.is_sorted_by_key(|slot| slot["startAt"].as_str()));
    let mut bookings = JoinSet::new();
    for (number, slot) in offered.iter().enumerate() {
        let mut arguments = patient(number);
        arguments.as_object_mut().unwrap().extend(slot.as_object().unwrap().clone());
        let (tools, slot) = (tools.clone(), slot.clone());
        bookings.spawn(async move { (call(tools, "agendar", arguments, now).await, slot) });
    }
    for (booked, slot) in bookings.join_all().await {
        assert_eq!(
            (&booked["duplicate"], &booked["appointment"]["startAt"]),
            (&json!(false), &slot["startAt"]),
            "{booked}"
        );
    }
    let left = call(tools, "consultar_horarios", search, now).await;
    assert!(left["slots"].as_array().unwrap().iter().all(|slot| !offered.contains(slot)));
}

fn overlapping_pairs(zpro: &Zpro, default_minutes: i64, staff_rows: usize) -> usize {
    let end = |row: &Appointment| row.end_at.unwrap_or(row.start_at + SignedDuration::from_mins(default_minutes));
    let rows = Vec::from_iter(zpro.appointments());
    let overlap = |one: &Appointment, other: &Appointment| one.start_at < end(other) && other.start_at < end(one);
    (staff_rows..rows.len()).map(|ours| rows[..ours].iter().filter(|other| overlap(rows[ours], other)).count()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(20), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_zpro_slot_offered_is_accepted(
        (opens, closes, slot_minutes) in (0..12, 14..=24, 5..100i64),
        staff in vec((-2_000..3_000i64, proptest::option::of(1..2_000i64)), 0..8),
        (envelope, page_cap, now) in (0..4usize, 2..20usize, 0..1_440i64),
    ) {
        let mut zpro = Zpro::default();
        (zpro.envelope, zpro.page_cap) = (Envelope::ALL[envelope], page_cap);
        for (start, length) in &staff {
            zpro.add(Appointment { end_at: length.map(|length| minute(start + length)), ..Appointment::at(minute(*start)) });
        }
        let hours = format!("seg-sab {opens}:10-12:00,12h45-{closes}:00");
        let (tools, zpro) = tools(zpro, &[("ZPRO_OPENING_HOURS", &hours), ("ZPRO_SLOT_MINUTES", &slot_minutes.to_string())]);
        let patient = |number| json!({"patient": {"name": format!("Paciente {number}")}});
        on_virtual_clock(book_all_offered(tools, json!({"limit": 12}), minute(now) + Duration::from_secs(1), patient));
        prop_assert_eq!(overlapping_pairs(&zpro.0.lock().unwrap(), slot_minutes, staff.len()), 0);
    }

    #[test]
    fn every_klingo_slot_offered_is_accepted(
        specialty in prop::sample::select(&["cardio", "Clínica Médica", "PEDIATRIA"]),
        period in prop::sample::select(&["", "manhã", "tarde"]),
        (limit, now) in (1..13, 0..10_080i64),
    ) {
        let search = json!({"specialty": specialty, "period": period, "limit": limit});
        let patient = |number: usize| json!({"patientPhone": PATIENTS[number % 5].phone, "patientDocument": PATIENTS[number % 5].cpf, "additional": true});
        on_virtual_clock(book_all_offered(tools(Klingo::default(), &[]).0, search, minute(now) + Duration::from_secs(1), patient));
    }

    #[test]
    fn no_two_accepted_zpro_bookings_overlap(wishes in vec((480..660i64, 1..60i64), 2..12)) {
        let (tools, zpro) = tools(Zpro::default(), &[("ZPRO_OPENING_HOURS", "seg 08:00-12:00")]);
        let results = on_virtual_clock(async {
            let bookings = wishes.iter().enumerate().map(|(number, (start, length))| {
                let patient = json!({"name": format!("Paciente {number}")});
                let arguments = json!({"startAt": minute(*start), "endAt": minute(start + length), "patient": patient});
                call(tools.clone(), "agendar", arguments, minute(0))
            });
            JoinSet::from_iter(bookings).join_all().await
        });
        let zpro = zpro.0.lock().unwrap();
        let refused = results.iter().filter(|result| result["error"]["code"] == "SLOT_TAKEN").count();
        prop_assert!(refused < wishes.len());
        prop_assert_eq!(zpro.standing().count() + refused, wishes.len());
        prop_assert_eq!(overlapping_pairs(&zpro, 30, 0), 0);
    }
}
