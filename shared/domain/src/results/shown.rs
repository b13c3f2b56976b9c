//! Each result's JSON, and its schema, come from one of these types.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::answer::{Answer, what_happened};
use super::handover::HandoverResult;
use crate::{
    Appointment, Outcome, OwnAppointments, Slot, ToolError, catalog::CatalogItem, ledger::Action, values::Zone,
};

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct WriteResult<'a> {
    success: bool,
    duplicate: bool,
    mapping_pending: bool,
    notes_saved: Option<bool>,
    message: String,
    appointment: ShownAppointment<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct SlotsResult<'a> {
    success: bool,
    slots: Vec<ShownSlot<'a>>,
    has_more: bool,
    message: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct CatalogResult<'a> {
    success: bool,
    items: &'a [CatalogItem],
    has_more: bool,
    message: Option<&'a str>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct AppointmentsResult<'a> {
    success: bool,
    appointments: Vec<ShownAppointment<'a>>,
    underway: Option<Vec<ShownAppointment<'a>>>,
    cancelled: Option<Vec<ShownAppointment<'a>>>,
    unsettled: Option<Vec<ShownUnsettled<'a>>>,
    message: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ShownUnsettled<'a> {
    start_at: Option<String>,
    when: Option<String>,
    reference: &'a str,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RegistrationResult {
    success: bool,
    duplicate: bool,
    message: String,
}

#[derive(Serialize)]
struct ShownError<'a> {
    code: String,
    outcome: Outcome,
    message: &'a str,
    reference: Option<&'a str>,
    alternatives: Option<Vec<ShownSlot<'a>>>,
    appointments: Option<Vec<ShownAppointment<'a>>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ShownAppointment<'a> {
    id: Option<&'a str>,
    status: &'a str,
    start_at: Option<String>,
    end_at: Option<String>,
    when: Option<String>,
    professional: Option<&'a str>,
    service: Option<&'a str>,
    unit: Option<&'a str>,
    slot_id: Option<&'a str>,
    specialty_id: Option<&'a str>,
    procedure: Option<&'a str>,
    specialty: Option<&'a str>,
    plan_id: Option<&'a str>,
    instructions: Option<&'a str>,
    patient_first_name: Option<&'a str>,
    clash: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ShownSlot<'a> {
    start_at: String,
    end_at: Option<String>,
    when: String,
    slot_id: Option<&'a str>,
    specialty_id: Option<&'a str>,
    plan_id: Option<&'a str>,
    professional: Option<&'a str>,
    service: Option<&'a str>,
    procedure: Option<&'a str>,
    unit: Option<&'a str>,
}

impl Answer {
    pub fn to_json(&self, zone: &Zone) -> Value {
        without_absent(match self {
            Self::Written(written) => json!(WriteResult {
                success: true,
                duplicate: written.duplicate,
                mapping_pending: written.mapping_pending.is_some(),
                notes_saved: written.notes_saved,
                message: written.message(zone),
                appointment: show_appointment(&written.appointment, zone),
            }),
            Self::Slots { slots, has_more, horizon } => json!(SlotsResult {
                success: true,
                slots: show_slots(slots, zone),
                has_more: *has_more,
                message: match horizon {
                    _ if !slots.is_empty() => "Horários livres neste momento. Nenhum está reservado: copie os campos do escolhido para agendar ou remarcar.".to_owned(),
                    Some(last_day) => format!("Não há horários livres nesse período, e a clínica só agenda até {}.", last_day.strftime("%d/%m/%Y")),
                    None => "Não há horários livres nesse período. Tente outras datas ou outro turno.".to_owned(),
                },
            }),
            Self::NoOpenDay(why) => json!(SlotsResult { success: true, slots: Vec::new(), has_more: false, message: why.clone() }),
            Self::HandedOver { duplicate, reference, message } => json!(HandoverResult { success: true, duplicate: *duplicate, reference, message }),
            Self::Registered { duplicate } => json!(RegistrationResult {
                success: true,
                duplicate: *duplicate,
                message: format!("{}. Nada foi agendado ainda: chame agendar, com patientName e patientBirthDate.", what_happened(Action::Register, *duplicate)),
            }),
            Self::DayList(list) => list.to_json(zone),
            Self::Catalog { items, has_more, message } => json!(CatalogResult { success: true, items, has_more: *has_more, message: message.as_deref() }),
            Self::Appointments(own) => json!(show_own(own, zone)),
        })
    }
}

