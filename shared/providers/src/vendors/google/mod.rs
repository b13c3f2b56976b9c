//! Google Calendar. `docs/vendors/google.md` says what is known of its API.

mod api;
mod description;
mod event;
mod grant;
mod key;
mod probes;
mod provider;
mod settings;
mod verbs;

pub(super) use provider::CONNECTOR;
pub(super) use settings::GOOGLE;
