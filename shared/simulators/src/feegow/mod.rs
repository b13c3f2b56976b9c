//! A simulated Feegow.

mod agenda;
mod api;
mod booking;
mod catalogue;
mod changes;
mod controls;
mod fields;
mod patients;
mod people;
mod refusal;
mod row;
mod search;
mod served;
mod slots;
mod view;

pub use agenda::{Feegow, MoveStyle};
pub use api::TOKEN;
pub use catalogue::{CARDIOLOGY, INSURER, PLAN, Procedure, Professional};
pub use people::*;
pub use row::{BOOKED, CANCELLED, CANCELLED_BY_DOCTOR, CONFIRMED, MOVED, Row};
