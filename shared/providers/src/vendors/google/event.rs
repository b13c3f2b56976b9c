//! An event as Google shows it, and its id as the agent is given it.

use agenda_domain::values::Zone;
use jiff::{
    Timestamp,
    civil::{Date, Time},
};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{api::Google, description};
use crate::{
    calendar::{Origin, PLAUSIBLE_SECONDS, Row, Status},
    http::wire::{Lenient, List, NumberOrText},
};

pub(super) const CONFIRMED: &str = "[Confirmado]";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Event {
    pub id: NumberOrText,
    etag: NumberOrText,
    status: NumberOrText,
    summary: NumberOrText,
    description: NumberOrText,
    start: Lenient<When>,
    end: Lenient<When>,
    transparency: NumberOrText,
    event_type: NumberOrText,
    /// Only a whole series has it.
    recurrence: Option<serde::de::IgnoredAny>,
    organizer: Lenient<Person>,
    attendees: Lenient<Option<List<Person>>>,
    extended_properties: Lenient<Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct When {
    date_time: Option<Timestamp>,
    date: Option<Date>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Person {
    /// Whether it is the calendar that was asked.
    #[serde(rename = "self")]
    is_this_calendar: bool,
    response_status: NumberOrText,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Properties {
    private: Private,
}

/// These keys belong to the stored format.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Private {
    agenda_stamp: NumberOrText,
    /// The id that the event was given when we made it, and keeps if staff move it to another calendar.
    agenda_id: NumberOrText,
    agenda_confirmed_start: Lenient<Option<Timestamp>>,
}

impl When {
    fn instant(&self, zone: &Zone) -> Option<Timestamp> {
        let instant = self.date_time.or_else(|| Some(zone.instant(self.date?, Time::midnight())));
        instant.filter(|instant| PLAUSIBLE_SECONDS.contains(&instant.as_second()))
    }
}

impl Event {
    fn is_cancelled(&self) -> bool {
        self.status.get() == Some("cancelled")
    }

    /// Whether it is no entry in the agenda. A deleted event may have kept nothing but its id.
    pub(super) fn is_left_out(&self, zone: &Zone) -> bool {
        let has_declined =
            |person: &Person| person.is_this_calendar && person.response_status.get() == Some("declined");
        matches!(self.event_type.get(), Some("birthday" | "workingLocation"))
            || self.attendees.0.iter().flat_map(|people| &people.0).any(has_declined)
            || self.is_cancelled() && self.start.0.instant(zone).is_none()
    }

    pub(super) fn is_a_series(&self) -> bool {
        self.recurrence.is_some()
    }

    /// Whether this is the event itself, and not an invitation's copy.
    pub(super) fn is_the_original(&self) -> bool {
        self.organizer.0.is_this_calendar
    }
}

/// A calendar's id is often somebody's address, so an id holds only a digest of it.
pub(super) fn row_id(calendar: &str, event: &str) -> String {
    format!("{}-{event}", hex::encode(&Sha256::digest(calendar)[..4]))
}

impl<'a> Google<'a> {
    /// The calendar in which to look first and the event of an id, if it is of one of this clinic's calendars.
    pub(super) fn place_of<'i>(&self, id: &'i str) -> Option<(&'a str, &'i str)> {
        let is_an_id = |event: &&str| {
            !event.is_empty() && event.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
        };
        let event = id.split_once('-').map(|(_, event)| event).filter(is_an_id)?;
        self.calendars().into_iter().find(|calendar| row_id(calendar, event) == id).map(|calendar| (calendar, event))
    }

    /// `None` for a shape that we do not know.
    pub(super) fn row_of(&self, event: &Event, calendar: &str) -> Option<Row> {
        let (zone, private) = (self.scope.zone, &event.extended_properties.0.private);
        let event_id = event.id.get()?;
        // A copy that staff made has our properties too, and another event's id.
        let first_id = private.agenda_id.owned().filter(|id| self.place_of(id).is_some_and(|(_, of)| of == event_id));
        let mut row = Row::new(first_id.unwrap_or_else(|| row_id(calendar, event_id)), event.start.0.instant(zone)?);
        row.version = event.etag.owned();
        row.end = event.end.0.instant(zone).filter(|end| *end > row.start);
        row.is_all_day = event.start.0.date_time.is_none();
        row.is_marked_free = event.transparency.get() == Some("transparent");
        row.calendar = (!self.practice.with_calendar(calendar).is_empty()).then(|| calendar.to_owned());
        row.origin = Origin::of(private.agenda_stamp.get().unwrap_or_default());

        let summary = event.summary.get().unwrap_or_default();
        let prefix = summary.get(..CONFIRMED.len()).filter(|prefix| prefix.eq_ignore_ascii_case(CONFIRMED));
        row.title = summary[prefix.map_or(0, str::len)..].trim_start().to_owned();
        let is_confirmed = prefix.is_some() && private.agenda_confirmed_start.0.is_none_or(|start| start == row.start);
        let status = if is_confirmed { Status::Confirmed } else { Status::Pending };
        row.status = if event.is_cancelled() { Status::Cancelled } else { status }.word().to_owned();

        let description::Described { name, phone } = description::read(event.description.get().unwrap_or_default());
        (row.name, row.phone) = (name, phone);
        Some(row)
    }
}
