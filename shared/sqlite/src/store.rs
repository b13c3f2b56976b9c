use std::sync::Arc;

use agenda_domain::ledger::{FORMAT, Key, Record, Replacement, Scan, Store, StoreError};
use async_trait::async_trait;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, Transaction, TransactionBehavior, ffi};
use tokio::{
    sync::{Mutex, oneshot},
    task::spawn_blocking,
};

use crate::{file::without_waiting, identity::Identity};

const READ_ONE: &str = "SELECT format, revision, claims, expires_at FROM records WHERE id = ? AND expires_at > ?";
const READ_ALL: &str = "SELECT format, revision, claims, expires_at FROM records WHERE expires_at > ?";
const READ_REVISION: &str = "SELECT revision FROM records WHERE id = ?";
const REMOVE_EXPIRED: &str = "DELETE FROM records WHERE expires_at <= ?";
const REPLACE: &str = "REPLACE INTO records (id, format, revision, claims, expires_at) VALUES (?, ?, ?, ?, ?)";

pub struct SqliteStore(Arc<Mutex<Database>>);

pub(crate) struct Database {
    pub connection: Connection,
    identity: Identity,
    /// Expired records were deleted, and their bytes stay until the log is moved into the file and emptied.
    pub has_remains: bool,
}

impl SqliteStore {
    pub(crate) fn new(connection: Connection, identity: Identity) -> Self {
        Self(Arc::new(Mutex::new(Database { connection, identity, has_remains: false })))
    }

    /// On another thread, since it waits for the disk and for other processes. Callers take turns, and one that
    /// gives up before its turn does nothing. `work` can ask whether its caller has given up since.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database, &dyn Fn() -> bool) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut database = self.0.clone().lock_owned().await;
        let (answer, answered) = oneshot::channel();
        spawn_blocking(move || {
            let result = database.identity.check().and_then(|()| work(&mut database, &|| answer.is_closed()));
            let has_succeeded = result.is_ok();
            let _ = answer.send(result);
            if has_succeeded && database.has_remains {
                database.erase_remains();
            }
        });
        answered.await.unwrap_or_else(|_| Err(StoreError::unanswered("SQLite: its thread stopped")))
    }
}

impl Database {
    fn write(
        &mut self,
        replacements: &[Replacement],
        now: Timestamp,
        was_given_up: &dyn Fn() -> bool,
    ) -> Result<bool, StoreError> {
        let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map_err(refused)?;
        let expired =
            transaction.prepare_cached(REMOVE_EXPIRED).and_then(|mut remove| remove.execute([now.as_second()]));
        let expired = expired.map_err(refused)?;
        if !replace(&transaction, replacements).map_err(refused)? {
            return Ok(false);
        }
        // The wait for the lock may have been long. A claim that landed now would hold up a call that was told to repeat.
        if was_given_up() {
            return Err(StoreError::refused("its call gave up"));
        }
        transaction.commit().map_err(uncommitted)?;
        self.has_remains |= expired > 0;
        // What went into a file that was lost meanwhile protects nothing, unless that file is put back.
        self.identity.check().map(|()| true).map_err(|lost| StoreError::unanswered(lost.cause))
    }

    /// Another process's read, such as a backup, leaves it for the next time.
    fn erase_remains(&mut self) {
        let was_blocked = without_waiting(&mut self.connection, |connection| {
            connection.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))
        });
        self.has_remains = was_blocked.unwrap_or(true);
    }
}

#[async_trait]
impl Store for SqliteStore {
    async fn read(&self, keys: &[Key], now: Timestamp) -> Result<Vec<Record>, StoreError> {
        let keys = keys.to_vec();
        self.run(move |database, _| {
            let snapshot = database.connection.transaction().map_err(refused)?;
            let mut query = snapshot.prepare_cached(READ_ONE).map_err(refused)?;
            let read = |key: &Key| {
                let stored = query.query_row((key.as_str(), now.as_second()), decode).optional().map_err(refused)?;
                stored.unwrap_or(Ok(Record::default()))
            };
            keys.iter().map(read).collect()
        })
        .await
    }

    async fn write(&self, replacements: &[Replacement], now: Timestamp) -> Result<bool, StoreError> {
        let replacements = replacements.to_vec();
        self.run(move |database, was_given_up| database.write(&replacements, now, was_given_up)).await
    }

    async fn scan(&self, now: Timestamp) -> Result<Scan, StoreError> {
        self.run(move |database, _| {
            let mut query = database.connection.prepare(READ_ALL).map_err(refused)?;
            query.query_map([now.as_second()], decode).and_then(Iterator::collect).map_err(refused)
        })
        .await
    }
}

/// Stops at the first replacement that does not fit, and the transaction must then be dropped.
fn replace(transaction: &Transaction, replacements: &[Replacement]) -> rusqlite::Result<bool> {
    let (mut read, mut write) = (transaction.prepare_cached(READ_REVISION)?, transaction.prepare_cached(REPLACE)?);
    for replacement @ Replacement { key, record, .. } in replacements {
        let stored: Option<String> = read.query_row([key.as_str()], |row| row.get(0)).optional()?;
        if !replacement.fits(stored.as_deref()) {
            return Ok(false);
        }
        write.execute((key.as_str(), FORMAT, &record.revision, record.encoded_claims(), record.expires_at))?;
    }
    Ok(true)
}

/// The outer error is SQLite's, the inner one the record's.
fn decode(row: &Row) -> rusqlite::Result<Result<Record, StoreError>> {
    let (format, revision, claims, expires_at): (_, _, String, _) = row.try_into()?;
    Ok(Record::decode(format, revision, &claims, expires_at))
}

pub(crate) fn refused(error: rusqlite::Error) -> StoreError {
    StoreError::refused(format!("SQLite: {error}"))
}

/// A commit that could not be written out never counts. After another failure, such as that of its sync, it may.
fn uncommitted(error: rusqlite::Error) -> StoreError {
    let code = error.sqlite_error().map(|error| error.extended_code.get());
    StoreError { may_have_written: !matches!(code, Some(ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE)), ..refused(error) }
}
