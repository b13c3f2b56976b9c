//! Hoje e amanhã: the day's list, as the reminders read it.

use agenda_domain::{Call, reminders::DayLister, values::Zone};
use jiff::{
    ToSpan,
    civil::{Date, Time},
};
use serde_json::{Value, json};

use super::{
    render::{Page, View},
    words,
};
use crate::Staff;

impl Staff {
    pub(super) async fn days_page(&self, days: &dyn DayLister, call: &Call) -> Page {
        let zone = &self.settings.zone;
        let today = zone.date(call.now());
        let read = async |name, date| day(name, date, &days.list_day(date, None).await, zone);
        let days: [Value; 2] = tokio::join!(read("Hoje", today), read("Amanhã", today + 1.day())).into();
        Page::new(View::Days, "Hoje e amanhã", json!({"days": days, "read_at": words::clock(call.now(), zone)}))
    }
}

/// `list` is the result object of `GET /reminders`.
fn day(name: &str, date: Date, list: &Value, zone: &Zone) -> Value {
    let entries = |field: &str| list[field].as_array().into_iter().flatten();
    let lines = |confirmed: bool| {
        Vec::from_iter(entries("reminders").filter(|entry| entry["confirmed"] == confirmed).map(|it| line(it, zone)))
    };
    let groups = [
        ("warn", "Precisam remarcar", Vec::from_iter(entries("clashes").map(|entry| line(entry, zone)))),
        ("plain", "Ainda não confirmaram", lines(false)),
        ("calm", "Confirmaram", lines(true)),
    ];
    let groups = groups.into_iter().filter(|(.., lines)| !lines.is_empty());
    let groups =
        groups.map(|(tone, title, lines)| json!({"tone": tone, "title": title, "count": lines.len(), "lines": lines}));
    let spoken = zone.spoken(zone.instant(date, Time::constant(12, 0, 0, 0)));
    json!({
        "name": name,
        "date": spoken.split(" às ").next(),
        "has_failed": list["success"] != true,
        "code": list["error"]["code"],
        "groups": Vec::from_iter(groups),
        "without_phone": list["withoutPhone"],
    })
}

fn line(entry: &Value, zone: &Zone) -> Value {
    let clash = entry["reason"].as_str().map(|reason| match reason {
        "closed" => "a clínica estará fechada",
        "away" => "o profissional estará ausente",
        _ => "a agenda está bloqueada",
    });
    json!({
        "time": entry["startAt"].as_str().and_then(|start| Some(words::clock(start.parse().ok()?, zone))),
        "name": entry["patientFirstName"],
        "professional": entry["professional"],
        "phone": entry["phone"].as_str().map(words::phone),
        "clash": clash,
    })
}
