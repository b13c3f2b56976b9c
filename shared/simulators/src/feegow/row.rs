//! An appointment.

use jiff::{SignedDuration, civil::DateTime};
use serde::Serialize;

pub const BOOKED: u64 = 1;
pub const CONFIRMED: u64 = 7;
pub const CANCELLED: u64 = 11;
pub const MOVED: u64 = 15;
pub const CANCELLED_BY_DOCTOR: u64 = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: u64,
    pub patient_id: u64,
    pub professional_id: u64,
    pub procedure_id: u64,
    pub specialty_id: u64,
    pub room_id: u64,
    pub start: DateTime,
    pub minutes: u16,
    pub status_id: u64,
    /// The row that a move made of this one. The API does not show it.
    pub replaced_by: Option<u64>,
    /// In centavos.
    pub price: u64,
    pub insurer_id: Option<u64>,
    pub plan_id: Option<u64>,
    pub channel_id: Option<u64>,
    pub notes: String,
}

impl Row {
    /// Whether the patient is expected. Status 15 alone does not tell.
    pub fn stands(&self) -> bool {
        ![CANCELLED, CANCELLED_BY_DOCTOR].contains(&self.status_id) && self.replaced_by.is_none()
    }

    pub(super) fn end(&self) -> DateTime {
        self.start.saturating_add(SignedDuration::from_mins(self.minutes.into()))
    }
}
