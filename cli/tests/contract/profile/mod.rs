//! The profile's file: how it is checked, typed, stored and served.

mod check;
mod doctor;
mod examples;
mod serving;
mod stored;
mod typed;

use crate::practice::*;
