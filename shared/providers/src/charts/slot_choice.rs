use agenda_domain::{Appointment, Written, ledger::Intent};

use super::{Capabilities, SlotAddress};

/// The slot that `agendar` or `remarcar` asks for.
#[derive(Clone)]
pub(crate) struct SlotChoice {
    pub address: SlotAddress,
    pub procedure: Option<String>,
    pub plan: Option<u64>,
    /// Whether the call gave a `planId`, which for `particular` may be no plan.
    pub names_a_plan: bool,
}

impl SlotChoice {
    pub(super) fn asked_by(&self, intent: Intent, can: Capabilities) -> Intent {
        let intent = Intent { start: self.address.start, end: self.address.end, plan_id: self.plan, ..intent };
        if can.slots_are_rows {
            Intent { slot_id: Some(self.address.id.clone()), ..intent }
        } else {
            Intent { professional_id: self.address.professional_id.clone(), ..intent }
        }
    }

    pub(super) fn is_with(&self, professional_id: Option<&String>) -> bool {
        professional_id.zip(self.address.professional_id.as_ref()).is_none_or(|(booked, asked)| booked == asked)
    }

    /// Whether the call asked for a plan that the appointment is not known to have.
    pub(super) fn names_another_plan(&self, appointment: &Appointment) -> bool {
        self.names_a_plan && self.plan.map(|plan| plan.to_string()) != appointment.plan_id
    }

    /// Adds what only the request knows, unless staff have moved the appointment out of this slot.
    pub(super) fn describe(&self, mut written: Written) -> Written {
        let (appointment, address) = (&mut written.appointment, &self.address);
        appointment.specialty_id = appointment.specialty_id.take().or(self.procedure.clone());
        appointment.slot_id =
            address.start.is_none_or(|start| Some(start) == appointment.start).then(|| address.id.clone());
        written
    }
}
