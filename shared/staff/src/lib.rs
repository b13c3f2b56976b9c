//! `/inbox`, `/report` and the page `/recepcao`. Only the function `recepcao` and the command line link this crate.

mod api;
mod page;
mod request;
mod staff;

pub use staff::Staff;
