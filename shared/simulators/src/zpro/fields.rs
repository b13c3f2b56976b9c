//! The checks that Z-PRO makes on a record, and its refusals.

use http::StatusCode;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use serde_json::Value;

use super::appointment::Appointment;

const STATUSES: [&str; 5] = ["pending", "confirmed", "cancelled", "completed", "no_show"];

/// A status, and the code that goes under `error`.
pub(super) struct Refusal(pub(super) StatusCode, pub(super) &'static str);

pub(super) fn invalid(code: &'static str) -> Refusal {
    Refusal(StatusCode::BAD_REQUEST, code)
}

/// The row with `fields` applied. Unknown keys are dropped without a word.
pub(super) fn changed(mut row: Appointment, fields: &Value) -> Result<Appointment, Refusal> {
    for (key, value) in fields.as_object().ok_or(invalid("ERR_MISSING_FIELDS"))? {
        let text = value.as_str();
        let clears = value.is_null() || text == Some("");
        match key.as_str() {
            "title" => {
                let title = text.filter(|title| (1..=255).contains(&title.chars().count()));
                row.title = title.ok_or(invalid("ERR_INVALID_APPOINTMENT_TITLE"))?.into();
            }
            "status" => row.status = text.filter(|s| STATUSES.contains(s)).ok_or(invalid("ERR_INVALID_STATUS"))?.into(),
            "startAt" => row.start_at = text.and_then(instant).ok_or(invalid("ERR_INVALID_START_AT"))?,
            "endAt" if clears => row.end_at = None,
            "endAt" => row.end_at = Some(text.and_then(instant).ok_or(invalid("ERR_INVALID_END_AT"))?),
            "contactName" => row.contact_name = Some(text.ok_or(invalid("ERR_INVALID_FIELD"))?.into()),
            "contactPhone" => row.contact_phone = Some(text.ok_or(invalid("ERR_INVALID_FIELD"))?.into()),
            "description" if value.is_null() => row.description = None,
            "description" => row.description = Some(text.ok_or(invalid("ERR_INVALID_FIELD"))?.into()),
            "contactId" if clears => (row.contact_id, row.contact) = (None, None),
            "contactId" => row.contact_id = Some(value.as_u64().ok_or(invalid("ERR_INVALID_FIELD"))?),
            "userId" if clears => row.user_id = None,
            "userId" => row.user_id = Some(value.as_u64().ok_or(invalid("ERR_INVALID_FIELD"))?),
            _ => {}
        }
    }
    if row.end_at.is_some_and(|end| end < row.start_at) {
        return Err(invalid("ERR_END_AT_BEFORE_START_AT"));
    }
    Ok(row)
}

/// A time with no offset is read in the server's zone, UTC, and a date alone as its midnight.
pub(super) fn instant(text: &str) -> Option<Timestamp> {
    text.parse().ok().or_else(|| TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}
