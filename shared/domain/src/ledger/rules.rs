//! The ledger's state machine: pure functions of claims, evidence and time.

use jiff::{SignedDuration, Timestamp};

use super::{Action, Claim, Intent, Lock, State, claim::Role};
use crate::{Appointment, Call};

const KEPT_AFTER_APPOINTMENT: SignedDuration = SignedDuration::from_hours(7 * 24);
const KEPT_WITH_NO_DATE: SignedDuration = SignedDuration::from_hours(366 * 24);
const HOLD_LASTS: SignedDuration = SignedDuration::from_mins(10);

/// What the provider's agenda says of a write.
pub enum Evidence {
    Found(Box<Appointment>),
    /// Only from a complete, readable answer.
    Absent,
    Unreadable,
}

impl Evidence {
    pub fn found(appointment: Appointment) -> Self {
        Self::Found(Box::new(appointment))
    }

    /// The evidence that a search gives.
    pub fn of<E>(search: Result<Option<Appointment>, E>) -> Self {
        search.map_or(Self::Unreadable, |found| found.map_or(Self::Absent, Self::found))
    }
}

/// What an earlier claim is to a new write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    /// If it stands, the new write is a duplicate.
    Same,
    /// If it stands, a move would give the patient two appointments at one time.
    Clash,
    /// It only has to be over.
    Earlier,
}

/// What a new write does about an earlier claim.
#[derive(Debug, PartialEq)]
pub(super) enum Step {
    Pass,
    Wait,
    /// Treat its interval as taken.
    KeepOut,
    Look,
}

pub(super) enum Verdict {
    Stands(Box<Appointment>),
    /// The provider accepted it, and nothing says otherwise.
    Presumed,
    Unknown,
    Void,
}

/// The claims in `lock`'s record that bear on `intent`. Those with no result come first: a cancel that may have
/// landed must be judged before the booking that it would undo.
pub(super) fn rivals<'a>(intent: &Intent, lock: &Lock, claims: &'a [Claim]) -> Vec<&'a Claim> {
    let mut rivals = Vec::from_iter(claims.iter().filter(|claim| match lock.role {
        Role::Day => {
            intent.interval().zip(claim.intent.interval()).is_some_and(|(mine, theirs)| mine.overlaps(&theirs))
        }
        _ => claim.intent.lock_on(&lock.key).is_none_or(|theirs| lock.admits(theirs.variant.as_ref())),
    }));
    rivals.sort_by_key(|claim| claim.result().is_some());
    rivals
}

pub(super) fn relation(intent: &Intent, lock: &Lock, rival: &Claim) -> Relation {
    let theirs = &rival.intent;
    let same_change = (intent.action, &intent.appointment_id, intent.booking_lock())
        == (theirs.action, &theirs.appointment_id, theirs.booking_lock())
        && (intent.action == Action::Cancel || intent.end == theirs.end);
    let holds_this_time = theirs.booking_lock().is_some_and(|theirs| theirs.key == lock.key);
    match lock.role {
        Role::Appointment if same_change => Relation::Same,
        Role::Booking if holds_this_time && (intent.action != Action::Move || same_change) => Relation::Same,
        Role::Booking if holds_this_time && rival.result_id() != intent.appointment_id.as_deref() => Relation::Clash,
        _ => Relation::Earlier,
    }
}

pub(super) fn is_running(claim: &Claim, now: Timestamp) -> bool {
    claim.state == State::InFlight && now < claim.ends_at
}

/// Whether the write can no longer land.
pub(super) fn is_settled(claim: &Claim, now: Timestamp, settle: SignedDuration) -> bool {
    claim.result().is_some() || now >= claim.ends_at + settle
}

pub(super) fn step(lock: &Lock, rival: &Claim, relation: Relation, now: Timestamp, settle: SignedDuration) -> Step {
    match lock.role {
        _ if is_running(rival, now) => Step::Wait,
        // What has settled is in the agenda or nowhere, and the write reads the agenda next.
        Role::Day if is_settled(rival, now, settle) => Step::Pass,
        Role::Day => Step::KeepOut,
        _ if rival.result().is_some() && relation == Relation::Earlier => Step::Pass,
        _ => Step::Look,
    }
}

/// An overdue claim is judged as unknown, never as free. `settled` is as of before the provider was asked.
pub(super) fn verdict(claim: &Claim, evidence: Evidence, settled: bool) -> Verdict {
    match (evidence, &claim.state) {
        (Evidence::Found(appointment), _) => Verdict::Stands(appointment),
        (Evidence::Absent, _) if settled => Verdict::Void,
        (_, State::Done(appointment)) => Verdict::Stands(appointment.clone()),
        (_, State::Accepted) => Verdict::Presumed,
        (_, State::InFlight | State::Unknown) => Verdict::Unknown,
    }
}

/// Adds `claim` to a record, unless a rival came or changed since `judged` was read. Says whether it is in.
pub(super) fn place(
    claims: &mut Vec<Claim>,
    lock: &Lock,
    claim: &Claim,
    judged: &[Claim],
    settle: SignedDuration,
) -> bool {
    if claims.iter().any(|stored| stored.owner == claim.owner) {
        return true;
    }
    let unopposed = rivals(&claim.intent, lock, claims).into_iter().all(|rival| judged.contains(rival));
    if unopposed {
        claims.push(copy_for(lock, claim, settle));
    }
    unopposed
}

/// Gives the copy with `claim`'s owner token its new state. A result is never taken back.
pub(super) fn advance(claims: &mut Vec<Claim>, lock: &Lock, claim: &Claim, settle: SignedDuration) {
    let Some(position) = own_copy(claims, claim) else { return };
    claims.remove(position);
    if claim.result().is_some() && lock.role != Role::Day {
        let changed = claim.intent.appointment_id.as_deref();
        claims.retain(|earlier| {
            let same_appointment = changed.is_some() && earlier.result_id() == changed;
            !(same_appointment || lock.role == Role::Appointment && earlier.result().is_some())
        });
    }
    if claim.result().is_none() || lock.role != Role::Vacated {
        claims.push(copy_for(lock, claim, settle));
    }
}

/// Removes the copy with `claim`'s owner token, unless it has gained a result since `claim` was read.
pub(super) fn withdraw(claims: &mut Vec<Claim>, claim: &Claim) {
    if let Some(position) = own_copy(claims, claim) {
        claims.remove(position);
    }
}

fn own_copy(claims: &[Claim], claim: &Claim) -> Option<usize> {
    claims
        .iter()
        .position(|stored| stored.owner == claim.owner && (stored.result().is_none() || claim.result().is_some()))
}

fn copy_for(lock: &Lock, claim: &Claim, settle: SignedDuration) -> Claim {
    let start = claim.result().and_then(|appointment| appointment.start).or(claim.intent.start);
    let expires_at = match (lock.role, claim.intent.action, start) {
        // A reservation outlives every call that may have read the agenda before its write landed.
        (Role::Day, ..) if claim.result().is_some() => claim.ends_at + Call::BUDGET * 2,
        (Role::Day, ..) => claim.ends_at + settle + Call::BUDGET * 2,
        (_, Action::Hold, _) => claim.ends_at + HOLD_LASTS,
        (.., Some(start)) => start.max(claim.ends_at) + KEPT_AFTER_APPOINTMENT,
        (.., None) => claim.ends_at + KEPT_WITH_NO_DATE,
    };
    Claim { expires_at, ..claim.clone() }
}
