//! What happened during a call, beyond its result. Whoever learns it notes it with [`Call::note`].

use jiff::Timestamp;

use crate::{
    Appointment, Call,
    ledger::{Action, Claim, Patient, State},
    values::Phone,
};

pub enum Event {
    /// Whom the call is about, as far as it tells.
    Patient {
        name: Option<String>,
        phone: Option<Phone>,
    },
    /// The appointment that the call is about to change, as it stands.
    Changing(Box<Appointment>),
    Searched {
        found_any: bool,
    },
    /// The provider took this call's own write. For a move, `start` is the new time.
    Wrote {
        action: Action,
        start: Option<Timestamp>,
        found_by_another: bool,
    },
    /// A write has ended, and nothing shows whether it stands.
    Unsettled(OpenWrite),
    /// The outcome of another call's write has come to light.
    Settled {
        write: OpenWrite,
        landed: bool,
    },
    /// This appointment was moved without its plan.
    PlanNotKept(Box<Appointment>),
    /// This appointment cannot be confirmed, since nobody will be there.
    Clash(Box<Appointment>),
    CredentialsRefused,
    /// The call opened a new handover.
    HandedOver,
}

/// A write whose claim has no result.
pub struct OpenWrite {
    pub reference: String,
    pub action: Action,
    pub appointment_id: Option<String>,
    pub start: Option<Timestamp>,
    /// The provider answered with success, so its call was a success too.
    pub was_accepted: bool,
}

impl Event {
    pub fn patient(patient: &Patient) -> Self {
        Self::Patient {
            name: patient.name.as_ref().map(|name| name.as_given().to_owned()),
            phone: patient.phone.clone(),
        }
    }
}

impl Claim {
    /// For a call that has learnt from the agenda what came of this write. One that is running speaks for itself.
    pub fn note_outcome(&self, landed: bool, call: &Call) {
        if self.is_open() && !self.is_running(call.now()) {
            call.note(Event::Settled { write: self.into(), landed });
        }
    }
}

impl From<&Claim> for OpenWrite {
    fn from(claim: &Claim) -> Self {
        Self {
            reference: claim.reference.clone(),
            action: claim.intent.action,
            appointment_id: claim.intent.appointment_id.clone(),
            start: claim.intent.start,
            was_accepted: claim.state == State::MappingPending,
        }
    }
}
