//! The ledger in a SQLite file, for `agenda serve`. No Lambda depends on this crate.

mod error;
mod file;
mod format;
mod identity;
mod reception;
mod store;

pub use error::OpenError;
pub use file::LedgerFile;
pub use reception::ReceptionTables;
pub use store::SqliteStore;
