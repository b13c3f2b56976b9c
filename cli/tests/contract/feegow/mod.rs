//! Feegow, which keeps no rule for us. What it shares with the other chart systems is tested in `charts`.

mod agendar;
mod cadastrar;
mod day_list;
mod doctor;
mod searching;
mod self_service;

use agenda_simulators::{
    Feegow,
    feegow::{self, MARINA, MoveStyle, OTAVIO, RENATA, Row, TIAGO, VERA},
};
use jiff::civil::{Date, DateTime};

use crate::{
    charts::{FAMILYS_PHONE, HER_PHONE, free_slot},
    klingo::support::*,
    support::*,
};

/// Cardiologist 901 works at 08:00, 08:30, 11:30 and 15:00, and 902, for adults, at 08:00, 10:00 and 18:00.
async fn feegow(settings: Settings<'_>) -> Rig<Feegow> {
    Rig::start(&[&[SELF_SERVICE], settings].concat()).await
}

/// As a Feegow that ignores every filter, and answers in each of its less usual ways.
fn make_unruly(rig: &Rig<Feegow>) {
    let clinic = &mut *rig.provider.clinic();
    (clinic.ignores_slot_filters, clinic.ignores_row_filters, clinic.ignores_patient_filters) = (true, true, true);
    (clinic.empty_is_conflict, clinic.ids_as_text, clinic.refuses_in_200, clinic.page_cap) = (true, true, true, 2);
}

fn on(date: Date, time: &str) -> DateTime {
    date.to_datetime(time.parse().unwrap())
}

/// A row that staff make.
fn add(rig: &Rig<Feegow>, patient: &feegow::Patient, professional: u64, start: DateTime) -> u64 {
    rig.provider.clinic().add(patient.id, professional, start).unwrap()
}

fn row_of(rig: &Rig<Feegow>, appointment: &Value) -> Row {
    rig.provider.clinic().appointment(id_of(appointment)).unwrap().clone()
}

/// From [`MARINA`]'s phone.
async fn book(rig: &Rig<Feegow>, slot: &Value, changes: Value) -> Answer {
    rig.call_with(HER_PHONE, "agendar", with(slot.clone(), changes)).await
}

fn writes(rig: &Rig<Feegow>) -> u64 {
    ["book", "move", "cancel", "status", "confirm", "register"].iter().map(|route| rig.provider.count(route)).sum()
}

fn content(content: Value) -> Fault {
    Fault::reply(200, json!({"success": true, "content": content}))
}

fn conflict(text: &str) -> Fault {
    Fault::reply(409, json!({"success": false, "content": format!("{text} {UPSTREAM_TEXT}")}))
}

/// Replies to a read that hold no list in any shape that we know.
fn unknown_shapes() -> [Fault; 5] {
    [
        Fault::reply(200, UPSTREAM_TEXT),
        Fault::reply(200, json!({"content": []})),
        Fault::reply(200, json!({"success": false, "content": []})),
        content(json!({"itens": []})),
        content(json!([{"codigo": 1}])),
    ]
}
