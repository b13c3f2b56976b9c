//! The checks that Google makes on an event that is sent to it.

use serde_json::Value;

use super::{
    event::{Event, Moment},
    refusal::{EMPTY_RANGE, INVALID, Refusal, forbidden},
};

const STATUSES: [&str; 3] = ["confirmed", "tentative", "cancelled"];
const LONGEST_PROPERTY_KEY: usize = 44;
const LONGEST_PROPERTY_VALUE: usize = 1_024;

pub(super) fn is_an_id(text: &str) -> bool {
    (5..=1_024).contains(&text.len()) && text.bytes().all(|letter| matches!(letter, b'0'..=b'9' | b'a'..=b'v'))
}

/// The event with `fields` applied. A null clears a text or a property, and unknown keys are dropped.
pub(super) fn changed(mut event: Event, fields: &Value) -> Result<Event, Refusal> {
    for (key, value) in fields.as_object().ok_or(INVALID)? {
        match key.as_str() {
            "summary" => event.summary = text(value)?,
            "description" => event.description = text(value)?,
            "status" => event.status = text(value)?.filter(|status| STATUSES.contains(&&**status)).ok_or(INVALID)?,
            "start" => event.start = moment(value).ok_or(INVALID)?,
            "end" => event.end = moment(value).ok_or(INVALID)?,
            "transparency" => event.transparent = value == "transparent",
            "visibility" => event.is_private = value == "private",
            "eventType" => event.event_type = text(value)?.ok_or(INVALID)?,
            "extendedProperties" => merge_properties(&mut event, &value["private"])?,
            "attendees" if value.as_array().is_some_and(|guests| !guests.is_empty()) => {
                return Err(forbidden("forbiddenForServiceAccounts"));
            }
            _ => {}
        }
    }
    match (event.start, event.end) {
        (Moment::At(_), Moment::Day(_)) | (Moment::Day(_), Moment::At(_)) => Err(INVALID),
        (start, end) if end.instant() < start.instant() => Err(EMPTY_RANGE),
        _ => Ok(event),
    }
}

fn text(value: &Value) -> Result<Option<String>, Refusal> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) => Ok(Some(text.clone())),
        _ => Err(INVALID),
    }
}

/// A time needs its offset.
fn moment(value: &Value) -> Option<Moment> {
    match (value["dateTime"].as_str(), value["date"].as_str()) {
        (Some(time), None) => time.parse().ok().map(Moment::At),
        (None, Some(day)) => day.parse().ok().map(Moment::Day),
        _ => None,
    }
}

/// What is too long is dropped or cut without a word.
fn merge_properties(event: &mut Event, properties: &Value) -> Result<(), Refusal> {
    for (key, value) in properties.as_object().into_iter().flatten() {
        match text(value)? {
            _ if key.chars().count() > LONGEST_PROPERTY_KEY => None,
            Some(value) => event.properties.insert(key.clone(), value.chars().take(LONGEST_PROPERTY_VALUE).collect()),
            None => event.properties.remove(key),
        };
    }
    Ok(())
}
