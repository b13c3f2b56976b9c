//! What every call to a provider has in common.

mod login;
mod request;
mod step;
mod tls;
mod transport;
mod turns;
mod upstream;
pub(crate) mod wire;

pub(crate) use login::LoginPause;
pub(crate) use request::{Request, without_nulls};
pub(crate) use step::{Effect, Patience, Step};
pub use tls::tls_with_system_roots;
pub use transport::{Connection, Fault, Https, Reply, Transport};
pub(crate) use upstream::Upstream;
