//! A simulated Z-PRO and a simulated Klingo, for the demo and the tests.
//!
//! [`Zpro`] and [`Klingo`] are plain, deterministic values: a request and a time go in, a response comes out.
//! [`Simulator`] puts either on a socket, with scripted faults, a request record and an agenda page.

pub mod klingo;
mod page;
mod server;
mod wire;
pub mod zpro;

use std::collections::BTreeMap;

use http::{Request, Response};
use jiff::{Timestamp, tz::TimeZone};
use serde_json::Value;

pub use klingo::Klingo;
pub use page::Page;
pub use server::{Fault, SeenRequest, Simulator};
pub use zpro::Zpro;

/// The name of every request that is no route of the provider's API.
pub const OTHER_ROUTE: &str = "other";

/// What a [`Simulator`] needs of a provider.
pub trait Clinic: Send + 'static {
    /// The names that faults and the request record give to the routes.
    const ROUTES: &'static [&'static str];

    /// One of [`Self::ROUTES`], or [`OTHER_ROUTE`].
    fn route(request: &Request<Vec<u8>>) -> &'static str;

    /// The agenda-mcp settings, token included, that reach this provider at `url`.
    fn settings(url: &str) -> BTreeMap<String, String>;

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>>;

    /// The whole agenda, for scripts.
    fn agenda(&self, now: Timestamp) -> Value;

    fn page(&self) -> Page;
}

/// Both clinics are in São Paulo.
pub fn time_zone() -> TimeZone {
    TimeZone::get("America/Sao_Paulo").expect("the zone database is bundled")
}
