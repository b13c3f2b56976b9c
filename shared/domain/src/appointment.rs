use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// Its serde form is the one that the ledger stores.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Appointment {
    pub id: Option<String>,
    pub status: String,
    pub start: Option<Timestamp>,
    pub end: Option<Timestamp>,
    pub professional: Option<String>,
    pub unit: Option<String>,
    pub specialty_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub service: Option<String>,
    /// The name of what is done.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub procedure: Option<String>,
    /// The code by which a search finds its specialty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub specialty: Option<String>,
    /// How the patient should prepare.
    #[serde(skip)]
    pub instructions: Option<String>,
    #[serde(skip)]
    pub plan_id: Option<String>,
    #[serde(skip)]
    pub professional_id: Option<String>,
    #[serde(skip)]
    pub slot_id: Option<String>,
    #[serde(skip)]
    pub patient_first_name: Option<String>,
    /// Its day is closed, or its professional is away.
    #[serde(skip)]
    pub clash: bool,
}

/// A free time, with the arguments that book it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    pub start: Timestamp,
    pub end: Option<Timestamp>,
    pub slot_id: Option<String>,
    pub specialty_id: Option<String>,
    pub plan_id: Option<String>,
    pub professional: Option<String>,
    pub service: Option<String>,
    pub procedure: Option<String>,
    pub unit: Option<String>,
}
