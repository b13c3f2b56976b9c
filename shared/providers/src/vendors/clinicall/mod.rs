//! ClinicAll. The evidence for its API is thin, so a reply that is not the known shape is always an error.
//! `docs/vendors/clinicall.md` says what is known.

mod agenda;
mod api;
mod catalog;
mod pages;
mod patient;
mod probes;
mod provider;
mod rows;
mod settings;
mod slot_id;
mod verbs;

pub(super) use provider::CONNECTOR;
pub(super) use settings::CLINICALL;
