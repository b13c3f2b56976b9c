//! What is particular to Google Calendar. What it shares with every calendar is in `calendars`.

mod access;
mod discovery;
mod doctor;
mod reading;
mod writing;

use agenda_simulators::{
    Google,
    google::{CALENDAR_ID, Event, Role},
};

use crate::{calendars::*, support::*};

const TEOS_CALENDAR: &str = "teo@clinica.example";

/// Téo has a calendar of his own.
async fn with_two_calendars() -> Rig<Google> {
    let teo = &format!("calendar = \"{TEOS_CALENDAR}\"");
    let rig = clinic_with::<Google>(Lines { teo, ..Lines::default() }, &[]).await;
    rig.provider.clinic().share(TEOS_CALENDAR, Role::Writer);
    rig
}

fn event(from: &str, to: &str) -> Event {
    Event::between(instant(0, from), instant(0, to))
}

fn newest(rig: &Rig<Google>) -> Event {
    rig.provider.clinic().events().last().unwrap().clone()
}

async fn first_free(rig: &Rig<Google>, professional: &str) -> Option<String> {
    let found = search(rig, json!({"professional": professional})).await.success();
    times(&found["slots"]).first().map(|time| (*time).to_owned())
}
