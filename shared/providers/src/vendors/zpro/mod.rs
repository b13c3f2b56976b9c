//! Z-PRO. `docs/vendors/zpro.md` says what is known of its API.

mod api;
mod listing;
mod page;
mod probes;
mod provider;
mod row;
mod settings;
mod trust;
mod verbs;
mod windows;

pub(super) use provider::CONNECTOR;
pub(super) use settings::ZPRO;
