//! A simulated Z-PRO.

mod agenda;
mod api;
mod appointment;
mod busy;
mod contacts;
mod controls;
mod envelope;
mod fields;
mod list;
mod professional;
mod reminder;
mod served;
mod view;

pub use agenda::Zpro;
pub use api::{API_ID, TOKEN};
pub use appointment::Appointment;
pub use contacts::Contact;
pub use envelope::Envelope;
pub use professional::Professional;
pub use reminder::ReminderRule;
