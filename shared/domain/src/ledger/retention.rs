//! Which copies of a claim are kept, and for how long.

use std::cmp::Reverse;

use jiff::SignedDuration;

use super::{
    claim::{Claim, State},
    intent::Action,
    lock::{Kind, Lock},
};
use crate::{Appointment, Call};

const KEPT_AFTER_APPOINTMENT: SignedDuration = SignedDuration::from_hours(7 * 24);
const KEPT_WITH_NO_DATE: SignedDuration = SignedDuration::from_hours(366 * 24);
const REGISTRATION_KEPT: SignedDuration = SignedDuration::from_hours(730 * 24);
const TRY_COUNTS_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);
const HOLD_LASTS: SignedDuration = SignedDuration::from_mins(10);
/// Staff may postpone a booking, and its sender's record and its confirmation are then needed long after its first time.
const KEPT_IN_CASE_IT_IS_POSTPONED: SignedDuration = SignedDuration::from_hours(180 * 24);
/// The largest `per_sender`.
pub const MOST_CLAIMS_OF_A_SENDER: usize = 100;
/// A record may have 400 KB in DynamoDB.
const MOST_BYTES_OF_A_SENDER: usize = 390_000;
/// With so few claims, a record fits whatever their texts.
const CLAIMS_THAT_ALWAYS_FIT: usize = 10;

/// Adds a copy of `claim` to the record of `lock`. A sender's makes room at the cost of those that would expire first.
pub(super) fn add(lock: &Lock, claim: &Claim, claims: &mut Vec<Claim>, settle: SignedDuration) {
    if lock.kind == Kind::Sender && claims.len() >= MOST_CLAIMS_OF_A_SENDER {
        claims.sort_by_key(|claim| Reverse((claim.intent.action != Action::Cancel, claim.expires_at)));
        claims.truncate(MOST_CLAIMS_OF_A_SENDER - 1);
    }
    claims.push(copy_for(lock, claim, settle));
    if lock.kind == Kind::Sender && claims.len() > CLAIMS_THAT_ALWAYS_FIT {
        let bytes = serde_json::to_vec(claims).map_or(0, |json| json.len());
        claims.iter_mut().filter(|_| bytes > MOST_BYTES_OF_A_SENDER).for_each(shed_texts);
    }
}

/// Leaves what it takes to count a booking and to find it. The record of its time keeps the rest.
fn shed_texts(claim: &mut Claim) {
    claim.intent.instructions = None;
    claim.intent.locks.retain(|lock| lock.kind != Kind::Agenda);
    if let State::Done(appointment) = &mut claim.state {
        let (id, status, start, end) =
            (appointment.id.take(), appointment.status.clone(), appointment.start, appointment.end);
        **appointment = Appointment { id, status, start, end, ..Appointment::default() };
    }
}

/// A time that was given up needs no record once that is known.
pub(super) fn keeps(lock: &Lock, claim: &Claim) -> bool {
    claim.is_open() || lock.kind != Kind::Vacated
}

/// Whether `done`, which has just gained its result, makes an `earlier` claim in the record of `lock` obsolete.
pub(super) fn supersedes(done: &Claim, lock: Option<&Lock>, earlier: &Claim) -> bool {
    // A confirmation leaves the booking as it is.
    let changed = done.intent.appointment_id.as_deref().filter(|_| done.intent.action != Action::Confirm);
    let is_latest_change = lock.is_some_and(|lock| lock.kind == Kind::Appointment) && !earlier.is_open();
    is_latest_change || changed.is_some() && earlier.result_id() == changed
}

/// The claim as the record of `lock` holds it.
fn copy_for(lock: &Lock, claim: &Claim, settle: SignedDuration) -> Claim {
    let expires_at = match (lock.kind, claim.intent.action, claim.start()) {
        (Kind::Agenda, _, Some(start)) if claim.intent.keeps_time => claim.intent.end.unwrap_or(start),
        // A reservation outlives every call that may have read the agenda before its write landed.
        (Kind::Agenda, ..) if claim.is_open() => claim.ends_at + settle + Call::BUDGET * 2,
        (Kind::Agenda, ..) => claim.ends_at + Call::BUDGET * 2,
        (Kind::Registry, ..) => claim.ends_at + REGISTRATION_KEPT,
        (Kind::Tries, ..) => claim.ends_at + TRY_COUNTS_FOR,
        (_, Action::Hold, _) => claim.ends_at + HOLD_LASTS,
        (Kind::Sender, Action::Book | Action::Move, Some(start)) | (_, Action::Confirm, Some(start)) => {
            start.max(claim.ends_at) + KEPT_IN_CASE_IT_IS_POSTPONED
        }
        (.., Some(start)) => start.max(claim.ends_at) + KEPT_AFTER_APPOINTMENT,
        (.., None) => claim.ends_at + KEPT_WITH_NO_DATE,
    };
    let mut copy = Claim { expires_at, ..claim.clone() };
    if !claim.is_open() && lock.kind != Kind::Agenda {
        // Those copies are soon gone, and would only make this one larger.
        copy.intent.locks.retain(|lock| lock.kind != Kind::Agenda);
    }
    copy
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::{
        ledger::{Keys, Patient, People},
        sender::Sender,
        values::{Name, Phone},
    };

    #[test]
    fn a_full_senders_record_with_the_longest_texts_fits_dynamodb() {
        let (keys, text) = (Keys::new(&"chave".into()), |length| Some("🦷".repeat(length)));
        let name =
            Name::parse(&Vec::from_iter((b'a'..=b'z').map(|letter| format!("{}nésia", letter as char))).join(" "));
        let patient = Patient { name: name.ok(), phone: Phone::parse("31975310246").ok(), ..Patient::default() };
        let lock = |kind| Lock::new(kind, keys.digest(&["record"]));
        let mut intent =
            People::new(&keys, patient, &Sender::default()).makes(Action::Book, vec![lock(Kind::Agenda); 51]);
        (intent.instructions, intent.service, intent.professional_id) = (text(1_000), text(100), text(100));
        let appointment = Appointment {
            instructions: text(1_000),
            professional: text(100),
            service: text(100),
            ..Appointment::default()
        };
        let (claim, mut claims) =
            (Claim::new(intent, State::Done(Box::new(appointment)), Timestamp::UNIX_EPOCH), Vec::new());
        for _ in 0..=MOST_CLAIMS_OF_A_SENDER {
            add(&lock(Kind::Sender), &claim, &mut claims, SignedDuration::ZERO);
            assert!(serde_json::to_vec(&claims).unwrap().len() < 400_000, "{} claims", claims.len());
        }
        assert_eq!(claims.len(), MOST_CLAIMS_OF_A_SENDER);
    }
}
