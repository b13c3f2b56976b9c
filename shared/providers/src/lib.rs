//! The tools, carried out on each clinic system.

mod klingo;
mod probe;
mod sender;
mod tools;
mod transport;
mod upstream;
mod wire;
mod zpro;

pub use probe::Probe;
pub use tools::{InProcess, Tools};
pub use transport::{Connection, Fault, Https, Reply, Transport};
