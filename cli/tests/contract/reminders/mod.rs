//! The route of the day's list, and what each vendor's tests of that list and of `confirmar` share.

#[cfg(target_os = "linux")]
mod memory;
mod route;

use jiff::{Timestamp, ToSpan, civil::Date};
use reqwest::RequestBuilder;

use crate::support::*;

pub(crate) const REMINDERS: (&str, &str) = ("REMINDERS", "on");
pub(crate) const STAFF_TOKEN: (&str, &str) = ("STAFF_TOKEN", "token0da0recepcao0de0teste0fedcba9876543210");
pub(crate) const ON: [(&str, &str); 3] = [REMINDERS, STAFF_TOKEN, SELF_SERVICE];

pub(crate) fn on_with<'a>(more: Settings<'a>) -> Vec<(&'a str, &'a str)> {
    [&ON[..], more].concat()
}

pub(crate) fn soon(days: i32) -> Date {
    today() + days.days()
}

/// The day that most tests list. It stays within reach should midnight pass meanwhile.
pub(crate) fn listed_day() -> Date {
    static DAY: std::sync::LazyLock<Date> =
        std::sync::LazyLock::new(|| (3..).map(soon).find(|day| !is_national_holiday(*day)).unwrap());
    *DAY
}

pub(crate) fn on_listed_day(time: &str) -> String {
    format!("{}T{time}:00-03:00", listed_day())
}

pub(crate) fn row_at(time: &str) -> Appointment {
    Appointment::at(on_listed_day(time).parse().unwrap())
}

pub(crate) fn slot_at(time: &str) -> agenda_simulators::klingo::Slot {
    agenda_simulators::klingo::Slot { date: listed_day(), ..slot(0, time) }
}

pub(crate) fn get(server: &Server, query: &str) -> RequestBuilder {
    server.client.get(server.url.replace("/mcp", &format!("/reminders{query}")))
}

/// The status and the body of the staff's request. No answer may be cached, and no failure may hold a list.
pub(crate) async fn ask_for(server: &Server, query: &str) -> (u16, Value) {
    let response = get(server, query).bearer_auth(STAFF_TOKEN.1).send().await.unwrap();
    assert_eq!(response.headers()["cache-control"], "no-store");
    let (status, body) = (response.status().as_u16(), response.json::<Value>().await.unwrap());
    assert_eq!((body["success"] == true, body["reminders"].is_array()), (status == 200, status == 200), "{body}");
    if status != 200 {
        assert_discreet(&body.to_string());
    }
    (status, body)
}

pub(crate) async fn list(server: &Server) -> Value {
    let (status, body) = ask_for(server, &format!("?date={}", listed_day())).await;
    assert_eq!(status, 200, "{body}");
    body
}

pub(crate) async fn assert_list_fails(server: &Server, expected_status: u16, code: &str) {
    let (status, body) = ask_for(server, &format!("?date={}", listed_day())).await;
    assert_eq!(status, expected_status, "{body}");
    Answer(body).refused(code);
}
