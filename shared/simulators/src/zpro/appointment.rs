//! A row of Z-PRO's agenda.

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::contacts::Contact;

/// One row of the agenda, which serialises as Z-PRO's record.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Appointment {
    pub id: u64,
    pub title: String,
    pub status: String,
    #[serde(serialize_with = "with_milliseconds")]
    pub start_at: Timestamp,
    #[serde(serialize_with = "optional_with_milliseconds")]
    pub end_at: Option<Timestamp>,
    pub contact_name: Option<String>,
    pub contact_phone: Option<String>,
    pub contact_id: Option<u64>,
    pub contact: Option<Contact>,
    pub description: Option<String>,
    /// The staff user in charge.
    pub user_id: Option<u64>,
}

impl Appointment {
    /// A pending row with no end and no patient.
    pub fn at(start_at: Timestamp) -> Self {
        Self { title: "Consulta".into(), status: "pending".into(), start_at, ..Self::default() }
    }

    pub fn until(self, end_at: Timestamp) -> Self {
        Self { end_at: Some(end_at), ..self }
    }

    pub fn of(self, name: &str, phone: &str) -> Self {
        Self { contact_name: Some(name.into()), contact_phone: Some(phone.into()), ..self }
    }

    /// As staff's form does when they pick a contact: its WhatsApp name and number become the row's.
    pub fn linked_to(self, contact: &Contact) -> Self {
        Self { contact_id: Some(contact.id), contact: Some(contact.clone()), ..self.of(&contact.name, &contact.number) }
    }

    pub fn described(self, description: &str) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    pub fn titled(self, title: &str) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn with_user(self, user_id: u64) -> Self {
        Self { user_id: Some(user_id), ..self }
    }

    pub fn is_cancelled(&self) -> bool {
        self.status == "cancelled"
    }
}

fn with_milliseconds<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

fn optional_with_milliseconds<S: Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    match time {
        Some(time) => with_milliseconds(time, serializer),
        None => serializer.serialize_none(),
    }
}
