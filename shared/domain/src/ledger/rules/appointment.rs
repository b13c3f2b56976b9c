//! An appointment's record: its changes happen one at a time.

use super::relation::Relation;
use crate::ledger::{claim::Claim, intent::Intent};

pub(super) fn relation(intent: &Intent, earlier: &Claim) -> Relation {
    if intent.is_same_change_as(&earlier.intent) { Relation::Repeat } else { Relation::Predecessor }
}
