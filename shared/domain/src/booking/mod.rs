//! `agendar`, on every provider. To follow one booking, read [`Booking::make`].

mod duplicate;
mod facts;
mod flow;
mod limits;

pub use facts::{BookingFacts, SEARCH_AGAIN};
pub use flow::{Booking, BookingOptions, check_phone, read_additional, read_notes};
pub use limits::{out_of_sight, unchecked};
