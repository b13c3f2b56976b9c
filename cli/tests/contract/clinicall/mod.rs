//! ClinicAll, whose adapter fails closed.

mod booking;
mod catalogue;
mod connections;
mod doctor;
mod identification;
mod lost_replies;
#[cfg(target_os = "linux")]
mod memory;
mod rules;
mod session;
mod slots;

use agenda_simulators::{
    Clinicall, Simulator,
    clinicall::{
        CONSULTATION, Envelope, INSURER, JOSE, MARINA, OTAVIO, OTHER_MARINA, PASSWORD, PATIENTS, Patient, RENATA,
        SELF_PAY, SESSION_PREFIX, TIAGO, row_id,
    },
};

use crate::{klingo::support::*, support::*};

pub(crate) async fn clinicall(settings: Settings<'_>) -> Rig<Clinicall> {
    let provider = Simulator::start(Clinicall::default()).await.unwrap();
    let server = Server::start::<Clinicall>(provider.url(), settings).unwrap();
    let listed = server.rpc("tools/list", json!({})).await;
    let named = |tool: &Value| (tool["name"].as_str().unwrap().to_owned(), tool.clone());
    Rig { tools: listed["result"]["tools"].as_array().unwrap().iter().map(named).collect(), server, provider }
}

/// A row of the agenda, as a search offered it.
#[derive(Clone)]
struct Offered {
    id: u64,
    slot_id: Value,
}

/// Cardiologist 701 works at 08:00, 08:30, 11:30 and 15:00, and 702 at 08:00, 10:00 and 18:00.
async fn offered_by(rig: &Rig<Clinicall>, doctor_id: u64, offset: i32, time: &str) -> Offered {
    let name = if doctor_id == 701 { "Branca" } else { "Júlio" };
    let asked = json!({"professional": name, "startDate": day(offset), "endDate": day(offset), "startTime": time});
    let slot = &search(rig, asked).await.success()["slots"][0];
    assert_eq!(slot["startAt"], at(offset, time));
    Offered { id: id_at(doctor_id, offset, time), slot_id: slot["slotId"].clone() }
}

async fn offered(rig: &Rig<Clinicall>, offset: i32) -> Offered {
    offered_by(rig, 701, offset, "08:30").await
}

fn id_at(doctor_id: u64, offset: i32, time: &str) -> u64 {
    row_id(day(offset), doctor_id, time.parse().unwrap())
}

/// Cardiology on day 0, unless `changes` say otherwise.
async fn search(rig: &Rig<Clinicall>, changes: Value) -> Answer {
    let usual = json!({"specialty": "cardiologia", "startDate": day(0), "endDate": day(0)});
    rig.call("consultar_horarios", with(usual, changes)).await
}

fn booking_of(patient: &Patient, row: &Offered) -> Value {
    json!({"slotId": row.slot_id, "patientName": patient.name, "patientPhone": patient.phone})
}

async fn book(rig: &Rig<Clinicall>, patient: &Patient, row: &Offered) -> Answer {
    rig.call("agendar", booking_of(patient, row)).await
}

fn patient_in(rig: &Rig<Clinicall>, row: &Offered) -> Option<u64> {
    rig.provider.clinic().row(row.id).unwrap().patient_id
}

fn patient(id: u64, name: &str, phone: &str) -> Patient {
    Patient { id, name: name.to_owned().into(), phone: phone.to_owned().into(), cpf: "".into(), birth_date: None }
}

/// A free row, as ClinicAll lists it, with `changes`.
fn listed_row(changes: Value) -> Value {
    let free = json!({
        "id": 5, "date": day(0), "hour": "08:00", "scheduleStatus": "A", "patient": null,
        "performer": {"id": 701, "name": "BRANCA INVENTADA LEAL"},
    });
    with(free, changes)
}

#[track_caller]
fn assert_tells_of_nobody(text: &str) {
    assert_holds_none(text, &[PASSWORD, SESSION_PREFIX]);
    for patient in PATIENTS.iter().filter(|patient| !patient.cpf.is_empty()) {
        let (surname, born) = (patient.name.rsplit(' ').next().unwrap(), patient.birth_date.unwrap().to_string());
        assert_holds_none(text, &[surname, &patient.cpf, &patient.phone[2..], &born, &format!("\"{}\"", patient.id)]);
    }
}
