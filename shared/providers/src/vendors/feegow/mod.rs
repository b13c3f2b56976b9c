//! Feegow. One token opens every record and no write names its patient, so nothing is trusted that was not read.
//! `docs/vendors/feegow.md` says what is known of its API.

mod api;
mod catalog;
mod patients;
mod probes;
mod provider;
mod rows;
mod settings;
mod slot_id;
mod slots;
mod verbs;
mod writes;

pub(super) use provider::CONNECTOR;
pub(super) use settings::FEEGOW;
