//! One thing for reception to do. The serde forms here are the stored format.

use agenda_domain::{
    Appointment,
    ledger::Action,
    sender::Sender,
    values::{Phone, Zone},
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    /// Changes whenever the item does. It is also the revision of its row.
    pub key: String,
    pub kind: Kind,
    pub created_at: Timestamp,
    pub notes: Vec<String>,
    pub contact: Contact,
    pub appointment: Option<Visit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Handover(Reason),
    Unsettled {
        /// The ledger's.
        reference: String,
        action: Action,
        /// The time that this cancel or move gives up at short notice, if it turns out to have landed.
        frees: Option<Visit>,
    },
    LateChange,
    CheckPlan,
    Clash,
    Provider,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Atendente,
    Agendamento,
    Atraso,
    Espera,
    Urgencia,
    Outro,
}

/// Whom to call back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    pub name: Option<String>,
    /// With the country code.
    pub phone: Option<String>,
    /// Whether the channel gave the phone. Otherwise somebody typed it.
    pub phone_verified: bool,
    pub sender_id: Option<String>,
}

/// As much of an appointment as it takes to find it in the agenda.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    pub id: Option<String>,
    pub start: Option<Timestamp>,
    pub professional: Option<String>,
}

impl Item {
    pub fn is_urgent(&self) -> bool {
        self.kind == Kind::Handover(Reason::Urgencia)
    }

    /// As `GET /inbox` gives it.
    pub fn to_json(&self, zone: &Zone) -> Value {
        let Contact { name, phone, phone_verified, sender_id } = &self.contact;
        let (reason, reference) = match &self.kind {
            Kind::Handover(reason) => (Some(reason), None),
            Kind::Unsettled { reference, .. } => (None, Some(reference)),
            _ => (None, None),
        };
        let appointment = self.appointment.as_ref().filter(|visit| **visit != Visit::default()).map(|visit| {
            known(json!({
                "id": visit.id,
                "startAt": visit.start.map(|start| zone.iso(start)),
                "when": visit.start.map(|start| zone.spoken(start)),
                "professional": visit.professional,
            }))
        });
        known(json!({
            "id": self.id,
            "key": self.key,
            "kind": self.kind.name(),
            "reason": reason,
            "createdAt": zone.iso(self.created_at),
            "notes": self.notes,
            "phone": phone,
            "phoneVerified": phone.as_ref().map(|_| phone_verified),
            "senderId": sender_id,
            "patientName": name,
            "appointment": appointment,
            "reference": reference,
        }))
    }
}

fn known(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}

impl Kind {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Handover(_) => "handover",
            Self::Unsettled { .. } => "unsettled",
            Self::LateChange => "late_change",
            Self::CheckPlan => "check_plan",
            Self::Clash => "clash",
            Self::Provider => "provider",
        }
    }
}

impl Reason {
    pub const ALL: [Self; 6] =
        [Self::Atendente, Self::Agendamento, Self::Atraso, Self::Espera, Self::Urgencia, Self::Outro];

    pub fn name(self) -> &'static str {
        match self {
            Self::Atendente => "atendente",
            Self::Agendamento => "agendamento",
            Self::Atraso => "atraso",
            Self::Espera => "espera",
            Self::Urgencia => "urgencia",
            Self::Outro => "outro",
        }
    }
}

impl Contact {
    /// The sender's own phone goes before one that was `typed`.
    pub(crate) fn of(sender: &Sender, name: Option<String>, typed: Option<&Phone>) -> Self {
        Self {
            name,
            phone: sender.phone.as_ref().or(typed).map(|phone| phone.digits().to_owned()),
            phone_verified: sender.phone.is_some(),
            sender_id: sender.id.clone(),
        }
    }
}

impl From<&Appointment> for Visit {
    fn from(appointment: &Appointment) -> Self {
        Self { id: appointment.id.clone(), start: appointment.start, professional: appointment.professional.clone() }
    }
}
