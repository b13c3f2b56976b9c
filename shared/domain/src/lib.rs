//! What holds for every provider and every way of running: values, settings, tools, results and the ledger.
//! No I/O happens here; it comes in through the ports [`Dispatch`], [`SecretSource`] and [`ledger::Store`].

mod arguments;
mod call;
mod catalog;
mod error;
pub mod ledger;
mod opening_hours;
mod results;
mod secret;
mod settings;
mod slot_query;
pub mod values;

pub use arguments::Arguments;
pub use call::{Call, Context, Dispatch, ToolRequest, random_id};
pub use catalog::{Function, Tool};
pub use error::{Code, Outcome, ToolError};
pub use opening_hours::OpeningHours;
pub use results::{Answer, Appointment, CatalogItem, Slot, Written};
pub use secret::{Secret, SecretError, SecretSource, parse_tokens};
pub use settings::{
    KlingoFlow, KlingoSettings, Provider, SelfService, SettingError, Settings, ZproSettings, is_loopback,
};
pub use slot_query::SlotQuery;