impl ToolError {
    pub fn to_json(&self, zone: &Zone) -> Value {
        let error = ShownError {
            code: self.code.name(),
            outcome: self.outcome,
            message: &self.message,
            reference: self.reference.as_deref(),
            alternatives: self.alternatives.as_ref().map(|slots| show_slots(slots, zone)),
            appointments: self.appointments.as_ref().map(|appointments| show_appointments(appointments, zone)),
        };
        without_absent(json!({"success": false, "error": error}))
    }
}

fn show_appointment<'a>(appointment: &'a Appointment, zone: &Zone) -> ShownAppointment<'a> {
    ShownAppointment {
        id: appointment.id.as_deref(),
        status: &appointment.status,
        start_at: appointment.start.map(|start| zone.iso(start)),
        end_at: appointment.end.map(|end| zone.iso(end)),
        when: appointment.start.map(|start| zone.spoken(start)),
        professional: appointment.professional.as_deref(),
        service: appointment.service.as_deref(),
        procedure: appointment.procedure.as_deref(),
        specialty: appointment.specialty.as_deref(),
        plan_id: appointment.plan_id.as_deref(),
        instructions: appointment.instructions.as_deref(),
        unit: appointment.unit.as_deref(),
        slot_id: appointment.slot_id.as_deref(),
        specialty_id: appointment.specialty_id.as_deref(),
        patient_first_name: appointment.patient_first_name.as_deref(),
        clash: appointment.clash.then_some(true),
    }
}

fn show_appointments<'a>(appointments: &'a [Appointment], zone: &Zone) -> Vec<ShownAppointment<'a>> {
    appointments.iter().map(|appointment| show_appointment(appointment, zone)).collect()
}

fn show_own<'a>(own: &'a OwnAppointments, zone: &Zone) -> AppointmentsResult<'a> {
    let unless_empty = |list: &'a [Appointment]| (!list.is_empty()).then(|| show_appointments(list, zone));
    let unsettled = own.unsettled.iter().map(|unsettled| ShownUnsettled {
        start_at: unsettled.start.map(|start| zone.iso(start)),
        when: unsettled.start.map(|start| zone.spoken(start)),
        reference: &unsettled.reference,
    });
    AppointmentsResult {
        success: true,
        appointments: show_appointments(&own.upcoming, zone),
        underway: unless_empty(&own.underway),
        cancelled: unless_empty(&own.cancelled),
        unsettled: (!own.unsettled.is_empty()).then(|| unsettled.collect()),
        message: own.message(),
    }
}

fn show_slots<'a>(slots: &'a [Slot], zone: &Zone) -> Vec<ShownSlot<'a>> {
    Vec::from_iter(slots.iter().map(|slot| ShownSlot {
        start_at: zone.iso(slot.start),
        end_at: slot.end.map(|end| zone.iso(end)),
        when: zone.spoken(slot.start),
        slot_id: slot.slot_id.as_deref(),
        specialty_id: slot.specialty_id.as_deref(),
        plan_id: slot.plan_id.as_deref(),
        professional: slot.professional.as_deref(),
        service: slot.service.as_deref(),
        procedure: slot.procedure.as_deref(),
        unit: slot.unit.as_deref(),
    }))
}

/// n8n checks results against the output schema, where a `null` would turn a booking into a failure.
fn without_absent(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_absent).collect(),
        Value::Object(fields) => {
            let present = fields.into_iter().filter(|(_, value)| !value.is_null());
            present.map(|(name, value)| (name, without_absent(value))).collect()
        }
        other => other,
    }
}
