//! The people of one call, its patient and its sender, and whether an earlier write was theirs.

use jiff::{SignedDuration, Timestamp};

use super::{
    claim::Claim,
    fingerprint::{Fingerprint, Patient},
    intent::{Action, Intent},
    keys::{Key, Keys},
    lock::{Kind, Lock},
};
use crate::{
    sender::Sender,
    values::{Likeness, Name, Phone},
};

/// How long a chat that names no sender is taken to last.
const CHAT_WITH_NO_SENDER_LASTS: SignedDuration = SignedDuration::from_hours(2);

pub struct People<'a> {
    pub keys: &'a Keys,
    pub patient: Patient,
    pub sender: &'a Sender,
    /// The keys of the sender's records, one for each readable header.
    pub senders: Vec<Key>,
}

/// Whether two mentions of a patient are one person, where no chart tells. `same_phone` is `None` unless both have one.
pub fn is_same_patient(names: Option<Likeness>, same_phone: Option<bool>, same_sender: bool) -> bool {
    names.is_some_and(|names| match same_phone {
        _ if same_sender => names.is_alike(),
        Some(same_phone) => same_phone && names.is_alike(),
        None => names.is_equal(),
    })
}

/// Whether an appointment that we booked is still that patient's, as staff have left its name and phone.
pub fn is_still_the_patient(names: Option<Likeness>, same_phone: Option<bool>) -> bool {
    names.is_some_and(|names| names.is_equal() || names.is_alike() && same_phone != Some(false))
}

pub(crate) fn sender_id_key(keys: &Keys, id: &str) -> Key {
    keys.digest(&["sender-id", id])
}

/// One for each form of the phone, so that all its forms are one sender.
fn sender_phone_keys<'a>(keys: &'a Keys, phone: &Phone) -> impl Iterator<Item = Key> + use<'a> {
    phone.canonical_forms().map(|form| keys.digest(&["sender-phone", &form]))
}

impl<'a> People<'a> {
    pub fn new(keys: &'a Keys, patient: Patient, sender: &'a Sender) -> Self {
        let by_phone = sender.phone.iter().flat_map(|phone| sender_phone_keys(keys, phone));
        let by_id = sender.id.as_ref().map(|id| sender_id_key(keys, id));
        Self { keys, patient, sender, senders: by_phone.chain(by_id).collect() }
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(&self.patient, self.keys)
    }

    /// The intent of a write that makes something new, which is then this sender's.
    pub fn makes(&self, action: Action, mut locks: Vec<Lock>) -> Intent {
        locks.extend(self.senders.iter().map(|key| Lock::new(Kind::Sender, key.clone())));
        let patient = Some(self.fingerprint());
        Intent { patient, senders: self.senders.clone(), ..Intent::new(action, locks) }
    }

    /// The intent of a change. The appointment stays with the sender of its `booking`, where the ledger knows that.
    pub fn changes(
        &self,
        action: Action,
        appointment_id: &str,
        mut locks: Vec<Lock>,
        booking: Option<&Claim>,
    ) -> Intent {
        let booking = booking.map(|claim| &claim.intent);
        for lock in booking.iter().flat_map(|intent| &intent.locks) {
            if lock.kind == Kind::Sender && action != Action::Confirm && !locks.contains(lock) {
                locks.push(lock.clone());
            }
        }
        Intent {
            appointment_id: Some(appointment_id.to_owned()),
            patient: Some(self.fingerprint()),
            senders: booking.map(|intent| intent.senders.clone()).unwrap_or_default(),
            ..Intent::new(action, locks)
        }
    }

    /// Whether this call's sender booked what `earlier` is about.
    pub fn booked(&self, earlier: &Intent) -> bool {
        earlier.senders.iter().any(|key| self.senders.contains(key))
    }

    /// As [`Self::booked`]. A call with no sender is taken for the sender of what such calls just booked for its patient.
    pub fn is_sender_of(&self, earlier: &Claim, now: Timestamp) -> bool {
        if self.sender.is_known() {
            return self.booked(&earlier.intent);
        }
        let had_no_sender = earlier.intent.senders.is_empty()
            && self.unverified_records().iter().any(|key| earlier.intent.lock_on(key).is_some());
        had_no_sender && now < earlier.ends_at + CHAT_WITH_NO_SENDER_LASTS && self.is_patient_of(&earlier.intent)
    }

    /// The records of what calls with no verified phone booked: for this phone and, with no sender at all, for this
    /// patient. The booking counts in the first. Whoever really writes from the phone has a record apart.
    pub(crate) fn unverified_records(&self) -> Vec<Key> {
        let Patient { name, phone, charts, .. } = &self.patient;
        let by_phone = phone.as_ref().filter(|_| self.sender.phone.is_none());
        let by_phone = by_phone.map(|phone| self.keys.digest(&["unverified-phone", phone.canonical()]));
        let patient = charts.first().cloned().or_else(|| name.as_ref().map(Name::letters));
        let by_patient = patient.filter(|_| !self.sender.is_known());
        by_phone.into_iter().chain(by_patient.map(|patient| self.keys.digest(&["no-sender", &patient]))).collect()
    }

    /// As [`Self::booked`], by `X-Sender-Id`, which also opens self-service.
    pub(crate) fn booked_by_id(&self, earlier: &Intent) -> bool {
        self.sender.id.as_ref().is_some_and(|id| earlier.senders.contains(&sender_id_key(self.keys, id)))
    }

    /// The records in which this call's booking counts. A call with no sender is counted by its patient's phone.
    pub(crate) fn counted_under(&self) -> Vec<Key> {
        match &self.patient.phone {
            Some(phone) if self.senders.is_empty() => sender_phone_keys(self.keys, phone).collect(),
            _ => self.senders.clone(),
        }
    }

    /// Whether `earlier` was for this call's patient. A claim of format 1 has no fingerprint, and tells by its key.
    pub fn is_patient_of(&self, earlier: &Intent) -> bool {
        let Some(theirs) = &earlier.patient else { return false };
        let Patient { name, phone, charts, .. } = &self.patient;
        if !charts.is_empty() {
            return charts.iter().any(|chart| theirs.has_chart(self.keys, chart) == Some(true));
        }
        is_same_patient(
            name.as_ref().and_then(|name| theirs.likeness(self.keys, name)),
            phone.as_ref().and_then(|phone| theirs.has_phone(self.keys, phone)),
            self.booked(earlier) || self.sender.phone.as_ref().is_some_and(|own| earlier.is_for_phone(self.keys, own)),
        )
    }

    /// Among `claims`, the one by which this patient has the appointment of this id.
    pub fn booking_of<'c>(&self, id: &str, claims: impl IntoIterator<Item = &'c Claim>) -> Option<&'c Claim> {
        // The id ties the claim to the appointment, so it takes both another phone and another name to end that.
        let is_alike = |theirs: &Fingerprint| {
            let names = self.patient.name.as_ref().and_then(|name| theirs.likeness(self.keys, name));
            let same_phone = self.patient.phone.as_ref().and_then(|phone| theirs.has_phone(self.keys, phone));
            self.patient.charts.is_empty() && is_still_the_patient(names, same_phone)
        };
        claims.into_iter().find(|claim| {
            claim.result_id() == Some(id)
                && (self.is_patient_of(&claim.intent) || claim.intent.patient.as_ref().is_some_and(is_alike))
        })
    }
}
