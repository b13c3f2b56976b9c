//! What a chart system's ledger records are about. The parts of each digest belong to the stored format.

use agenda_domain::ledger::{Key, Keys, Kind, Lock};
use jiff::Timestamp;

use super::{ChartSystem, SlotAddress};

#[derive(Clone, Copy)]
pub(super) struct RecordKeys<'a> {
    pub system: &'a dyn ChartSystem,
    pub keys: &'a Keys,
}

impl RecordKeys<'_> {
    fn digest(&self, subject: &str, parts: &[&str]) -> Key {
        self.keys.digest(&[&[format!("{}-{subject}", self.system.vendor().id).as_str()], parts].concat())
    }

    pub(super) fn time(&self, chart: &str, start: Timestamp) -> Key {
        self.digest("booking", &[chart, &start.as_second().to_string()])
    }

    /// The records that a booking or a move claims for its new time.
    pub(super) fn to_take(self, slot: &SlotAddress, charts: &[String]) -> Vec<Lock> {
        let times = charts.iter().map(|chart| self.slot(chart, slot));
        times.chain(self.place(slot)).chain(charts.iter().filter_map(|chart| self.patient(chart))).collect()
    }

    /// An appointment does not show its slot's id, so the key is the time, and the slot is its variant.
    fn slot(&self, chart: &str, slot: &SlotAddress) -> Lock {
        let slot_key = self.place(slot).map_or_else(|| self.digest("slot", &[chart, &slot.id]), |place| place.key);
        match slot.start {
            _ if self.system.capabilities().only_holds => {
                Lock::new(Kind::Booking, self.digest("hold", &[slot_key.as_str()]))
            }
            Some(start) => Lock { key: self.time(chart, start), kind: Kind::Booking, variant: Some(slot_key) },
            None => Lock::new(Kind::Booking, slot_key),
        }
    }

    /// Patients compete for a slot here, where the system may not keep them apart.
    fn place(&self, slot: &SlotAddress) -> Option<Lock> {
        Some(Lock::new(Kind::Agenda, self.digest("row", &[slot.place.as_ref()?])))
    }

    pub(super) fn appointment(&self, chart: &str, id: &str) -> Lock {
        Lock::new(Kind::Appointment, self.digest("appointment", &[chart, id]))
    }

    /// All that we booked for a patient, where the system cannot list all of it.
    pub(super) fn patient(&self, chart: &str) -> Option<Lock> {
        let can = self.system.capabilities();
        (can.slots_are_rows || can.lists_the_coming_year)
            .then(|| Lock::new(Kind::Sender, self.digest("patient", &[chart])))
    }
}
