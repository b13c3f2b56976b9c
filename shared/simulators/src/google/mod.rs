//! A simulated Google Calendar, with the token endpoint of one service account.

mod account;
mod agenda;
mod api;
mod busy;
mod controls;
mod event;
mod fields;
mod list;
mod refusal;
mod served;
mod view;

pub use account::{EMAIL, SCOPE, TOKEN_PREFIX, key_file, revoked_key_file};
pub use agenda::{CALENDAR_ID, Google, Role};
pub use event::{Event, Moment};
