//! The tools on a chart system: one that knows its patients and its free times.
//!
//! A vendor supplies the verbs of [`ChartSystem`] and declares its [`Capabilities`]. Which chart a call means, whose an
//! appointment is, and whether a write landed are decided here.

mod access;
mod booking;
mod capabilities;
mod catalog;
mod catalog_cache;
mod change;
mod confirmation;
mod evidence;
mod identification;
mod keys;
mod listing;
mod person;
mod pre_registration;
mod records;
mod registration;
pub(crate) mod requests;
mod search;
mod slot_choice;
mod slot_rows;
mod system;

pub(crate) use booking::book;
pub(crate) use capabilities::Capabilities;
pub(crate) use catalog::{CatalogKind, browse, catalog};
pub(crate) use catalog_cache::{Catalog, CatalogCache};
pub(crate) use change::{cancel, reschedule};
pub(crate) use confirmation::confirm;
pub(crate) use identification::{SEVERAL_PATIENTS, fits, identify};
pub(crate) use listing::list_own;
pub(crate) use records::{Chart, Occupant, Row, RowState, SlotAddress, SlotRow};
pub(crate) use registration::register;
pub(crate) use search::{FoundSlots, SlotFilter, search, slots_unreadable};
pub(crate) use slot_choice::SlotChoice;
pub(crate) use system::{ChartSystem, PLAN_NOT_ACCEPTED, TAKEN};
