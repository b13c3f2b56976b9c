//! What holds for every provider and every way of running: values, settings, tools, results and the ledger.
//! No I/O happens here; it comes in through the ports [`Dispatch`], [`SecretSource`] and [`ledger::Store`].

mod appointment;
mod arguments;
pub mod booking;
mod cached;
mod call;
mod call_event;
mod call_log;
pub mod catalog;
mod dispatch;
mod error;
pub mod ledger;
pub mod practice;
pub mod profile;
pub mod registration;
pub mod reminders;
pub mod requester;
pub mod results;
mod secret;
pub mod sender;
pub mod settings;
mod slot_query;
mod slot_search;
mod tool;
pub mod values;

pub use appointment::{Appointment, Slot};
pub use arguments::Arguments;
pub use cached::{Cached, SecretError, SecretSource};
pub use call::{Call, random_id};
pub use call_event::{Event, OpenWrite};
pub use call_log::log_call;
pub use dispatch::{Context, Dispatch, ToolRequest};
pub use error::{Code, Outcome, ToolError};
pub use results::{Answer, OwnAppointments, Written};
pub use secret::{CredentialParser, Secret, parse_client_tokens, parse_password, parse_tokens};
pub use settings::{SelfService, SettingError, Settings, is_loopback};
pub use slot_query::SlotQuery;
pub use slot_search::SlotSearch;
pub use tool::{Tool, ToolDefinition, ToolEffect};
