//! What a ledger file holds, and how one is recognised.

use agenda_domain::{ledger::KEY_CHECK_ID, random_id};
use rusqlite::Connection;
use secrecy::SecretString;

use crate::OpenError;

/// The version of the tables. Each record has a version of its own, for its claims.
pub(crate) const VERSION: i64 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"AGND");

const TABLES: &str = "
    CREATE TABLE ledger (clinic_id TEXT NOT NULL, ledger_key TEXT NOT NULL) STRICT;
    CREATE TABLE records (
        id TEXT PRIMARY KEY,
        format INTEGER NOT NULL,
        revision TEXT NOT NULL,
        claims TEXT NOT NULL,
        expires_at INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX records_by_expiry ON records (expires_at);";

/// Makes an empty database the clinic's ledger, with a new key.
pub(crate) fn initialise(connection: &mut Connection, clinic_id: &str) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.execute_batch(TABLES)?;
    let key = [random_id(), random_id(), random_id(), random_id()].concat();
    transaction.execute("INSERT INTO ledger VALUES (?, ?)", (clinic_id, key))?;
    transaction.commit()
}

/// The releases that kept no check value of the key did not overwrite what they deleted either.
pub(crate) fn erase_what_earlier_releases_left(connection: &mut Connection) -> rusqlite::Result<()> {
    let is_theirs = "SELECT EXISTS (SELECT 1 FROM records) AND NOT EXISTS (SELECT 1 FROM records WHERE id = ?)";
    if connection.query_one(is_theirs, [KEY_CHECK_ID], |row| row.get(0))? {
        connection.execute_batch("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")?;
    }
    Ok(())
}

/// The ledger key of a whole ledger of this clinic. It writes nothing.
pub(crate) fn recognise(connection: &Connection, clinic_id: &str) -> Result<SecretString, OpenError> {
    let number = |pragma| connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    if number("application_id")? != i64::from(APPLICATION_ID) {
        return Err(OpenError::Foreign);
    }
    let version = number("user_version")?;
    if version > VERSION {
        return Err(OpenError::LaterFormat(version));
    }
    if connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0))? != "ok" {
        return Err(OpenError::Damaged);
    }
    connection.prepare("SELECT id, format, revision, claims, expires_at FROM records")?;
    let (owner, key): (String, String) =
        connection.query_one("SELECT clinic_id, ledger_key FROM ledger", [], |row| row.try_into())?;
    if owner == clinic_id { Ok(key.into()) } else { Err(OpenError::OtherClinic(owner)) }
}
