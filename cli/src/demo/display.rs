//! A result in a few words.

use serde_json::Value;

pub(super) fn print_step(title: &str, call: &str, result: &Value) {
    let lead = format!("  {title:<26} {call:<23}");
    println!("{lead} {}", summary(result).join(&format!("\n{:1$} ", "", lead.chars().count())));
}

pub(super) fn print_note(note: &str) {
    println!("  {note}");
}

fn summary(result: &Value) -> Vec<String> {
    if let Some(error) = result.get("error") {
        let held = items(&error["appointments"]).iter().map(|held| format!(" because of #{}", text(held, "id")));
        let doubt = if error["outcome"] == "unknown" { ", outcome unknown" } else { "" };
        return vec![format!("{}{doubt}{}", text(error, "code"), String::from_iter(held))];
    }
    if result["duplicate"] == true {
        return vec![format!("#{} is there already, and is not written twice", text(&result["appointment"], "id"))];
    }
    let listed = ["items", "slots", "appointments", "reminders"].into_iter().flat_map(|list| items(&result[list]));
    let mut lines = Vec::from_iter(listed.chain(result.get("appointment")).map(describe));
    for list in ["underway", "cancelled", "unsettled", "clashes"] {
        lines.extend(items(&result[list]).iter().map(|entry| format!("{list}: {}", describe(entry))));
    }
    if lines.is_empty() { vec!["done".to_owned()] } else { lines }
}

/// An item of a catalogue, a slot, an appointment, a reminder or an item of the inbox, on one line.
fn describe(entry: &Value) -> String {
    let field = |name: &str| entry[name].as_str().map(str::to_owned);
    let words = [
        field("name").or(field("kind")),
        field("text").or(field("patientName")),
        entry["minutes"].as_u64().map(|minutes| format!("{minutes} min")),
        field("price"),
        // Without its weekday, so that the line fits a terminal.
        field("when").and_then(|when| Some(when.split_once(", ")?.1.to_owned())),
        // Google's ids, and the inbox's, are too long to tell a reader anything.
        field("id").filter(|id| id.len() < 20).map(|id| format!("#{id}")),
        field("phone").or(field("professional")),
    ];
    Vec::from_iter(words.into_iter().flatten()).join("  ")
}

pub(super) fn text<'a>(object: &'a Value, field: &str) -> &'a str {
    object[field].as_str().unwrap_or_default()
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
