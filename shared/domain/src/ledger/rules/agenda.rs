//! The record of a stretch of the agenda: of patients racing for overlapping times, one wins.

use super::relation::Relation;
use crate::ledger::{claim::Claim, intent::Intent, write::Write};

/// Two professionals can be booked for one time, but not by one patient. A write that names none may take any.
pub(super) fn relation(write: &impl Write, intent: &Intent, earlier: &Claim) -> Option<Relation> {
    let (people, earlier) = (write.people(), &earlier.intent);
    let professionals = intent.professional_id.as_ref().zip(earlier.professional_id.as_ref());
    let wants_its_chair = !write.may_overlap_others() && professionals.is_none_or(|(mine, theirs)| mine == theirs);
    // A row that is being moved may have its patient's name only in its title.
    let may_be_its_patient = people.is_patient_of(earlier)
        || people.patient.phone.as_ref().is_some_and(|phone| earlier.is_for_phone(people.keys, phone));
    // A write with no length takes the whole stretch.
    let overlaps = intent.interval().zip(earlier.interval()).is_none_or(|(mine, theirs)| mine.overlaps(&theirs));
    (overlaps && (wants_its_chair || may_be_its_patient)).then_some(Relation::Reservation)
}
