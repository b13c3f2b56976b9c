use super::{agenda, appointment, booking, relation::Relation};
use crate::ledger::{
    claim::Claim,
    edits::Snapshot,
    intent::{Action, Intent},
    keys::Key,
    lock::Kind,
    write::Write,
};

/// An earlier claim that bears on a new write.
pub(crate) struct Rival<'a> {
    /// The record in which it was met.
    pub key: &'a Key,
    pub claim: &'a Claim,
    pub relation: Relation,
}

/// In the order in which they are to be faced.
pub(crate) fn rivals<'a>(write: &'a impl Write, intent: &'a Intent, records: &'a Snapshot) -> Vec<Rival<'a>> {
    let mut rivals = Vec::new();
    for lock in intent.locks.iter().chain(write.former_locks()) {
        for claim in records.claims(&lock.key) {
            let relation = match lock.kind {
                Kind::Appointment => Some(appointment::relation(intent, claim)),
                Kind::Booking | Kind::Vacated => booking::relation(intent, lock, write.people(), claim),
                Kind::Agenda => agenda::relation(write, intent, claim),
                // One sender's bookings take turns, so that the cap and the question hold for calls made at once.
                Kind::Sender => matches!(intent.action, Action::Book | Action::Hold).then_some(Relation::Counted),
                // A registration judges these itself, once they have ended.
                Kind::Registry | Kind::Tries => Some(Relation::Counted),
            };
            rivals.extend(relation.map(|relation| Rival { key: &lock.key, claim, relation }));
        }
    }
    // A cancel that may have landed is judged before the booking that it would undo.
    rivals.sort_by_key(|rival| (!rival.relation.must_be_over(), !rival.claim.is_open()));
    rivals
}
