//! Our `slotId` for a row. No route reads a row by its id, so it holds what a search for the row needs.

use std::fmt;

use agenda_domain::values::{Problem, Zone, parse_integer};
use jiff::Timestamp;

use crate::charts::SlotAddress;

/// Up to the year 3000.
const SECONDS: std::ops::Range<i64> = 0..32_503_680_000;

pub(super) struct RowAddress {
    pub id: u64,
    pub start: Timestamp,
    pub performer: Option<u64>,
}

impl RowAddress {
    fn parse(text: &str) -> Option<Self> {
        let [id, start, performer] = text.split('|').collect::<Vec<_>>()[..] else { return None };
        Some(Self {
            id: parse_integer(id).ok()?,
            start: start.parse().ok().filter(|start: &Timestamp| SECONDS.contains(&start.as_second()))?,
            performer: if performer.is_empty() { None } else { Some(parse_integer(performer).ok()?) },
        })
    }
}

impl fmt::Display for RowAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}|{}|{}", self.id, self.start, self.performer.map(|id| id.to_string()).unwrap_or_default())
    }
}

pub(super) fn parse_slot_id(text: &str, _: &Zone) -> Result<SlotAddress, Problem> {
    let row = RowAddress::parse(text).ok_or(SlotAddress::NOT_OURS)?;
    Ok(SlotAddress {
        id: row.to_string(),
        start: Some(row.start),
        end: None,
        professional_id: row.performer.map(|id| id.to_string()),
        // Whether ClinicAll refuses two bookings of a row at once is not known.
        place: Some(row.id.to_string()),
    })
}
