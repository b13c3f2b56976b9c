//! What is served over HTTP: the MCP endpoint, and the day's list. It knows no provider.

mod auth;
mod endpoint;
mod refusal;
mod reminders;
mod server;

pub use auth::{Origins, find_token, is_token, refusal_for_staff};
pub use endpoint::Endpoint;
pub use refusal::{json_response, no_such_clinic, unavailable_clinic};
pub use reminders::Reminders;
