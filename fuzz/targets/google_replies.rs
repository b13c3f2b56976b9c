//! Whatever Google answers, a time is offered or booked only after a list was read, and an event is listed or changed
//! only if a reply showed the sender's number.
//!
//! The word is a tool, or `day` for the day's list. A tool is called twice. The first reply is to the grant.
#![no_main]

use std::sync::LazyLock;

use agenda_fuzz::{Clinic, Exchange, PHONE, items, split, was_told};
use serde_json::json;

const PROFILE: &str = "[agenda]\nhours = \"seg-sex 08:00-12:00\"";
const TOOLS: [&str; 6] = ["agendar", "consultar_horarios", "consultar_agendamentos", "cancelar", "remarcar", "confirmar"];
/// The event `ev55` of the calendar `fuzz`.
const ID: &str = "93850b70-ev55";
static KEY_FILE: LazyLock<String> = LazyLock::new(|| agenda_simulators::google::key_file("http://127.0.0.1"));

/// A description may write a digit as an entity, or put markup between two.
fn showed_the_phone(exchanges: &[Exchange]) -> bool {
    let may_hold_it = |text: &str| {
        String::from_iter(text.chars().filter(char::is_ascii_digit)).contains(&PHONE[5..]) || text.contains(['&', '<'])
    };
    was_told(exchanges, |part| part["description"].as_str().is_some_and(may_hold_it))
}

fn read_a_list(exchanges: &[Exchange]) -> bool {
    was_told(exchanges, |part| part["items"].is_array())
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((words, replies)) = split(input) else { return };
    let settings = [
        ("PROVIDER", "google"),
        ("GOOGLE_BASE_URL", "http://127.0.0.1"),
        ("GOOGLE_CALENDAR_ID", "fuzz"),
        ("GOOGLE_SERVICE_ACCOUNT", &*KEY_FILE),
        ("SELF_SERVICE", "on"),
        ("REMINDERS", "on"),
    ];
    let clinic = Clinic::replying(replies, &settings, Some(PROFILE));
    if words == ["day"] {
        let (result, exchanges) = clinic.list_day();
        assert!(exchanges.iter().all(|exchange| !exchange.is_write), "the day's list wrote: {result}");
        return;
    }
    let Some(tool) = TOOLS.into_iter().find(|tool| words == [*tool]) else { return };
    let arguments = match tool {
        "consultar_horarios" => json!({"date": "2099-03-02", "limit": 3}),
        _ => json!({"startAt": "2099-03-02T08:30", "appointmentId": ID, "patient": {"name": "Iara Fuzz"}}),
    };
    for _ in 0..2 {
        let (result, exchanges) = clinic.call(tool, arguments.clone());
        if let Some(sent) = exchanges.iter().position(|exchange| exchange.is_write) {
            assert!(tool == "agendar" || showed_the_phone(&exchanges[..sent]), "changed another's event");
            assert!(tool == "cancelar" || read_a_list(&exchanges[..sent]), "written with no list read");
        }
        assert!(items(&result["slots"]).is_empty() || read_a_list(&exchanges), "free with no list read: {result}");
        assert!(items(&result["appointments"]).is_empty() || tool == "agendar" || showed_the_phone(&exchanges), "{result}");
    }
});
