//! What a write asks for. The serde forms here are the stored format.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    claim::Claim,
    fingerprint::Fingerprint,
    keys::{Key, Keys},
    lock::{Kind, Lock},
};
use crate::{
    Appointment,
    values::{Interval, Phone},
};

/// Enough to look for the write later, and only digests of who asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub action: Action,
    /// The appointment that is cancelled or moved.
    pub appointment_id: Option<String>,
    /// For a move, the new time.
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    /// The provider's id of the professional or, where it has none, their name in the profile.
    pub professional_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// Where a slot is a row of the agenda, what it takes to read that row back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slot_id: Option<String>,
    /// The provider may not show the plan and the instructions again, so they are kept here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan_id: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// Tells a repeat of the notes from new ones. The notes themselves are never kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notes_digest: Option<Key>,
    /// The appointment was written with the claim's reference in it, by which it is found.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub carries_reference: bool,
    /// The agenda cannot be listed, so the ledger keeps the appointment's time until it is over.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub keeps_time: bool,
    pub locks: Vec<Lock>,
    /// Claims of format 1 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patient: Option<Fingerprint>,
    /// The keys of the records of the sender who booked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub senders: Vec<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Book,
    Hold,
    Cancel,
    Move,
    Confirm,
    Register,
}

impl Intent {
    pub fn new(action: Action, locks: Vec<Lock>) -> Self {
        Self {
            action,
            appointment_id: None,
            start: None,
            end: None,
            professional_id: None,
            service: None,
            slot_id: None,
            plan_id: None,
            instructions: None,
            notes_digest: None,
            carries_reference: false,
            keeps_time: false,
            locks,
            patient: None,
            senders: Vec::new(),
        }
    }

    pub fn booking_lock(&self) -> Option<&Lock> {
        self.locks.iter().find(|lock| lock.kind == Kind::Booking)
    }

    pub fn is_for_phone(&self, keys: &Keys, phone: &Phone) -> bool {
        self.patient.as_ref().and_then(|patient| patient.has_phone(keys, phone)) == Some(true)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.locks.iter().map(|lock| &lock.key)
    }

    pub(super) fn is_same_change_as(&self, other: &Self) -> bool {
        let same_destination = match self.start {
            Some(_) => {
                (self.start, self.end, &self.professional_id) == (other.start, other.end, &other.professional_id)
                    && self.service.as_ref().zip(other.service.as_ref()).is_none_or(|(mine, theirs)| mine == theirs)
            }
            // Only its record tells one slot with no time from another.
            None => self.booking_lock() == other.booking_lock(),
        };
        (self.action, &self.appointment_id) == (other.action, &other.appointment_id)
            && match self.action {
                Action::Move => same_destination,
                // A confirmation is for one start.
                Action::Confirm => self.start == other.start,
                _ => true,
            }
    }

    /// Whether this is a move to the time that `earlier`, a write about another appointment, takes or gives up.
    pub(super) fn is_moving_onto(&self, earlier: &Claim) -> bool {
        let is_about_another = self.appointment_id.as_deref().is_some_and(|id| !earlier.is_about(id));
        is_about_another && self.booking_lock().is_some_and(|lock| earlier.intent.lock_on(&lock.key).is_some())
    }

    pub(super) fn lock_on(&self, key: &Key) -> Option<&Lock> {
        self.locks.iter().find(|lock| lock.key == *key)
    }

    pub fn interval(&self) -> Option<Interval> {
        Some(Interval { start: self.start?, end: self.end? })
    }

    /// The appointment as far as the request alone tells it.
    pub fn appointment(&self, status: &str) -> Appointment {
        Appointment { status: status.to_owned(), start: self.start, end: self.end, ..Appointment::default() }
    }

    /// Adds to the appointment that this write made what only the ledger remembers of it.
    pub fn complete(&self, appointment: Appointment) -> Appointment {
        Appointment {
            plan_id: self.plan_id.map(|plan| plan.to_string()),
            instructions: self.instructions.clone(),
            ..appointment
        }
    }

    /// A cancel's result.
    pub fn cancelled(&self) -> Appointment {
        Appointment { id: self.appointment_id.clone(), ..self.appointment("cancelled") }
    }
}
