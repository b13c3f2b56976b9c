//! What only the SQLite store must do.

use super::*;

#[tokio::test]
async fn a_write_that_was_given_up_while_the_file_was_locked_never_lands() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.sqlite");
    let store = LedgerFile::open_or_create(&path, "teste").unwrap().store;
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let claim = record("a", State::InFlight);
    tokio::time::timeout(Duration::from_millis(200), put(&store, "a", &claim, None, NOW)).await.unwrap_err();
    drop(other);
    assert_eq!(get(&store, "a", NOW).await, Record::default());
}

#[tokio::test]
async fn an_expired_record_leaves_no_bytes_in_the_file_or_its_log() {
    let folder = tempfile::tempdir().unwrap();
    let store = LedgerFile::open_or_create(&folder.path().join("ledger.sqlite"), "teste").unwrap().store;
    let is_on_disk = |text: &str| {
        let mut files = std::fs::read_dir(folder.path()).unwrap().map(|file| std::fs::read(file.unwrap().path()));
        files.any(|bytes| String::from_utf8_lossy(&bytes.unwrap()).contains(text))
    };
    for (name, copies) in [("small", 1), ("large", 5_000)] {
        let appointment = Appointment { unit: Some("vestígio ".repeat(copies)), ..Appointment::default() };
        assert!(put(&store, name, &record(name, State::Done(Box::new(appointment))), None, NOW).await);
    }
    assert!(is_on_disk("vestígio"));
    assert!(put(&store, "later", &record("later", State::InFlight), None, NOW + LIFE).await);
    // The next request waits for the erasure.
    get(&store, "later", NOW).await;
    assert!(!is_on_disk("vestígio") && !is_on_disk(key("small").as_str()));
}

#[test]
fn what_an_earlier_release_deleted_is_erased_at_start_up() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ledger.sqlite");
    let released = rusqlite::Connection::open(&path).unwrap();
    released.execute_batch(include_str!("../contract/one_server/format-1.sql")).unwrap();
    released
        .execute_batch("INSERT INTO records VALUES ('x', 2, 'x', 'vestigio', 0); DELETE FROM records WHERE id = 'x'")
        .unwrap();
    drop(released);
    let has_remains = || String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains("vestigio");
    assert!(has_remains());
    let _open = LedgerFile::open_or_create(&path, "clinica-de-teste").unwrap();
    assert!(!has_remains());
}
