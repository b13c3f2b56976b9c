//! The tools, carried out on each clinic system. `docs/architecture.md` says how to add one.

mod calendar;
mod charts;
mod clinic;
mod http;
mod probe;
mod profile;
mod provider;
mod runner;
mod scope;
mod setup;
mod tools;
mod vendor;
mod vendors;

pub use self::http::{Connection, Fault, Https, Reply, Transport, tls_with_system_roots};
pub use probe::{Finding, TestPatient};
pub use profile::{check_profile, read_profile_file};
pub use runner::Tools;
pub use setup::Setup;
pub use vendor::{Template, Vendor};
