//! Making and opening the file. One that is refused is never written to.

use std::{
    fs::{self, File, Permissions},
    io::{self, ErrorKind},
    os::unix::fs::PermissionsExt,
    path::{self, Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use agenda_domain::{Secret, ledger::Ledger};
use jiff::SignedDuration;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};
use secrecy::SecretString;
use tempfile::NamedTempFile;

use crate::{OpenError, ReceptionTables, SqliteStore, format, identity::Identity, reception};

/// For another process's transaction, which takes milliseconds.
const LONGEST_WAIT_FOR_LOCK: Duration = Duration::from_secs(4);

/// An open ledger. Opening blocks, so it belongs to start-up.
pub struct LedgerFile {
    pub store: SqliteStore,
    pub key: SecretString,
    real_path: PathBuf,
    identity: Identity,
}

impl LedgerFile {
    /// Opens a ledger that exists and can be written.
    pub fn open(path: &Path, clinic_id: &str) -> Result<Self, OpenError> {
        let real_path = locate(path)?;
        let (connection, key) = connect_to_ledger(&real_path, clinic_id)?;
        Self::proven(connection, key, path, &real_path)
    }

    /// Opens the ledger for a server, which several may do at once.
    pub fn open_or_create(path: &Path, clinic_id: &str) -> Result<Self, OpenError> {
        if let Err(OpenError::Missing) = locate(path) {
            create(&path::absolute(path)?, clinic_id)?;
        }
        let real_path = locate(path)?;
        let (mut connection, key) = connect_to_ledger(&real_path, clinic_id)?;
        // A restored copy may have lost its mode and its kind of journal.
        keep_private(&real_path)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        // The ledger works without it, so a lock or a want of room stops nothing.
        let _ = without_waiting(&mut connection, format::erase_what_earlier_releases_left);
        Self::proven(connection, key, path, &real_path)
    }

    fn proven(mut connection: Connection, key: SecretString, path: &Path, real_path: &Path) -> Result<Self, OpenError> {
        match without_waiting(&mut connection, rehearse_a_write) {
            // SQLite finds a file read-only before it finds it locked.
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => {}
            rehearsed => rehearsed.map_err(|error| OpenError::Unusable(error.to_string()))?,
        }
        let identity = Identity::of([path::absolute(path)?, beside(real_path, "-wal"), beside(real_path, "-shm")]);
        Ok(Self { store: SqliteStore::new(connection, identity.clone()), key, real_path: real_path.into(), identity })
    }

    /// Reception's tables in this file, which are made if they are missing.
    pub fn reception(&self) -> Result<ReceptionTables, OpenError> {
        let connection = connect(&self.real_path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.execute_batch(reception::TABLES)?;
        Ok(ReceptionTables(SqliteStore::new(connection, self.identity.clone())))
    }

    pub fn into_ledger(self, settle: SignedDuration) -> Ledger {
        Ledger::new(Arc::new(self.store), Secret::new("ledger key", self.key), settle)
    }
}

/// The file's real path, beside which SQLite keeps its own files. Being absolute, it cannot be taken for a URI.
fn locate(path: &Path) -> Result<PathBuf, OpenError> {
    // Looked for first: when another process makes the ledger meanwhile, the log comes second.
    let has_log = fs::metadata(beside(path, "-wal")).is_ok_and(|log| log.len() > 0);
    match fs::canonicalize(path) {
        Ok(path) if path.is_file() => Ok(path),
        Ok(_) => Err(OpenError::Foreign),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        // SQLite would lay the old log over a new file.
        Err(_) if has_log => Err(OpenError::OrphanedLog),
        Err(_) if path::absolute(path)?.parent().is_some_and(Path::is_dir) => Err(OpenError::Missing),
        Err(_) => Err(OpenError::NoFolder),
    }
}

/// The ledger gets its name only when it is whole, so neither a crash nor a rival leaves half of one.
fn create(path: &Path, clinic_id: &str) -> Result<(), OpenError> {
    let folder = path.parent().ok_or(OpenError::NoFolder)?;
    let draft = NamedTempFile::with_prefix_in(".new-ledger-", folder)?.into_temp_path();
    let mut connection = connect(&draft, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    format::initialise(&mut connection, clinic_id)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    connection.close().map_err(|(_, error)| error)?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error.into()),
        _ => Ok(File::open(folder)?.sync_all()?),
    }
}

fn connect_to_ledger(path: &Path, clinic_id: &str) -> Result<(Connection, SecretString), OpenError> {
    // Before any read, which would make a -shm file as read-only as the ledger, and leave it there.
    if Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?.is_readonly(MAIN_DB)? {
        return Err(OpenError::Unusable("it is read-only".to_owned()));
    }
    // A connection that may write would move a log into the file, even into one that is then refused.
    // With no log it is the tidier one: a read-only connection leaves SQLite's own files behind.
    let has_log = ["-wal", "-journal"].iter().any(|suffix| beside(path, suffix).exists());
    let look = if has_log { OpenFlags::SQLITE_OPEN_READ_ONLY } else { OpenFlags::SQLITE_OPEN_READ_WRITE };
    let key = format::recognise(&connect(path, look)?, clinic_id)?;
    Ok((connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?, key))
}

/// Takes the write lock, sends a change to the disk, and rolls it back.
fn rehearse_a_write(connection: &mut Connection) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    transaction.execute("INSERT INTO ledger VALUES ('', '')", [])?;
    transaction.cache_flush()
}

/// For work that is better left undone than made to wait for another process.
pub(crate) fn without_waiting<T>(
    connection: &mut Connection,
    work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    connection.busy_timeout(Duration::ZERO)?;
    let result = work(connection);
    connection.busy_timeout(LONGEST_WAIT_FOR_LOCK)?;
    result
}

fn connect(path: &Path, access: OpenFlags) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(path, access | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(LONGEST_WAIT_FOR_LOCK)?;
    // A commit returns only when it is on the disk. macOS needs the second for that.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
    // What is deleted would otherwise stay readable in the file, beside its key.
    connection.pragma_update(None, "secure_delete", "ON")?;
    Ok(connection)
}

/// SQLite gives the files that it makes later the ledger's mode.
fn keep_private(path: &Path) -> io::Result<()> {
    for file in ["", "-wal", "-shm"].map(|suffix| beside(path, suffix)) {
        if fs::metadata(&file).is_ok_and(|metadata| metadata.permissions().mode() & 0o077 != 0) {
            fs::set_permissions(file, Permissions::from_mode(0o600))?;
        }
    }
    Ok(())
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
