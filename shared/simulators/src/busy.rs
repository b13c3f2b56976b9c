//! The visits of a clinic of real size.

use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};
use serde::Deserialize;

use crate::calendar::{is_working_day, time_zone};

const FIRST_DAY: i32 = -35;
const LAST_FULL_DAY: i32 = 30;
const LAST_DAY: i32 = 90;
const LENGTH: SignedDuration = SignedDuration::from_mins(30);
/// Half hours from 08:00 to noon.
const STARTS: i32 = 8;
const MOST_PER_DAY: u16 = 10_000;

pub(crate) struct Visit {
    pub(crate) start: Timestamp,
    pub(crate) end: Timestamp,
    pub(crate) name: String,
    pub(crate) phone: String,
}

/// The arguments of the staff action `fill_busy`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Filling {
    per_day: u16,
    today: Option<Date>,
}

impl Filling {
    /// The day to count from, and the visits of a day.
    pub(crate) fn checked(self, now: Timestamp) -> Result<(Date, u16), String> {
        if self.per_day > MOST_PER_DAY {
            return Err(format!("perDay is {MOST_PER_DAY} at most"));
        }
        Ok((self.today.unwrap_or_else(|| time_zone().to_datetime(now).date()), self.per_day))
    }
}

/// Each is another patient's, and the patients are numbered from `first_patient`.
pub(crate) fn visits(today: Date, per_day: u16, first_patient: usize) -> impl Iterator<Item = Visit> {
    let zone = time_zone();
    let mut starts = Vec::new();
    for offset in FIRST_DAY..=LAST_DAY {
        let day = today.checked_add(offset.days()).ok().filter(|day| is_working_day(*day));
        let Some(opening) = day.and_then(|day| zone.to_timestamp(day.at(8, 0, 0, 0)).ok()) else { continue };
        let count = if offset <= LAST_FULL_DAY { per_day } else { per_day / 4 };
        starts.extend((0..count).map(|nth| opening + LENGTH * (i32::from(nth) % STARTS)));
    }
    starts.into_iter().zip(first_patient..).map(|(start, nth)| Visit {
        start,
        end: start + LENGTH,
        name: format!("Figurante {nth} Simulado"),
        phone: format!("553197{nth:07}"),
    })
}
