//! The record of a stretch of the agenda: of patients racing for overlapping times, one wins.

use super::relation::Relation;
use crate::ledger::{claim::Claim, intent::Intent, people::People};

/// Two professionals can be booked for one time, but not by one patient. A write that names none may take any.
pub(super) fn relation(intent: &Intent, people: &People, earlier: &Claim) -> Option<Relation> {
    let professionals = intent.professional_id.as_ref().zip(earlier.intent.professional_id.as_ref());
    // A write with no length takes the whole stretch.
    let intervals = intent.interval().zip(earlier.intent.interval());
    let competes = intervals.is_none_or(|(mine, theirs)| mine.overlaps(&theirs))
        && (professionals.is_none_or(|(mine, theirs)| mine == theirs) || people.is_patient_of(&earlier.intent));
    competes.then_some(Relation::Reservation)
}
