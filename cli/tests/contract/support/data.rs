//! Invented people, and dates that never go stale.

use std::sync::LazyLock;

use agenda_domain::practice::ClosedDays;
use agenda_simulators::{klingo, time_zone};
use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Weekday},
};

use super::{Appointment, MCP_TOKEN};

/// The Z-PRO patient.
pub(crate) const NAME: &str = "Heloísa de Araújo Vasques";
pub(crate) const PHONE: &str = "5531975310246";
pub(crate) const STRANGER: &str = "Gaspar Pimentel";
pub(crate) const STRANGERS_PHONE: &str = "5548991357924";
/// Put in scripted replies, to see whether a provider's body gets out.
pub(crate) const UPSTREAM_TEXT: &str = "texto-do-fornecedor";

pub(crate) fn today() -> Date {
    time_zone().to_datetime(Timestamp::now()).date()
}

/// A time zone in which it is now between noon and one, so that night and midnight are far.
pub(crate) fn zone_at_noon() -> String {
    format!("Etc/GMT{:+}", Timestamp::now().as_second() / 3_600 % 24 - 12)
}

/// Day 0 is a Monday at least a week from now, which begins a fortnight with no holiday.
pub(crate) fn day(offset: i32) -> Date {
    static MONDAY: LazyLock<Date> = LazyLock::new(|| {
        let mut mondays = today().nth_weekday(2, Weekday::Monday).unwrap().series(1.week());
        mondays.find(|monday| !monday.series(1.day()).take(14).any(is_national_holiday)).unwrap()
    });
    *MONDAY + offset.days()
}

pub(crate) fn is_national_holiday(date: Date) -> bool {
    ClosedDays::default().with_national_holidays().contains(date)
}

pub(crate) fn brazilian(date: Date) -> String {
    date.strftime("%d/%m/%Y").to_string()
}

/// A time at the clinic, as results give it.
pub(crate) fn at(offset: i32, time: &str) -> String {
    format!("{}T{time}:00-03:00", day(offset))
}

pub(crate) fn instant(offset: i32, time: &str) -> Timestamp {
    at(offset, time).parse().unwrap()
}

/// The same time as Z-PRO is sent it.
pub(crate) fn utc(offset: i32, time: &str) -> String {
    format!("{:.3}", instant(offset, time))
}

/// A row with no end and no patient, as staff would add it to Z-PRO.
pub(crate) fn row(offset: i32, time: &str) -> Appointment {
    Appointment::at(instant(offset, time))
}

/// A slot of cardiologist 311, who works at 08:00, 08:30, 11:30 and 15:00.
pub(crate) fn slot(offset: i32, time: &str) -> klingo::Slot {
    klingo::Slot { date: day(offset), doctor_id: 311, time: time.parse().unwrap() }
}

#[track_caller]
pub(crate) fn assert_discreet(text: &str) {
    let tokens = [MCP_TOKEN, agenda_simulators::zpro::TOKEN, klingo::TOKEN, klingo::SESSION_PREFIX, UPSTREAM_TEXT];
    let zpro = ["heloísa", "heloisa", "vasques", "gaspar", "pimentel", &PHONE[5..], "7531-0246", &STRANGERS_PHONE[5..]];
    let mut private: Vec<String> = tokens.into_iter().chain(zpro).map(str::to_lowercase).collect();
    for patient in klingo::PATIENTS {
        private.extend(patient.name.split(' ').step_by(2).map(|name| format!("{} ", name.to_lowercase())));
        private.extend([patient.name.to_lowercase(), patient.phone[3..].into(), patient.cpf.into()]);
        private.extend([patient.birth_date.to_string(), brazilian(patient.birth_date)]);
    }
    // Punctuation becomes a space, so that a name is found as a word and not inside one.
    let words = text.to_lowercase().replace(['"', '\\', '.', ','], " ");
    private.retain(|secret| words.contains(secret));
    assert!(private.is_empty(), "{private:?} leaked in:\n{text}");
}
