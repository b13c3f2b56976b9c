//! Our `slotId`. Feegow's free times have no id, so it holds what a booking must send.

use std::fmt;

use agenda_domain::values::{Problem, Zone, parse_date, parse_integer, parse_time_of_day};
use jiff::{SignedDuration, civil::DateTime};

use crate::charts::SlotAddress;

#[derive(Clone, Copy)]
pub(super) struct SlotId {
    pub start: DateTime,
    pub professional: u64,
    pub specialty: u64,
    pub room: u64,
    pub minutes: u16,
}

impl SlotId {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let [date, professional, specialty, room, time, minutes] = text.split('|').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            start: parse_date(date).ok()?.to_datetime(parse_time_of_day(time)?),
            professional: parse_integer(professional).ok()?,
            specialty: parse_integer(specialty).ok()?,
            room: parse_integer(room).ok()?,
            minutes: minutes.parse().ok()?,
        })
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { start, professional, specialty, room, minutes } = self;
        write!(formatter, "{}|{professional}|{specialty}|{room}|{}|{minutes}", start.date(), start.time())
    }
}

pub(super) fn parse_slot_id(text: &str, zone: &Zone) -> Result<SlotAddress, Problem> {
    let slot = SlotId::parse(text).ok_or(SlotAddress::NOT_OURS)?;
    let start = zone.instant(slot.start.date(), slot.start.time());
    Ok(SlotAddress {
        id: slot.to_string(),
        start: Some(start),
        end: Some(start + SignedDuration::from_mins(slot.minutes.max(1).into())),
        professional_id: Some(slot.professional.to_string()),
        // Feegow refuses only an equal start.
        place: Some(format!("{} {}", slot.professional, slot.start.date())),
    })
}
