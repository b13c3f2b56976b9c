//! The ledger in a SQLite file, for `agenda serve`. No Lambda depends on this crate.

mod error;
mod file;
mod format;
mod identity;
mod store;

pub use error::OpenError;
pub use file::LedgerFile;
pub use store::SqliteStore;
