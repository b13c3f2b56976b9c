//! The tools on a calendar: a system that stores rows, and knows no patients or hours.
//!
//! A vendor supplies the verbs of [`Calendar`] and declares its [`Capabilities`]. Which times are free, whose a row is,
//! and whether a write landed are decided here.

mod access;
mod agenda;
mod availability;
mod booking;
mod change;
mod clash;
mod comparison;
mod day;
mod evidence;
mod format_1;
mod keys;
mod listing;
mod lookup;
mod meaning;
pub(crate) mod requests;
mod row;
mod search;
mod stamp;
mod title;

mod update;
mod verbs;

use agenda_domain::practice::Practice;
pub(crate) use row::{END_OF_TIME, PLAUSIBLE_SECONDS, Row};
pub(crate) use stamp::{Origin, Stamp};
pub(crate) use verbs::{
    Calendar, Capabilities, ListError, ListQuery, NewRow, RowChange, Status, Window, WriteReply, read_step, write_step,
};

use crate::{Vendor, scope::Scope};

/// A clinic's calendar, for one call.
#[derive(Clone, Copy)]
pub(crate) struct CalendarClinic<'a> {
    pub scope: Scope<'a>,
    pub vendor: &'static Vendor,
    pub capabilities: Capabilities,
    pub calendar: &'a dyn Calendar,
    pub practice: &'a Practice,
}
