//! How a write's way through the ledger ends, and the answer for each ending.

use super::{claim::Claim, edits::Snapshot, intent::Intent, people::People};
use crate::{Appointment, Code, ToolError, Written};

pub(crate) enum Conclusion {
    /// This call's own write was sent, and the provider took it.
    Written(Box<Written>),
    /// What was asked for already stands, by this earlier write or by none that the ledger knows.
    Duplicate { appointment: Box<Appointment>, earlier: Option<Box<Claim>> },
    /// An earlier write stands in the way, and nothing was sent.
    Stopped { obstacle: Obstacle, earlier: Box<Claim> },
}

pub(crate) enum Obstacle {
    /// The provider accepted the same write, and has not shown it since.
    MappingPending,
    /// It may have landed, or may yet.
    Unknown,
    /// It gave the patient another appointment at that time.
    Clash,
    /// Its appointment now stands in another name.
    Mismatched,
    /// It was booked a while ago, and this read of it failed.
    Unchecked(ToolError),
}

impl Conclusion {
    /// For an appointment that the provider showed: with the claim that made it, if `records` hold one.
    pub(super) fn duplicate(appointment: Appointment, people: &People, records: &Snapshot) -> Self {
        let earlier = appointment.id.as_deref().and_then(|id| people.booking_of(id, records.all_claims()));
        Self::Duplicate { appointment: Box::new(appointment), earlier: earlier.cloned().map(Box::new) }
    }

    pub(crate) fn answer(&self, intent: &Intent) -> Result<Written, ToolError> {
        match self {
            Self::Written(written) => Ok((**written).clone()),
            Self::Duplicate { appointment, earlier } => {
                // The plan is the one that it was booked with, whatever this call names.
                let unknown = Intent::new(intent.action, Vec::new());
                let made_by = earlier.as_ref().map_or(&unknown, |claim| &claim.intent);
                Ok(Written { action: intent.action, duplicate: true, ..written(made_by, (**appointment).clone()) })
            }
            Self::Stopped { obstacle: Obstacle::MappingPending, earlier } => {
                Ok(Written { duplicate: true, action: intent.action, ..mapping_pending(earlier) })
            }
            Self::Stopped { obstacle: Obstacle::Unknown, earlier } => Err(earlier.outcome_unknown()),
            Self::Stopped { obstacle: Obstacle::Unchecked(failure), earlier } => {
                let message = "Esse horário foi agendado antes para este paciente, mas não foi possível conferir agora se ele \
                    continua valendo. Não o confirme e não agende outro horário: repita a mesma chamada em instantes, ou \
                    encaminhe o paciente à recepção.";
                Err(ToolError {
                    reference: Some(earlier.reference.clone()),
                    ..ToolError::unchanged(failure.code, message)
                })
            }
            Self::Stopped { obstacle: Obstacle::Clash, .. } => Err(ToolError::patient_is_busy()),
            Self::Stopped { obstacle: Obstacle::Mismatched, .. } => Err(ToolError::in_another_name()),
        }
    }
}

impl Claim {
    /// The answer to a call that this write, whose outcome is unknown, holds up.
    pub fn outcome_unknown(&self) -> ToolError {
        let cause = "Um pedido anterior deste paciente ainda não foi confirmado pela clínica.";
        ToolError { reference: Some(self.reference.clone()), ..ToolError::unknown(Code::OutcomeUnknown, cause) }
    }
}

pub(super) fn written(intent: &Intent, appointment: Appointment) -> Written {
    Written {
        action: intent.action,
        appointment: intent.complete(appointment),
        duplicate: false,
        mapping_pending: None,
        notes_saved: None,
        remarks: Vec::new(),
    }
}

pub(super) fn mapping_pending(claim: &Claim) -> Written {
    Written {
        mapping_pending: Some(claim.reference.clone()),
        ..written(&claim.intent, claim.intent.appointment("accepted"))
    }
}
