//! The clinic's profile: its file, its rules, and Z-PRO's professionals and services.

mod cap;
mod check;
mod closed_days;
mod doctor;
mod examples;
mod moves;
mod other_phones;
mod professionals;
mod searching;
mod second_booking;
mod services;
mod serving;
mod stored;
mod times;
mod two_processes;
mod typed;

use crate::people::cast::*;

const ALLOW: &str = "second_booking = \"allow\"";
const IARA: &str = "Dra. Iara Bastos";
const TEO: &str = "Dr. Téo Rangel";

/// It goes on from `[agenda]`. Only Iara has a user, and only she does root canals.
const PRACTICE: &str = r#"
hours = "seg-sex 08:00-12:00,13:00-18:00"

[[professional]]
name = "Dra. Iara Bastos"
aliases = ["Dra Iara", "IB"]
user_id = 21

[[professional]]
name = "Dr. Téo Rangel"
hours = "seg,qua 08:00-12:00; sab 08:15-10:15"
services = ["Avaliação", "limpeza"]

[[service]]
name = "Avaliação"
minutes = 30

[[service]]
name = "Limpeza"
minutes = 60
price = "R$ 195,00"
instructions = "Venha sem batom."

[[service]]
name = "Tratamento de canal"
minutes = 90
price = 1250.5
"#;

/// A clinic with self-service and these lines under `[rules]`.
async fn ruled<C: Staff>(rules: &str, settings: Settings<'_>) -> Rig<C> {
    Rig::with_profile(&format!("[rules]\n{rules}\n{}", C::NO_HOLIDAYS), &[&[SELF_SERVICE], settings].concat()).await
}

/// A Z-PRO clinic whose rules stand in no test's way, and whose profile goes on with `more` under `[agenda]`.
async fn zpro_with(more: &str) -> Rig<Zpro> {
    let profile = format!("[rules]\n{ALLOW}\nper_sender = 99\n{}{more}", Zpro::NO_HOLIDAYS);
    Rig::with_profile(&profile, &[SELF_SERVICE]).await
}

fn visit(patient: &agenda_simulators::klingo::Patient, time: &str, service: &str, professional: Option<&str>) -> Value {
    with(booking(patient, 0, time), json!({"service": service, "professional": professional}))
}

/// `consultar_horarios` for cardiology, or for anything, on day 0.
async fn search<C: Staff>(rig: &Rig<C>, filters: Value) -> Answer {
    let usual = json!({"specialty": "cardiologia", "startDate": day(0), "endDate": day(0), "limit": 100});
    rig.call("consultar_horarios", with(usual, filters)).await
}

/// The time of day at which each slot begins.
#[track_caller]
fn times(slots: &Value) -> Vec<&str> {
    each(slots, "startAt").into_iter().map(|start| &start[11..16]).collect()
}

/// `OK` for each success and the code of each failure, in the order of the alphabet.
fn codes(answers: Vec<Answer>) -> Vec<String> {
    let mut codes =
        Vec::from_iter(answers.iter().map(|answer| answer.0["error"]["code"].as_str().unwrap_or("OK").to_owned()));
    codes.sort();
    codes
}

async fn check(profile: impl AsRef<[u8]>, settings: Settings<'_>) -> (i32, String) {
    outcome(agenda(&["profile", "check", Profile::new(profile).path()]).envs(settings.iter().copied())).await
}
