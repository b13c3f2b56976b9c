//! What the agent leaves for the clinic's staff: an inbox of items, and counts of what it did. See `docs/reception.md`.
//!
//! `handover` and `filing` put items in, `closing` takes them out, and `inbox` seals them into a [`Store`].

mod closing;
mod counts;
mod filing;
mod handover;
mod inbox;
mod item;
mod memory;
mod notes;
mod reception;
mod seal;
mod store;

pub use closing::CloseError;
pub use counts::{Counter, Counts, Month, Report};
pub use handover::{HandedOver, Handover, HandoverError, MOST_OPEN_HANDOVERS};
pub use inbox::OpenItems;
pub use item::{Contact, Item, Kind, Reason, Visit};
pub use memory::MemoryStore;
pub use reception::Reception;
pub use store::{Row, Shelf, Store};
