//! The ledger's decisions, as pure functions. Each kind of record says how its claims bear on a new write.

mod agenda;
mod appointment;
mod booking;
mod relation;
mod rivals;

mod verdict;

pub(super) use relation::Relation;
pub(super) use rivals::{Rival, rivals};
pub(super) use verdict::{Verdict, verdict};
