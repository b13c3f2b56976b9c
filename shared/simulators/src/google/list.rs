//! Google's list of events: filters, order and pages.

use std::collections::BTreeMap;

use http::StatusCode;
use jiff::Timestamp;
use serde_json::json;

use super::{
    agenda::{Google, Role},
    event::Event,
    refusal::{EMPTY_RANGE, INVALID, Refusal},
};
use crate::{
    calendar::time_zone,
    wire::{self, Reply},
};

const DEFAULT_PAGE: usize = 250;
const LARGEST_PAGE: usize = 2_500;

/// An event's place in a list's order.
type Place = (i64, u64);

/// What a `pageToken` says.
struct Cursor {
    from: Place,
    follows_an_empty_page: bool,
}

impl Cursor {
    const FIRST: Self = Self { from: (i64::MIN, 0), follows_an_empty_page: false };

    fn parse(token: &str) -> Option<Self> {
        let (second, rest) = token.split_once('_')?;
        let (number, follows) = rest.split_once('_')?;
        Some(Self { from: (second.parse().ok()?, number.parse().ok()?), follows_an_empty_page: follows.parse().ok()? })
    }

    fn token(&self) -> String {
        format!("{}_{}_{}", self.from.0, self.from.1, self.follows_an_empty_page)
    }
}

impl Google {
    pub(super) fn list(
        &self,
        calendar: &str,
        role: Role,
        query: &BTreeMap<String, String>,
        now: Timestamp,
    ) -> Result<Reply, Refusal> {
        let cursor = query.get("pageToken").map_or(Some(Cursor::FIRST), |token| Cursor::parse(token)).ok_or(INVALID)?;
        let asked = query.get("maxResults").map_or(Some(DEFAULT_PAGE), |size| size.parse().ok());
        let size = asked.filter(|size| *size > 0).ok_or(INVALID)?.min(LARGEST_PAGE).min(self.page_cap.max(1));
        let is_by_start = query.get("orderBy").is_some_and(|order| order == "startTime");
        if is_by_start && !is_on(query, "singleEvents") {
            return Err(INVALID);
        }
        // No order is promised unless one is asked for.
        let place = |event: &Event| match is_by_start {
            true => (event.start.instant().as_second(), event.number),
            false => (0, u64::MAX - event.number),
        };
        let mut events = self.matching(calendar, query, now)?;
        events.retain(|event| place(event) >= cursor.from);
        events.sort_by_cached_key(|event| place(event));
        let (page, next) = if self.empty_pages && !cursor.follows_an_empty_page {
            (&events[..0], Some(Cursor { follows_an_empty_page: true, ..cursor }))
        } else {
            let next = events.get(size).map(|event| Cursor { from: place(event), follows_an_empty_page: false });
            (&events[..size.min(events.len())], next)
        };
        let mut list = json!({
            "kind": "calendar#events",
            "summary": calendar,
            "timeZone": time_zone().iana_name(),
            "accessRole": role,
            "items": Vec::from_iter(page.iter().map(|event| self.shown(event, role))),
        });
        if let Some(next) = next {
            list["nextPageToken"] = next.token().into();
        }
        Ok(wire::json(StatusCode::OK, &list))
    }

    fn matching(
        &self,
        calendar: &str,
        query: &BTreeMap<String, String>,
        now: Timestamp,
    ) -> Result<Vec<&Event>, Refusal> {
        let bound = |name, open| query.get(name).map_or(Ok(open), |text| text.parse().map_err(|_| INVALID));
        let (after, before) = (bound("timeMin", Timestamp::MIN)?, bound("timeMax", Timestamp::MAX)?);
        if before <= after {
            return Err(EMPTY_RANGE);
        }
        let (expands, shows_deleted) = (is_on(query, "singleEvents"), is_on(query, "showDeleted"));
        let property =
            query.get("privateExtendedProperty").map(|pair| pair.split_once('=').ok_or(INVALID)).transpose()?;
        let words = query.get("q").map(|words| words.to_lowercase());
        let lags = |since: Timestamp| now.duration_since(since).as_millis() < self.list_lag_ms.into();
        let passes = |event: &&Event| {
            event.calendar == calendar
                && after < event.end.instant()
                && event.start.instant() < before
                && if expands { event.recurrence.is_none() } else { event.series.is_none() }
                && (shows_deleted || !event.is_cancelled())
                && !event.inserted_at.is_some_and(lags)
                && property.is_none_or(|(key, value)| event.properties.get(key).is_some_and(|its| its == value))
                && words.as_ref().is_none_or(|words| mentions(event, words))
        };
        Ok(self.events.iter().map(|event| self.as_listed(event, now)).filter(passes).collect())
    }

    fn as_listed<'a>(&'a self, event: &'a Event, now: Timestamp) -> &'a Event {
        let is_unseen = |(changed_at, before): &&(Timestamp, Event)| {
            before.number == event.number && now.duration_since(*changed_at).as_millis() < self.change_lag_ms.into()
        };
        self.before_changes.iter().find(is_unseen).map_or(event, |(_, before)| before)
    }
}

fn is_on(query: &BTreeMap<String, String>, flag: &str) -> bool {
    query.get(flag).is_some_and(|value| value == "true")
}

/// Each must be a whole word of the summary or the description, with its accents.
fn mentions(event: &Event, words: &str) -> bool {
    let texts = Vec::from_iter(event.summary.iter().chain(&event.description).map(|text| text.to_lowercase()));
    let has = |word| {
        texts.iter().flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric())).any(|its| its == word)
    };
    words.split_whitespace().all(has)
}
