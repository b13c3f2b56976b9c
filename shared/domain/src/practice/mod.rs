//! A clinic whose system cannot say what is free: we work that out from its hours, professionals and services.

mod closed;
mod facts;
mod hours;
mod mentions;
mod people;
mod sections;
mod setup;
mod title;
mod visit;
mod written_hours;

pub use closed::ClosedDays;
pub use hours::OpeningHours;
pub use people::{Professional, Service};
pub use sections::SECTIONS;
pub use setup::Practice;
pub use title::Title;
pub use visit::{Busy, Visit};
