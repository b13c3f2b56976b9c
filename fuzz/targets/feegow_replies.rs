//! Whatever Feegow answers, only a time that it listed is offered or booked, and only for a chart that it showed on the
//! sender's phone. A row is listed or changed only if it showed that row as such a chart's.
//!
//! The word is a tool, or `day` for the day's list. A tool is called twice.
#![no_main]

use agenda_domain::values::{Phone, parse_time_of_day};
use agenda_fuzz::{CPF, Clinic, Exchange, PHONE, Settings, items, split, text, was_told};
use serde_json::{Value, json};

const SETTINGS: Settings = &[
    ("PROVIDER", "feegow"),
    ("FEEGOW_BASE_URL", "http://127.0.0.1"),
    ("FEEGOW_NEW_PATIENTS", "on"),
    ("SELF_SERVICE", "on"),
    ("REMINDERS", "on"),
];
const TOOLS: [&str; 8] = [
    "agendar",
    "consultar_horarios",
    "consultar_catalogo",
    "consultar_agendamentos",
    "cancelar",
    "remarcar",
    "confirmar",
    "cadastrar",
];

fn number(field: &Value) -> Option<u64> {
    text(field).parse().ok()
}

/// `time` is as `08:30`.
fn was_listed(exchanges: &[Exchange], time: &str) -> bool {
    let is_that_time = |listed: jiff::civil::Time| listed.to_string().starts_with(time);
    was_told(exchanges, |part| part.as_str().and_then(parse_time_of_day).is_some_and(is_that_time))
}

fn is_senders_chart(exchanges: &[Exchange], id: &Value) -> bool {
    let is_on_the_phone = |part: &Value| Phone::parse_stored(&text(&part["celular"])) == Phone::parse(PHONE).ok();
    was_told(exchanges, |part| number(&part["patient_id"]) == number(id) && is_on_the_phone(part))
}

fn is_senders_row(exchanges: &[Exchange], id: &Value) -> bool {
    was_told(exchanges, |part| {
        number(&part["agendamento_id"]) == number(id) && is_senders_chart(exchanges, &part["paciente_id"])
    })
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((words, replies)) = split(input) else { return };
    let clinic = Clinic::replying(replies, SETTINGS, None);
    if words == ["day"] {
        let (result, exchanges) = clinic.list_day();
        assert!(exchanges.iter().all(|exchange| !exchange.is_write), "the day's list wrote: {result}");
        return;
    }
    let Some(tool) = TOOLS.into_iter().find(|tool| words == [*tool]) else { return };
    let arguments = json!({
        "slotId": "2099-03-02|901|96|15|08:30:00|30", "specialtyId": "5005", "appointmentId": "55", "kind": "convenios",
        "specialty": "cardio", "endDate": "2099-03-02", "limit": 3, "patientName": "Iara Fuzz",
        "patientBirthDate": "1990-05-17", "patientSex": "F", "patientDocument": (tool == "cadastrar").then_some(CPF),
    });
    let mut all = Vec::new();
    for _ in 0..2 {
        let (result, exchanges) = clinic.call(tool, arguments.clone());
        if let Some(sent) = exchanges.iter().position(|exchange| exchange.is_write) {
            let (before, body) = (&exchanges[..sent], &exchanges[sent].body);
            assert!(body["horario"].is_null() || was_listed(before, "08:30"), "sent for a time that was not listed");
            match tool {
                "agendar" => assert!(is_senders_chart(before, &body["paciente_id"]), "booked in another's chart"),
                "cadastrar" => {}
                _ => assert!(is_senders_row(before, &json!(55)), "changed another's row"),
            }
        }
        for slot in items(&result["slots"]) {
            assert!(was_listed(&exchanges, &text(&slot["startAt"])[11..16]), "a time that was not listed: {result}");
        }
        for appointment in ["appointments", "underway", "cancelled"].into_iter().flat_map(|list| items(&result[list])) {
            assert!(is_senders_row(&exchanges, &appointment["id"]), "another's row is listed: {result}");
        }
        all.extend(exchanges);
        if result["appointment"]["id"].is_string() {
            let id = number(&result["appointment"]["id"]);
            assert!(was_told(&all, |part| number(&part["agendamento_id"]) == id), "no reply showed it: {result}");
        }
    }
});
