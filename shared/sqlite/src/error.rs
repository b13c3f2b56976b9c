use std::io;

use rusqlite::ErrorCode;

use crate::format::VERSION;

/// Why a file cannot serve as the ledger. Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("does not exist; check the path, or start `agenda serve`, which makes it")]
    Missing,
    #[error("cannot be made, since its folder does not exist; make the folder, or correct the path")]
    NoFolder,
    #[error("is gone, but its -wal file is still there; put the ledger back, or remove that file to start a new one")]
    OrphanedLog,
    #[error("is not a ledger; restore it from a backup, or give a path where there is no file yet")]
    Foreign,
    #[error("is damaged; restore it from a backup, or move it away to start a new one")]
    Damaged,
    #[error("is in format {0}, and this release reads up to {VERSION}; run the release that wrote it, or a newer one")]
    LaterFormat(i64),
    #[error("belongs to the clinic {0:?}; correct CLINIC_ID, or give this clinic a file of its own")]
    OtherClinic(String),
    #[error(
        "cannot be used ({0}); check that this user may write to it, to its -wal and -shm files and to its folder, and that the disk has room"
    )]
    Unusable(String),
}

impl From<rusqlite::Error> for OpenError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            // `Unknown` is SQLite's error for a table or a column that is not there.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => Self::Damaged,
            Some(_) => Self::Unusable(error.to_string()),
        }
    }
}

impl From<io::Error> for OpenError {
    fn from(error: io::Error) -> Self {
        Self::Unusable(error.kind().to_string())
    }
}
