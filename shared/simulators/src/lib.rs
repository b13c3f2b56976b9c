//! Simulated clinics, for the demo and the tests.
//!
//! [`Zpro`], [`Google`], [`Klingo`], [`Clinicall`] and [`Feegow`] are plain, deterministic values: a request and a
//! time go in, a response comes out.
//! [`Simulator`] puts any of them on a socket, with scripted faults, a request record and an agenda page.

mod busy;
mod calendar;
mod clinic;
pub mod clinicall;
pub mod dynamodb;
pub mod feegow;
pub mod google;
pub mod klingo;
mod page;
mod server;
mod staff;
mod switch;
mod wire;
pub mod zpro;

pub use calendar::time_zone;
pub use clinic::{Clinic, OTHER_ROUTE};
pub use clinicall::Clinicall;
pub use feegow::Feegow;
pub use google::Google;
pub use klingo::Klingo;
pub use page::Page;
pub use server::{Fault, SeenRequest, Simulator};
pub use switch::{Switch, Switches};
pub use zpro::Zpro;
