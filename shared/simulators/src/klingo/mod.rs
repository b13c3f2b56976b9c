//! A Klingo clinic: its people, its agenda, and what staff can do to it.

mod api;
mod booking;
mod catalogue;
mod people;
mod session;
mod slots;

use std::collections::{BTreeMap, BTreeSet};

use http::{Request, Response};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Clinic, Page,
    page::{Entry, SHOWN_ENTRIES},
};
pub use catalogue::{ACTIVE_PLAN, INACTIVE_PLAN};
pub use people::*;
pub use session::SESSION_PREFIX;
pub use slots::Slot;

pub const TOKEN: &str = "simulada:klingo-token-simulado";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Voucher {
    pub id: u64,
    pub patient_id: u64,
    #[serde(rename = "slotId")]
    pub slot: Slot,
    pub external_id: Option<String>,
    pub cancelled: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub id: u64,
    pub patient_id: u64,
    #[serde(rename = "slotId")]
    pub slot: Slot,
    pub lapses_at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Klingo {
    /// Whether the voucher list shows `id_externo`. Unknown of the real one, so off by default.
    pub lists_external_ids: bool,
    /// Whether one patient can book one slot twice. Unknown of the real one; by default the slot is "taken".
    pub books_twice: bool,
    patients: BTreeMap<u64, Patient>,
    patients_by_phone: BTreeMap<String, Vec<u64>>,
    doctors: BTreeMap<u64, Doctor>,
    holds: BTreeMap<Slot, Hold>,
    vouchers: BTreeMap<u64, Voucher>,
    standing_by_slot: BTreeSet<(Slot, u64)>,
    standing_by_patient: BTreeSet<(u64, u64)>,
    last_id: u64,
}

impl Default for Klingo {
    /// A clinic with the invented [`PATIENTS`] and doctors, and an empty agenda.
    fn default() -> Self {
        let mut clinic = Self {
            lists_external_ids: false,
            books_twice: false,
            patients: BTreeMap::new(),
            patients_by_phone: BTreeMap::new(),
            doctors: doctors().into_iter().map(|doctor| (doctor.id, doctor)).collect(),
            holds: BTreeMap::new(),
            vouchers: BTreeMap::new(),
            standing_by_slot: BTreeSet::new(),
            standing_by_patient: BTreeSet::new(),
            last_id: 81000,
        };
        PATIENTS.into_iter().for_each(|patient| clinic.add_patient(patient));
        clinic
    }
}

impl Klingo {
    /// The id must be new.
    pub fn add_patient(&mut self, patient: Patient) {
        self.patients_by_phone.entry(patient.phone.to_string()).or_default().push(patient.id);
        self.patients.insert(patient.id, patient);
    }

    /// Replaces the doctor with the same id, if there is one.
    pub fn add_doctor(&mut self, doctor: Doctor) {
        self.doctors.insert(doctor.id, doctor);
    }

    /// Every voucher, cancelled ones too, oldest first.
    pub fn vouchers(&self) -> impl DoubleEndedIterator<Item = &Voucher> {
        self.vouchers.values()
    }

    /// The vouchers that are not cancelled, oldest first.
    pub fn standing(&self) -> impl Iterator<Item = &Voucher> {
        self.vouchers().filter(|voucher| !voucher.cancelled)
    }

    /// The holds that have not lapsed.
    pub fn holds(&self, now: Timestamp) -> impl Iterator<Item = &Hold> {
        self.holds.values().filter(move |hold| now < hold.lapses_at)
    }

    /// Books with no check, as staff may, and returns the voucher's id.
    pub fn add(&mut self, patient_id: u64, slot: Slot) -> u64 {
        self.issue(patient_id, slot, None)
    }

    /// False when no such voucher stands.
    pub fn cancel(&mut self, id: u64) -> bool {
        let Some(voucher) = self.vouchers.get_mut(&id) else { return false };
        voucher.cancelled = true;
        self.standing_by_patient.remove(&(voucher.patient_id, id));
        self.standing_by_slot.remove(&(voucher.slot, id))
    }

    /// Cancels the voucher and returns the id of the one that replaces it.
    pub fn move_to(&mut self, id: u64, slot: Slot) -> Option<u64> {
        let patient_id = self.vouchers.get(&id)?.patient_id;
        self.cancel(id).then(|| self.add(patient_id, slot))
    }

    pub fn remove(&mut self, id: u64) -> Option<Voucher> {
        self.cancel(id);
        self.vouchers.remove(&id)
    }

    fn issue(&mut self, patient_id: u64, slot: Slot, external_id: Option<String>) -> u64 {
        let id = self.next_id();
        self.vouchers.insert(id, Voucher { id, patient_id, slot, external_id, cancelled: false });
        self.standing_by_slot.insert((slot, id));
        self.standing_by_patient.insert((patient_id, id));
        id
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    fn booked_on(&self, slot: Slot) -> impl Iterator<Item = &Voucher> {
        self.standing_by_slot.range((slot, 0)..=(slot, u64::MAX)).map(|(_, id)| &self.vouchers[id])
    }
}

impl Clinic for Klingo {
    const ROUTES: &'static [&'static str] =
        &["identify", "slots", "hold", "release", "book", "vouchers", "cancel", "catalogue", "live"];

    fn route(request: &Request<Vec<u8>>) -> &'static str {
        api::route(request)
    }

    fn settings(url: &str) -> BTreeMap<String, String> {
        let pairs = [("PROVIDER", "klingo"), ("KLINGO_BASE_URL", &format!("{url}/api")), ("KLINGO_APP_TOKEN", TOKEN)];
        pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.handle(request, now)
    }

    fn agenda(&self, now: Timestamp) -> Value {
        json!({"vouchers": self.vouchers().collect::<Vec<_>>(), "holds": self.holds(now).collect::<Vec<_>>()})
    }

    fn page(&self) -> Page {
        let entry = |voucher: &Voucher| {
            let patient = self.patients.get(&voucher.patient_id);
            Entry {
                id: voucher.id,
                when: voucher.slot.date.to_datetime(voucher.slot.time).into(),
                patient: patient.map(|patient| patient.name.to_string()),
                phone: patient.map(|patient| patient.phone.to_string()),
                detail: self.doctor_name(voucher.slot).into(),
                status: if voucher.cancelled { "cancelado" } else { "agendado" },
            }
        };
        Page {
            provider: "Klingo",
            detail_heading: "Profissional",
            total: self.vouchers.len(),
            entries: self.vouchers().rev().take(SHOWN_ENTRIES).map(entry).collect(),
            patients: self.patients.values().take(SHOWN_ENTRIES).map(Into::into).collect(),
        }
    }
}
