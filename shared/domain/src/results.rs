//! What tools return, and its JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{ToolError, ledger::Action, values::Zone};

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
    #[serde(skip)]
    pub slot_id: Option<String>,
    #[serde(skip)]
    pub patient_first_name: Option<String>,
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
    pub unit: Option<String>,
}

#[derive(Clone, Debug)]
pub struct CatalogItem {
    pub name: String,
    /// The argument that takes this item, and the code to give it.
    pub code: Option<(&'static str, String)>,
}

/// A write that stands.
#[derive(Debug)]
pub struct Written {
    pub action: Action,
    pub appointment: Appointment,
    pub duplicate: bool,
    /// The ledger's reference, when the provider took the write with a reply that we cannot read.
    pub unmapped: Option<String>,
}

pub enum Answer {
    Written(Box<Written>),
    Slots { slots: Vec<Slot>, has_more: bool },
    Catalog { items: Vec<CatalogItem>, has_more: bool },
    Appointments(Vec<Appointment>),
}

impl From<Written> for Answer {
    fn from(written: Written) -> Self {
        Self::Written(Box::new(written))
    }
}

impl Answer {
    pub fn appointments(mut appointments: Vec<Appointment>) -> Self {
        appointments.sort_by_key(|appointment| appointment.start);
        Self::Appointments(appointments)
    }

    pub fn to_json(&self, zone: &Zone) -> Value {
        match self {
            Self::Written(written) => json!({
                "success": true,
                "duplicate": written.duplicate,
                "mappingPending": written.unmapped.is_some(),
                "message": written.message(zone),
                "appointment": written.appointment.to_json(zone),
            }),
            Self::Slots { slots, has_more } => json!({
                "success": true,
                "slots": slots_json(slots, zone),
                "hasMore": has_more,
                "message": if slots.is_empty() {
                    "Não há horários livres nesse período. Tente outras datas ou outro turno."
                } else {
                    "Horários livres neste momento. Nenhum está reservado: copie para agendar os campos do escolhido."
                },
            }),
            Self::Catalog { items, has_more } => {
                json!({"success": true, "items": Value::from_iter(items.iter().map(CatalogItem::to_json)), "hasMore": has_more})
            }
            Self::Appointments(appointments) => json!({
                "success": true,
                "appointments": Value::from_iter(appointments.iter().map(|appointment| appointment.to_json(zone))),
                "message": if appointments.is_empty() {
                    "Nenhum agendamento futuro foi encontrado para este paciente."
                } else {
                    "Próximos agendamentos. Para cancelar ou remarcar, use o id como appointmentId."
                },
            }),
        }
    }
}

impl Written {
    fn message(&self, zone: &Zone) -> String {
        let when = self.appointment.start.map(|start| format!(": {}", zone.spoken(start))).unwrap_or_default();
        let what = match (self.action, self.duplicate) {
            (Action::Book, false) => "Agendamento feito",
            (Action::Book, true) => "Este agendamento já existia, e nenhum outro foi criado",
            (Action::Hold, false) => "Horário reservado",
            (Action::Hold, true) => "Este horário já estava reservado para o paciente",
            (Action::Cancel, false) => "Agendamento cancelado",
            (Action::Cancel, true) => "Este agendamento já estava cancelado",
            (Action::Move, false) => "Agendamento remarcado",
            (Action::Move, true) => "O agendamento já estava no horário pedido",
        };
        let mut message = format!("{what}{when}.");
        if self.action == Action::Hold {
            message += " Ainda não é um agendamento: a reserva expira em dez minutos. Peça à recepção que o conclua.";
        }
        if self.unmapped.is_some() {
            message += " A clínica aceitou o pedido, mas não devolveu os detalhes. Não repita o pedido.";
        }
        message
    }
}

impl Appointment {
    fn to_json(&self, zone: &Zone) -> Value {
        without_absent(json!({
            "id": self.id,
            "status": self.status,
            "startAt": self.start.map(|start| zone.iso(start)),
            "endAt": self.end.map(|end| zone.iso(end)),
            "when": self.start.map(|start| zone.spoken(start)),
            "professional": self.professional,
            "unit": self.unit,
            "slotId": self.slot_id,
            "specialtyId": self.specialty_id,
            "patientFirstName": self.patient_first_name,
        }))
    }
}

impl CatalogItem {
    fn to_json(&self) -> Value {
        match &self.code {
            Some((argument, code)) => json!({"name": self.name, *argument: code}),
            None => json!({"name": self.name}),
        }
    }
}

impl ToolError {
    pub fn to_json(&self, zone: &Zone) -> Value {
        let error = json!({
            "code": self.code,
            "outcome": self.outcome,
            "message": self.message,
            "reference": self.reference,
            "alternatives": self.alternatives.as_ref().map(|slots| slots_json(slots, zone)),
        });
        json!({"success": false, "error": without_absent(error)})
    }
}

fn slots_json(slots: &[Slot], zone: &Zone) -> Value {
    Value::from_iter(slots.iter().map(|slot| {
        without_absent(json!({
            "startAt": zone.iso(slot.start),
            "endAt": slot.end.map(|end| zone.iso(end)),
            "when": zone.spoken(slot.start),
            "slotId": slot.slot_id,
            "specialtyId": slot.specialty_id,
            "planId": slot.plan_id,
            "professional": slot.professional,
            "unit": slot.unit,
        }))
    }))
}

/// n8n checks results against the output schema, where a `null` would turn a booking into a failure.
fn without_absent(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
