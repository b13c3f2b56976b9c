//! Klingo. `docs/vendors/klingo.md` says what is known of its API.

mod api;
mod catalog;
mod day;
mod price;
mod probes;
mod provider;
mod refusals;
mod registration;
mod reserving;
mod session;
mod settings;
mod slots;
mod verbs;
mod voucher;

pub(super) use provider::CONNECTOR;
pub(super) use settings::KLINGO;
