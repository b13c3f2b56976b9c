//! What is particular to Klingo. What it shares with every chart system is in `charts`.

mod agendar;
mod agendar_again;
mod cadastrar;
mod charts;
mod confirmar;
mod consultar_catalogo;
mod consultar_horarios;
mod day_list;
mod doctor;
mod hold_flow;
mod identification;
mod kinds;
mod lost_registrations;
#[cfg(target_os = "linux")]
mod memory;
mod plans;
mod rate_limit;
mod registered_patients;
mod self_service;
pub(crate) mod support;

use agenda_simulators::klingo::{ACTIVE_PLAN, Account, NEWCOMER, Patient, SELF_PAY_PLAN, Slot};

use self::support::*;
use crate::support::*;

pub(crate) const NEW_PATIENTS: (&str, &str) = ("KLINGO_NEW_PATIENTS", "on");
/// The first pre-registration has the number of [`MARINA`]'s chart.
const FIRST_REGISTERED: Account = Account::PreRegistration(4101);

fn facts_of(patient: &Patient) -> Value {
    json!({
        "patientName": patient.name, "patientBirthDate": patient.birth_date, "patientSex": "F",
        "patientDocument": patient.cpf, "patientPhone": patient.phone,
    })
}

/// Registers [`NEWCOMER`], unless `changes` say otherwise.
async fn register(rig: &Rig<Klingo>, changes: Value) -> Answer {
    rig.call("cadastrar", with(facts_of(&NEWCOMER), changes)).await
}

/// Books [`NEWCOMER`] by her phone alone, unless `changes` say otherwise.
async fn book_newcomer(rig: &Rig<Klingo>, changes: Value) -> Answer {
    rig.book(with(json!({"patientPhone": NEWCOMER.phone}), changes)).await
}

async fn ask_as_newcomer(rig: &Rig<Klingo>, tool: &str, arguments: Value) -> Answer {
    rig.call_from(Some(&format!("55{}", NEWCOMER.phone)), tool, arguments).await
}

#[track_caller]
fn assert_registered(answer: Answer, duplicate: bool) {
    let result = answer.success();
    assert_eq!(result["duplicate"], duplicate, "{result}");
}

/// Whose the standing vouchers are, oldest first.
fn accounts(rig: &Rig<Klingo>) -> Vec<Account> {
    rig.provider.clinic().standing().map(|voucher| voucher.account).collect()
}

/// A CPF with true check digits, another for each number.
fn invented_cpf(number: u32) -> String {
    let mut digits = Vec::from_iter((520_830_100 + number).to_string().bytes().map(|byte| u32::from(byte - b'0')));
    for _ in 0..2 {
        let sum: u32 = digits.iter().rev().zip(2..).map(|(digit, weight)| digit * weight).sum();
        digits.push(sum * 10 % 11 % 10);
    }
    digits.iter().map(u32::to_string).collect()
}

/// Another new patient for each number, on [`NEWCOMER`]'s phone.
fn relative(number: u32) -> Value {
    let name = ["Alba", "Bento", "Cora", "Davi", "Elis", "Fábio", "Gil", "Hugo"][number as usize];
    json!({
        "patientName": format!("{name} Prates"), "patientBirthDate": format!("201{number}-06-15"),
        "patientDocument": invented_cpf(number),
    })
}
