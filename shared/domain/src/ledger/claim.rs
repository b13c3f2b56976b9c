//! What the ledger stores of one write. The serde forms here are the stored format.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::intent::Intent;
use crate::{Appointment, random_id};

/// One attempt at a write. A copy of it lies in the record of each of its locks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// New for each attempt. Agents, logs and operators see it.
    #[serde(rename = "owner")]
    pub reference: String,
    pub intent: Intent,
    pub state: State,
    /// When the write ended or was given up. While it is in flight, its deadline.
    pub ends_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    InFlight,
    Unknown,
    /// The provider answered 2xx, and named no appointment.
    #[serde(rename = "accepted")]
    MappingPending,
    Done(Box<Appointment>),
    /// Nothing was sent, and the try counts against its sender.
    Refused,
}

impl Claim {
    pub(super) fn new(intent: Intent, state: State, ends_at: Timestamp) -> Self {
        Self { reference: random_id(), intent, state, ends_at, expires_at: ends_at }
    }

    pub fn result(&self) -> Option<&Appointment> {
        match &self.state {
            State::Done(appointment) => Some(appointment),
            _ => None,
        }
    }

    /// When its appointment begins, where that is known.
    pub fn start(&self) -> Option<Timestamp> {
        self.result().and_then(|appointment| appointment.start).or(self.intent.start)
    }

    /// Whether it has no result yet.
    pub fn is_open(&self) -> bool {
        !matches!(self.state, State::Done(_) | State::Refused)
    }

    pub fn is_running(&self, now: Timestamp) -> bool {
        self.state == State::InFlight && now < self.ends_at
    }

    /// Whether the write can no longer land.
    pub fn is_settled(&self, now: Timestamp, settle: SignedDuration) -> bool {
        !self.is_open() || now >= self.ends_at + settle
    }

    /// Whether its result is too old to be given without the provider's word.
    pub fn is_too_old_to_trust(&self, now: Timestamp, settle: SignedDuration) -> bool {
        self.result().is_some() && now >= self.ends_at + settle
    }

    /// Whether it made or changed the appointment of this id.
    pub fn is_about(&self, id: &str) -> bool {
        self.result_id() == Some(id) || self.intent.appointment_id.as_deref() == Some(id)
    }

    /// As [`Self::is_about`], or it is a write whose appointment's id is not known yet.
    pub fn may_be_about(&self, id: &str) -> bool {
        self.is_about(id) || self.result_id().is_none() && self.intent.booking_lock().is_some()
    }

    pub fn result_id(&self) -> Option<&str> {
        self.result()?.id.as_deref()
    }
}
