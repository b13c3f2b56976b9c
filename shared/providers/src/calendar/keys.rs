//! What a calendar's ledger records are about. The parts of each digest belong to the stored format.

use agenda_domain::{
    ledger::{Key, Keys, Kind, Lock, People},
    values::{Interval, Phone},
};
use jiff::Timestamp;

use super::CalendarClinic;

/// The agenda has a record for each half hour, so that patients who want different times never meet in the ledger.
const STRETCH_SECONDS: i64 = 30 * 60;
/// Those of the longest day.
const MOST_STRETCHES: usize = 51;

impl CalendarClinic<'_> {
    pub(super) fn key(&self, keys: &Keys, kind: &str, parts: &[&str]) -> Key {
        keys.digest(&[&[&*format!("{}-{kind}", self.vendor.id)], parts].concat())
    }

    /// One record holds every patient's booking at a start, so that names can be compared.
    pub(super) fn start_key(&self, keys: &Keys, start: Timestamp) -> Key {
        self.key(keys, "start", &[&start.as_second().to_string()])
    }

    pub(super) fn row_key(&self, keys: &Keys, id: &str) -> Key {
        self.key(keys, "row", &[id])
    }

    /// Holds the bookings that we wrote with this foreign number, whose digits alone could be a Brazilian one.
    pub(super) fn foreign_phone_key(&self, keys: &Keys, phone: &Phone) -> Key {
        self.key(keys, "foreign-phone", &[phone.canonical()])
    }

    /// The records of a write that gives the patient this time.
    pub(super) fn locks_to_take(&self, time: Interval, People { keys, patient, .. }: &People) -> Vec<Lock> {
        let foreign = patient.phone.iter().filter(|phone| phone.could_pass_for_brazilian());
        let stretches = time.start.as_second() / STRETCH_SECONDS..=(time.end.as_second() - 1) / STRETCH_SECONDS;
        let stretch_key = |stretch: i64| self.key(keys, "half-hour", &[&stretch.to_string()]);
        [Lock::new(Kind::Booking, self.start_key(keys, time.start))]
            .into_iter()
            .chain(foreign.map(|phone| Lock::new(Kind::Sender, self.foreign_phone_key(keys, phone))))
            .chain(stretches.take(MOST_STRETCHES).map(|stretch| Lock::new(Kind::Agenda, stretch_key(stretch))))
            .collect()
    }
}
