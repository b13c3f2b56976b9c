//! A booking's record: a patient has one appointment at one time.

use super::relation::Relation;
use crate::ledger::{
    claim::Claim,
    intent::{Action, Intent},
    lock::{Kind, Lock},
    people::People,
};

pub(super) fn relation(intent: &Intent, lock: &Lock, people: &People, earlier: &Claim) -> Option<Relation> {
    let theirs = earlier.intent.lock_on(&lock.key)?;
    let is_same_variant = lock.admits(theirs.variant.as_ref());
    let is_being_changed = intent.appointment_id.as_deref().is_some_and(|id| earlier.is_about(id));
    let is_same_patient = match earlier.intent.patient {
        Some(_) => people.is_patient_of(&earlier.intent),
        None => is_same_variant,
    };
    if !is_same_patient && !is_being_changed {
        return None;
    }
    Some(match intent.action {
        _ if lock.kind == Kind::Vacated || theirs.kind == Kind::Vacated => Relation::Predecessor,
        Action::Move if intent.is_same_change_as(&earlier.intent) => Relation::Repeat,
        // The appointment that is being moved is no obstacle to itself.
        Action::Move if is_being_changed => Relation::Predecessor,
        Action::Move => Relation::Clash,
        _ if is_same_variant => Relation::Repeat,
        _ => Relation::Clash,
    })
}
