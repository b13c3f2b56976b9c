//! Sends a write that was claimed, and records what came of it.

use super::{
    claim::{Claim, State},
    conclusion::{Conclusion, mapping_pending, written},
    edits::Snapshot,
    lock::Kind,
    records::Records,
    write::{Evidence, Sent, Write},
};
use crate::{Appointment, Event, Outcome, ToolError};

/// The right to send one write, once.
pub(crate) struct Claimed<'a> {
    pub(super) claim: Claim,
    /// The claim's records as they were written.
    pub(super) known: Snapshot,
    pub(super) records: Records<'a>,
}

impl Claimed<'_> {
    pub(crate) async fn send(self, write: &impl Write) -> Result<Conclusion, ToolError> {
        let Self { mut claim, known, records } = self;
        let sent = write.send(&mut claim).await;
        claim.ends_at = records.call.now();
        let own = |written| Ok(Conclusion::Written(Box::new(written)));
        let (state, conclusion) = match look_if_unclear(sent, write, &claim).await {
            Ok(Sent::Done(appointment)) => {
                (State::Done(Box::new(appointment.clone())), own(written(&claim.intent, appointment)))
            }
            Ok(Sent::Already(appointment)) => {
                let conclusion = Conclusion::duplicate(appointment.clone(), write.people(), &known);
                // Left in flight, the claim would later be taken to have made that appointment.
                if records.advance(&as_found(&claim, appointment), known).await.is_err() {
                    records.take_back(&claim).await;
                }
                return Ok(conclusion);
            }
            Ok(Sent::MappingPending) => (State::MappingPending, own(mapping_pending(&claim))),
            Err(refusal) if refusal.outcome == Outcome::Unchanged => {
                if records.withdraw(&claim, known).await.is_err() {
                    records.take_back(&claim).await;
                }
                return Err(refusal);
            }
            Ok(Sent::Denied(lost)) | Err(lost) => {
                (State::Unknown, Err(ToolError { reference: Some(claim.reference.clone()), ..lost }))
            }
        };
        // The provider's answer holds even if it cannot be recorded: the claim then goes overdue, which is safe.
        let claim = Claim { state, ..claim };
        let found_by_another = records.advance(&claim, known).await == Ok(false);
        if conclusion.is_ok() {
            records.call.note(Event::Wrote { action: claim.intent.action, start: claim.start(), found_by_another });
        }
        if claim.is_open() && !found_by_another {
            records.call.note(Event::Unsettled((&claim).into()));
        }
        conclusion
    }
}

/// A write with no clear answer is looked for once in the agenda.
async fn look_if_unclear(sent: Result<Sent, ToolError>, write: &impl Write, claim: &Claim) -> Result<Sent, ToolError> {
    let (unclear, was_denied) = match sent {
        Ok(Sent::Denied(unclear)) => (unclear, true),
        Err(unclear) if unclear.outcome == Outcome::Unknown => (unclear, false),
        clear => return clear,
    };
    match write.find_in_agenda(claim).await {
        Evidence::Found(appointment) => Ok(Sent::Done(*appointment)),
        Evidence::Absent if was_denied => {
            Err(ToolError::transient(unclear.code, "O sistema da clínica não aceitou a alteração."))
        }
        _ => Err(unclear),
    }
}

/// Asking for an appointment that somebody else made does not make it this sender's.
fn as_found(claim: &Claim, appointment: Appointment) -> Claim {
    let mut found = Claim { state: State::Done(Box::new(appointment)), ..claim.clone() };
    if found.intent.appointment_id.is_none() {
        (found.intent.plan_id, found.intent.notes_digest) = (None, None);
        found.intent.senders.clear();
        found.intent.locks.retain(|lock| lock.kind != Kind::Sender);
    }
    found
}
