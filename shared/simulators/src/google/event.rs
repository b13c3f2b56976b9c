//! An event, and the resource that the API makes of it.

use std::collections::BTreeMap;

use jiff::{Timestamp, ToSpan, civil::Date};
use serde_json::{Value, json};

use super::agenda::CALENDAR_ID;
use crate::calendar::time_zone;

/// A start or an end. The end of an all-day event is the day after its last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    At(Timestamp),
    Day(Date),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub calendar: String,
    /// If it is empty, the event gets one when it is added.
    pub id: String,
    /// `confirmed`, `tentative` or `cancelled`. It is not the patient's answer.
    pub status: String,
    pub summary: Option<String>,
    pub description: Option<String>,
    pub start: Moment,
    pub end: Moment,
    pub transparent: bool,
    /// `default`, `outOfOffice`, `birthday`, `workingLocation` and so on.
    pub event_type: String,
    /// `extendedProperties.private`.
    pub properties: BTreeMap<String, String>,
    /// An invitation that this calendar turned down.
    pub declined: bool,
    /// Only a writer or an owner sees more than its times.
    pub is_private: bool,
    /// The id of the series that this is an instance of.
    pub series: Option<String>,
    /// Only on the event that stands for a series.
    pub recurrence: Option<String>,
    /// Counts up in the order in which events were added.
    pub number: u64,
    /// The etag's number, new at each change.
    pub version: u64,
    /// When an insert through the API made it.
    pub inserted_at: Option<Timestamp>,
}

impl Moment {
    pub fn instant(self) -> Timestamp {
        match self {
            Self::At(instant) => instant,
            Self::Day(day) => time_zone().to_timestamp(day.at(0, 0, 0, 0)).unwrap_or(Timestamp::MAX),
        }
    }

    pub(super) fn days_later(self, days: i32) -> Self {
        match self {
            Self::At(instant) => Self::At(instant + (24 * days).hours()),
            Self::Day(day) => Self::Day(day.saturating_add(days.days())),
        }
    }

    fn resource(self) -> Value {
        let zone = time_zone();
        match self {
            Self::At(instant) => {
                let time = instant.display_with_offset(zone.to_offset(instant)).to_string();
                json!({"dateTime": time, "timeZone": zone.iana_name()})
            }
            Self::Day(day) => json!({"date": day}),
        }
    }
}

impl Event {
    /// In the clinic's calendar, with no title.
    pub fn between(start: Timestamp, end: Timestamp) -> Self {
        Self {
            calendar: CALENDAR_ID.into(),
            id: String::new(),
            status: "confirmed".into(),
            summary: None,
            description: None,
            start: Moment::At(start),
            end: Moment::At(end),
            transparent: false,
            event_type: "default".into(),
            properties: BTreeMap::new(),
            declined: false,
            is_private: false,
            series: None,
            recurrence: None,
            number: 0,
            version: 0,
            inserted_at: None,
        }
    }

    /// Transparent, as Google's app makes them.
    pub fn all_day(first: Date, days: i32) -> Self {
        let start = Moment::Day(first);
        let timed = Self::between(Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH);
        Self { start, end: start.days_later(days), transparent: true, ..timed }
    }

    pub fn titled(self, summary: &str) -> Self {
        Self { summary: Some(summary.into()), ..self }
    }

    pub fn described(self, description: &str) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    pub fn on(self, calendar: &str) -> Self {
        Self { calendar: calendar.into(), ..self }
    }

    pub fn is_cancelled(&self) -> bool {
        self.status == "cancelled"
    }

    pub fn etag(&self) -> String {
        format!("\"{}\"", self.version)
    }

    /// Google leaves out what is empty or has its default.
    pub fn resource(&self) -> Value {
        let mut resource = json!({
            "kind": "calendar#event",
            "id": self.id,
            "etag": self.etag(),
            "status": self.status,
            "summary": self.summary,
            "description": self.description,
            "start": self.start.resource(),
            "end": self.end.resource(),
            "eventType": self.event_type,
            "transparency": self.transparent.then_some("transparent"),
            "visibility": self.is_private.then_some("private"),
            "recurringEventId": self.series,
            "recurrence": self.recurrence.as_ref().map(|rule| [rule]),
            "extendedProperties": (!self.properties.is_empty()).then(|| json!({"private": self.properties})),
            "attendees": self.declined.then(|| json!([{"email": self.calendar, "self": true, "responseStatus": "declined"}])),
        });
        if let Some(fields) = resource.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        resource
    }
}
