use jiff::{SignedDuration, Timestamp};

use crate::{
    Appointment, ToolError,
    ledger::{
        claim::{Claim, State},
        intent::Action,
        write::Evidence,
    },
};

/// What the ledger holds of an earlier write, once the provider was asked.
pub(crate) enum Verdict {
    Stands(Box<Appointment>),
    /// It has left its time, and may stand at another that staff gave it.
    Moved(Box<Appointment>),
    /// It stands in another name.
    Mismatched,
    /// It was booked too long ago to be taken on trust, and the read of it failed.
    Unchecked(ToolError),
    /// The provider accepted it, and nothing says otherwise.
    Presumed,
    Unknown,
    /// It does not stand, and can no longer land.
    Void,
}

/// An overdue claim is judged as unknown, never as free. `now` is from before the provider was asked.
pub(crate) fn verdict(claim: &Claim, evidence: Evidence, now: Timestamp, settle: SignedDuration) -> Verdict {
    let settled = claim.is_settled(now, settle);
    match (evidence, &claim.state) {
        (Evidence::Found(found), State::Done(then))
            if then.start.is_some() && found.start != then.start && claim.intent.booking_lock().is_some() =>
        {
            Verdict::Moved(found)
        }
        (Evidence::Undone, _) => Verdict::Void,
        (Evidence::Mismatched, _) => Verdict::Mismatched,
        (Evidence::Found(appointment), _) => Verdict::Stands(appointment),
        (Evidence::Elsewhere, State::Done(then)) if claim.intent.booking_lock().is_some() => {
            Verdict::Moved(then.clone())
        }
        (Evidence::Absent | Evidence::Elsewhere | Evidence::Displaced, _) if settled => Verdict::Void,
        // The provider has answered, so it is not still on its way.
        (Evidence::Displaced, State::MappingPending) => Verdict::Void,
        // Sent again, a confirmation does no harm, so one that cannot be looked up holds up nothing for ever.
        (_, State::InFlight | State::Unknown) if settled && claim.intent.action == Action::Confirm => Verdict::Void,
        (Evidence::Unreadable(failure), _)
            if claim.is_too_old_to_trust(now, settle) && claim.intent.booking_lock().is_some() =>
        {
            Verdict::Unchecked(failure)
        }
        (_, State::Done(appointment)) => Verdict::Stands(appointment.clone()),
        (_, State::Refused) => Verdict::Void,
        (_, State::MappingPending) => Verdict::Presumed,
        (_, State::InFlight | State::Unknown) => Verdict::Unknown,
    }
}
