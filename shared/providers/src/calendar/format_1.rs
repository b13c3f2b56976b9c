//! Where the ledger's format 1 kept a calendar's writes. Those records are read, and never claimed.
//!
//! It kept a booking under its whole name and its start, with the phone as the lock's variant, and no fingerprint.

use agenda_domain::{
    ledger::{Intent, Key, Keys, Kind, Lock, People},
    values::{Name, Phone},
};
use jiff::Timestamp;

use super::CalendarClinic;

impl CalendarClinic<'_> {
    /// For a write that takes the patient's start, as `Booking`, or gives it up, as `Vacated`.
    pub(super) fn format_1_locks(&self, kind: Kind, start: Timestamp, people: &People) -> Vec<Lock> {
        let People { keys, patient, .. } = people;
        let nameless = || Some(self.key(keys, "nameless", &[patient.phone.as_ref()?.canonical(), &seconds(start)]));
        let key = patient.name.as_ref().map_or_else(nameless, |name| self.format_1_booking_key(keys, name, start));
        let own = key.map(|key| Lock {
            variant: patient.phone.as_ref().map(|phone| self.phone_variant(keys, &key, phone)),
            key,
            kind,
        });
        let day = (kind == Kind::Booking && self.practice.has_hours())
            .then(|| Lock::new(Kind::Agenda, self.key(keys, "day", &[&self.scope.zone.date(start).to_string()])));
        own.into_iter().chain(day).filter(|_| self.capabilities.has_format_1_records).collect()
    }

    pub(super) fn format_1_row_lock(&self, keys: &Keys, phone: &Phone, id: &str) -> Option<Lock> {
        let lock = || Lock::new(Kind::Appointment, self.key(keys, "appointment", &[phone.canonical(), id]));
        self.capabilities.has_format_1_records.then(lock)
    }

    pub(super) fn format_1_booking_key(&self, keys: &Keys, name: &Name, start: Timestamp) -> Option<Key> {
        let key = || self.key(keys, "booking", &[&name.comparable(), &seconds(start)]);
        self.capabilities.has_format_1_records.then(key)
    }

    /// Whether a write, of either format, was for a patient with this phone.
    pub(super) fn was_written_with(&self, intent: &Intent, phone: &Phone, keys: &Keys) -> bool {
        let is_its_variant = |lock: &Lock| {
            lock.variant.as_ref().is_some_and(|variant| *variant == self.phone_variant(keys, &lock.key, phone))
        };
        intent.is_for_phone(keys, phone) || intent.locks.iter().any(is_its_variant)
    }

    fn phone_variant(&self, keys: &Keys, booking: &Key, phone: &Phone) -> Key {
        self.key(keys, "phone", &[booking.as_str(), phone.canonical()])
    }
}

/// Whether a write, of either format, was for a patient with a phone.
pub(super) fn had_a_phone(intent: &Intent) -> bool {
    let has_a_variant = || intent.booking_lock().is_some_and(|lock| lock.variant.is_some());
    intent.patient.as_ref().map_or_else(has_a_variant, |patient| patient.has_a_phone())
}

fn seconds(start: Timestamp) -> String {
    start.as_second().to_string()
}
