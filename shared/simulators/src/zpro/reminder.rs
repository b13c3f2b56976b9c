//! The reminders that Z-PRO itself can send.

use serde::{Deserialize, Serialize};

/// A rule of the whole clinic. The simulator lists it, and sends nothing.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ReminderRule {
    pub id: u64,
    pub name: String,
    pub hours_before_event: u32,
    pub active: bool,
}
