//! The clinic's calendars, and what staff can do to them. Like the real ones, they take overlapping events.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    account::Access,
    event::{Event, Moment},
};

/// The clinic's own calendar.
pub const CALENDAR_ID: &str = "clinica-simulada@group.calendar.google.com";

/// How a calendar is shared with the service account.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    FreeBusyReader,
    Reader,
    WriterWithoutPrivateAccess,
    Writer,
    Owner,
}

#[derive(Clone, Debug)]
pub struct Google {
    /// By id. Any other calendar is not shared, and answers 404.
    pub calendars: BTreeMap<String, Role>,
    /// The most events in a page, whatever `maxResults` asks for.
    pub page_cap: usize,
    /// Whether an empty page comes before each of a list's pages.
    pub empty_pages: bool,
    /// How long a list misses an event that the API inserted. A GET by id has it at once.
    pub list_lag_ms: u32,
    /// How long a list shows an event as it was before the API changed or deleted it.
    pub change_lag_ms: u32,
    /// Whether a deleted event shows more than its id.
    pub deleted_keep_details: bool,
    pub token_seconds: u32,
    /// How far Google's clock is ahead of the one that signs grants.
    pub clock_skew_seconds: i32,
    /// Whether the account's project has the Calendar API turned on.
    pub api_enabled: bool,
    pub(super) events: Vec<Event>,
    /// When each change came, and the event until then. Kept only while changes lag.
    pub(super) before_changes: Vec<(Timestamp, Event)>,
    pub(super) tokens: BTreeMap<String, Access>,
    last_number: u64,
}

impl Default for Google {
    fn default() -> Self {
        Self {
            calendars: [(CALENDAR_ID.into(), Role::Writer)].into(),
            page_cap: 2_500,
            empty_pages: false,
            list_lag_ms: 0,
            change_lag_ms: 0,
            deleted_keep_details: false,
            token_seconds: 3_599,
            clock_skew_seconds: 0,
            api_enabled: true,
            events: Vec::new(),
            before_changes: Vec::new(),
            tokens: BTreeMap::new(),
            last_number: 3_000,
        }
    }
}

/// An action that returns a `bool` gives false when no event with that id stands.
impl Google {
    pub fn share(&mut self, calendar: &str, role: Role) {
        self.calendars.insert(calendar.into(), role);
    }

    /// Every event and instance, the deleted ones too, oldest first.
    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.iter().filter(|event| event.recurrence.is_none())
    }

    pub fn standing(&self) -> impl Iterator<Item = &Event> {
        self.events().filter(|event| !event.is_cancelled())
    }

    /// Of several copies, the newest that stands.
    pub fn event(&self, id: &str) -> Option<&Event> {
        self.events.iter().filter(|event| event.id == id).max_by_key(|event| (!event.is_cancelled(), event.number))
    }

    /// Returns the event's id. Adding an id to a second calendar makes a copy, as an invitation does.
    pub fn add(&mut self, event: Event) -> String {
        let number = self.next_number();
        let id = if event.id.is_empty() { format!("simulado{number}") } else { event.id.clone() };
        self.events.push(Event { id: id.clone(), number, version: number, ..event });
        id
    }

    /// A series that begins with `first`. Returns the ids of its instances.
    pub fn add_weekly(&mut self, first: Event, weeks: u16) -> Vec<String> {
        let series = self.add(Event { recurrence: Some(format!("RRULE:FREQ=WEEKLY;COUNT={weeks}")), ..first.clone() });
        Vec::from_iter((0..i32::from(weeks)).map(|week| {
            let [start, end] = [first.start, first.end].map(|moment| moment.days_later(7 * week));
            let id = match start {
                Moment::At(instant) => format!("{series}_{}", instant.strftime("%Y%m%dT%H%M%SZ")),
                Moment::Day(day) => format!("{series}_{}", day.strftime("%Y%m%d")),
            };
            self.add(Event { id, start, end, series: Some(series.clone()), ..first.clone() })
        }))
    }

    /// Changes every standing copy of the event, and its etag.
    pub fn edit(&mut self, id: &str, change: impl Fn(&mut Event)) -> bool {
        let version = self.next_number();
        let copies = Vec::from_iter(self.events.iter_mut().filter(|event| event.id == id && !event.is_cancelled()));
        let found = !copies.is_empty();
        for event in copies {
            change(event);
            event.version = version;
        }
        found
    }

    pub fn cancel(&mut self, id: &str) -> bool {
        self.edit(id, |event| event.status = "cancelled".into())
    }

    pub fn retitle(&mut self, id: &str, summary: &str) -> bool {
        self.edit(id, |event| event.summary = Some(summary.into()))
    }

    /// Saves this text as Google's editor does, which makes HTML of it.
    pub fn describe(&mut self, id: &str, text: &str) -> bool {
        self.edit(id, |event| event.description = Some(as_edited(&html_escape::encode_text(text))))
    }

    /// Types a line under what the description has, which turns all of it into HTML.
    pub fn add_note(&mut self, id: &str, note: &str) -> bool {
        self.edit(id, |event| {
            let before = event.description.take().unwrap_or_default();
            event.description = Some(as_edited(&format!("{before}\n{}", html_escape::encode_text(note))));
        })
    }

    /// Keeps the event's length.
    pub fn move_to(&mut self, id: &str, start: Timestamp) -> bool {
        self.edit(id, |event| {
            let length = event.end.instant().duration_since(event.start.instant());
            (event.start, event.end) = (Moment::At(start), Moment::At(start.checked_add(length).unwrap_or(start)));
        })
    }

    /// The event keeps its id, and the calendar that it left shows it as deleted.
    pub fn move_to_calendar(&mut self, id: &str, calendar: &str) -> bool {
        let Some(event) = self.event(id).filter(|event| !event.is_cancelled()).cloned() else { return false };
        self.cancel(id);
        self.events.retain(|left| left.id != id || left.calendar != calendar);
        self.add(event.on(calendar));
        true
    }

    /// Deletes it and empties the bin, after which its id answers 404.
    pub fn purge(&mut self, id: &str) -> bool {
        let before = self.events.len();
        self.events.retain(|event| event.id != id);
        self.events.len() < before
    }

    pub(super) fn next_number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

/// Line breaks become tags, and the space after a label one that does not break.
fn as_edited(html: &str) -> String {
    html.replace('\n', "<br>").replace(": ", ":&nbsp;")
}
