//! Reception's store: two more tables in the ledger's file, made when reception is first turned on.

use agenda_domain::ledger::StoreError;
use agenda_reception::{Counter, Counts, Month, Row, Shelf, Store};
use async_trait::async_trait;
use jiff::{Timestamp, civil::Date};
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};

use crate::{
    SqliteStore,
    file::without_waiting,
    store::{Database, refused},
};

/// A release that does not know these tables ignores them, so the file keeps its version.
pub(crate) const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS reception_rows (
        shelf TEXT NOT NULL,
        id TEXT NOT NULL,
        revision TEXT NOT NULL,
        sealed BLOB NOT NULL,
        expires_at INTEGER NOT NULL,
        PRIMARY KEY (shelf, id)
    ) STRICT;
    CREATE INDEX IF NOT EXISTS reception_rows_by_expiry ON reception_rows (expires_at);
    CREATE TABLE IF NOT EXISTS reception_counts (
        date TEXT NOT NULL,
        counter TEXT NOT NULL,
        count INTEGER NOT NULL,
        expires_at INTEGER NOT NULL,
        PRIMARY KEY (date, counter)
    ) STRICT;
    CREATE INDEX IF NOT EXISTS reception_counts_by_expiry ON reception_counts (expires_at);";

const GET: &str =
    "SELECT id, revision, sealed, expires_at FROM reception_rows WHERE shelf = ? AND id = ? AND expires_at > ?";
const LIST: &str = "SELECT id, revision, sealed, expires_at FROM reception_rows WHERE shelf = ? AND expires_at > ?";
const SIZE: &str = "SELECT count(*) FROM reception_rows WHERE shelf = ? AND expires_at > ?";
const REVISION: &str = "SELECT revision FROM reception_rows WHERE shelf = ? AND id = ?";
const PUT: &str = "REPLACE INTO reception_rows VALUES (?, ?, ?, ?, ?)";
const REMOVE: &str = "DELETE FROM reception_rows WHERE shelf = ? AND id = ?";
const ADD: &str =
    "INSERT INTO reception_counts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count";
const COUNTS: &str =
    "SELECT date, counter, count FROM reception_counts WHERE date BETWEEN ? AND ? AND expires_at > ? ORDER BY date";
const REMOVE_EXPIRED: [&str; 2] =
    ["DELETE FROM reception_rows WHERE expires_at <= ?", "DELETE FROM reception_counts WHERE expires_at <= ?"];

/// It has a connection of its own, so that a count which waits for the file holds up no read of the ledger.
pub struct ReceptionTables(pub(crate) SqliteStore);

impl ReceptionTables {
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Database) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        self.0.run(|database, _| work(database).map_err(refused)).await
    }
}

#[async_trait]
impl Store for ReceptionTables {
    async fn get(&self, shelf: Shelf, id: &str, now: Timestamp) -> Result<Option<Row>, StoreError> {
        let parameters = (shelf.name(), id.to_owned(), now.as_second());
        self.run(move |database| database.connection.prepare_cached(GET)?.query_row(parameters, row).optional()).await
    }

    async fn list(&self, shelf: Shelf, now: Timestamp) -> Result<Vec<Row>, StoreError> {
        self.run(move |database| {
            // At a clinic with no calls, nothing else would delete what has expired. A write will, if this cannot.
            let removed = without_waiting(&mut database.connection, |connection| remove_expired(connection, now));
            database.has_remains |= removed.unwrap_or(false);
            database.connection.prepare_cached(LIST)?.query_map((shelf.name(), now.as_second()), row)?.collect()
        })
        .await
    }

    async fn size(&self, shelf: Shelf, now: Timestamp) -> Result<usize, StoreError> {
        let parameters = (shelf.name(), now.as_second());
        let size =
            self.run(move |database| database.connection.query_one(SIZE, parameters, |row| row.get::<_, u32>(0)));
        Ok(size.await? as usize)
    }

    async fn put(&self, shelf: Shelf, row: &Row, replaces: Option<&str>, now: Timestamp) -> Result<bool, StoreError> {
        let (row, replaces) = (row.clone(), replaces.map(str::to_owned));
        self.run(move |database| {
            write(database, now, |transaction| {
                let fits = row.fits(replaces.as_deref(), revision(transaction, shelf, &row.id)?.as_deref());
                if fits {
                    let Row { id, revision, sealed, expires_at } = row;
                    transaction.prepare_cached(PUT)?.execute((shelf.name(), id, revision, sealed, expires_at))?;
                }
                Ok(fits)
            })
        })
        .await
    }

    async fn remove(&self, shelf: Shelf, id: &str, seen: &str, now: Timestamp) -> Result<bool, StoreError> {
        let (id, seen) = (id.to_owned(), seen.to_owned());
        self.run(move |database| {
            database.has_remains = true;
            write(database, now, |transaction| {
                let fits = revision(transaction, shelf, &id)?.is_none_or(|stored| stored == seen);
                if fits {
                    transaction.prepare_cached(REMOVE)?.execute((shelf.name(), id))?;
                }
                Ok(fits)
            })
        })
        .await
    }

    async fn add(&self, date: Date, counts: Counts, now: Timestamp) -> Result<(), StoreError> {
        self.run(move |database| {
            // No search should wait for the disk. A power cut may lose the last counts.
            database.connection.pragma_update(None, "synchronous", "NORMAL")?;
            let added = write(database, now, |transaction| {
                let (mut add, expires_at) = (transaction.prepare_cached(ADD)?, Month::of(date).expires_at());
                counts
                    .named()
                    .try_for_each(|(name, count)| add.execute((date.to_string(), name, count, expires_at)).map(drop))
            });
            database.connection.pragma_update(None, "synchronous", "FULL").and(added)
        })
        .await
    }

    async fn counts(&self, month: Month, now: Timestamp) -> Result<Vec<(Date, Counts)>, StoreError> {
        let parameters = (month.first_day().to_string(), month.last_day().to_string(), now.as_second());
        let rows: Vec<(String, String, u32)> = self
            .run(move |database| {
                database.connection.prepare_cached(COUNTS)?.query_map(parameters, |row| row.try_into())?.collect()
            })
            .await?;
        let day = |rows: &[(String, String, u32)]| {
            let count = |counter: Counter| rows.iter().find(|row| row.1 == counter.name()).map_or(0, |row| row.2);
            Some((rows[0].0.parse().ok()?, Counts::by(count)))
        };
        Ok(rows.chunk_by(|one, next| one.0 == next.0).filter_map(day).collect())
    }
}

/// Runs `change` in a transaction, once what has expired is gone.
fn write<T>(
    database: &mut Database,
    now: Timestamp,
    change: impl FnOnce(&Transaction) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let transaction = database.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    database.has_remains |= remove_expired(&transaction, now)?;
    let result = change(&transaction)?;
    transaction.commit().map(|()| result)
}

fn remove_expired(connection: &Connection, now: Timestamp) -> rusqlite::Result<bool> {
    let mut removed = 0;
    for statement in REMOVE_EXPIRED {
        removed += connection.prepare_cached(statement)?.execute([now.as_second()])?;
    }
    Ok(removed > 0)
}

fn revision(connection: &Connection, shelf: Shelf, id: &str) -> rusqlite::Result<Option<String>> {
    connection.prepare_cached(REVISION)?.query_row((shelf.name(), id), |row| row.get(0)).optional()
}

fn row(stored: &rusqlite::Row) -> rusqlite::Result<Row> {
    let (id, revision, sealed, expires_at) = stored.try_into()?;
    Ok(Row { id, revision, sealed, expires_at })
}
