//! The file itself: what it holds, who may read it, and which files are refused.

use std::{fs::Permissions, os::unix::fs::PermissionsExt};

use rusqlite::config::DbConfig;

use super::*;

/// A file with one record: [`NAME`] booked 2099-03-02 at 10:00. Clinics have such files, so it never changes.
const FORMAT_1: &str = include_str!("format-1.sql");

fn refusal(settings: Settings) -> String {
    let (_port, url) = refusing_port();
    Server::start::<Zpro>(&url, settings).err().expect("the server must not start")
}

fn ledger_after(statements: &str) -> Disk {
    let disk = Disk::new();
    disk.database().execute_batch(&format!("{FORMAT_1}; PRAGMA journal_mode = WAL; {statements}")).unwrap();
    disk
}

#[track_caller]
fn assert_refused_and_untouched(disk: &Disk, cause: &str) {
    // The -shm file is SQLite's index of the log, and holds no data.
    let contents = || {
        let names = disk.files().into_iter().filter(|name| !name.ends_with("-shm"));
        Vec::from_iter(names.map(|name| (fs::read(disk.folder.path().join(&name)).unwrap(), name)))
    };
    let before = contents();
    let said = refusal(&[disk.setting()]);
    assert!(said.contains("LEDGER_FILE") && said.contains(cause), "not {cause:?}: {said}");
    assert!(contents() == before, "the folder changed after {cause:?}: {:?}", disk.files());
}

#[track_caller]
fn assert_private(disk: &Disk) {
    assert_eq!(disk.files(), ["ledger.sqlite", "ledger.sqlite-shm", "ledger.sqlite-wal"]);
    for path in disk.files().iter().map(|name| disk.folder.path().join(name)) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600, "{path:?}");
        assert_discreet(&String::from_utf8_lossy(&fs::read(path).unwrap()));
    }
}

#[tokio::test]
async fn a_new_file_is_private_holds_no_patient_and_has_a_key_of_its_own() {
    let mut keys = Vec::new();
    for disk in [Disk::new(), Disk::new()] {
        let mut rig = zpro(&[disk.setting()]).await;
        rig.book(json!({})).await.written();
        assert_private(&disk);
        assert!(!rig.server.stop()[0].contains("WARN"));
        keys.push(disk.database().query_row("SELECT id FROM records", [], |row| row.get::<_, String>(0)).unwrap());
    }
    assert_ne!(keys[0], keys[1]);
}

#[tokio::test]
async fn a_restored_file_of_the_first_format_is_read_and_made_private() {
    let disk = Disk::new();
    disk.database().execute_batch(FORMAT_1).unwrap();
    fs::set_permissions(&disk.ledger, Permissions::from_mode(0o644)).unwrap();
    let rig = zpro(&[disk.setting()]).await;
    rig.blind();
    // Only the file can know of it, and the agenda cannot say whether it still stands.
    assert!(rig.book(json!({"startAt": "2099-03-02 10:00"})).await.refused("NOT_FOUND")["reference"].is_string());
    assert_eq!(rig.provider.count("create"), 0);
    rig.book(json!({})).await.written();
    assert_private(&disk);
}

#[test]
fn a_file_that_is_no_ledger_of_this_clinic_stops_start_up_and_is_left_alone() {
    for (statements, cause) in [
        ("PRAGMA user_version = 2", "format 2"),
        ("PRAGMA application_id = 0", "not a ledger"),
        ("UPDATE ledger SET clinic_id = 'vizinha'", "\"vizinha\""),
        ("DELETE FROM ledger", "damaged"),
        ("DROP TABLE records", "damaged"),
    ] {
        assert_refused_and_untouched(&ledger_after(statements), cause);
    }
}

#[test]
fn a_damaged_file_stops_start_up_and_is_left_alone() {
    let disk = ledger_after("");
    let whole = fs::read(&disk.ledger).unwrap();
    let most = &whole[..whole.len() - 4096];
    for (bytes, cause) in [
        (Vec::new(), "not a ledger"),
        (b"CLINIC_ID=clinica-de-teste\n".repeat(200), "not a ledger"),
        (most.to_vec(), "damaged"),
        ([most, &[0xA5; 4096]].concat(), "damaged"),
    ] {
        fs::write(&disk.ledger, bytes).unwrap();
        assert_refused_and_untouched(&disk, cause);
    }
}

#[test]
fn a_refused_files_log_is_not_moved_into_it_and_a_log_alone_starts_no_new_ledger() {
    let disk = ledger_after("");
    let crashing = disk.database();
    crashing.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    crashing.execute_batch("PRAGMA user_version = 2").unwrap();
    drop(crashing);
    assert!(disk.files().contains(&"ledger.sqlite-wal".to_owned()));
    assert_refused_and_untouched(&disk, "format 2");
    fs::remove_file(&disk.ledger).unwrap();
    assert_refused_and_untouched(&disk, "-wal");
}

#[test]
fn a_wrong_setting_is_named_and_leaves_no_file() {
    let disk = Disk::new();
    let in_no_folder = disk.folder.path().join("nowhere/ledger.sqlite");
    for (setting, words) in [
        (("LEDGER_TABLE", "ledger"), ["LEDGER_FILE", "LEDGER_TABLE"]),
        (("LEDGER_FILE", path_text(&in_no_folder)), ["LEDGER_FILE", "folder does not exist"]),
        (("LEDGER_FILE", path_text(disk.folder.path())), ["LEDGER_FILE", "not a ledger"]),
        (("MCP_TOKEN", ""), ["MCP_TOKEN", "not set"]),
    ] {
        let said = refusal(&[disk.setting(), setting]);
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
        assert_eq!(disk.files(), [""; 0]);
    }
}

#[tokio::test]
async fn expired_records_leave_the_file_at_the_next_write() {
    let disk = ledger_after("UPDATE records SET expires_at = unixepoch() - 1");
    let expired = || {
        let count = "SELECT count(*) FROM records WHERE expires_at < unixepoch()";
        disk.database().query_row(count, [], |row| row.get::<_, i64>(0)).unwrap()
    };
    assert_eq!(expired(), 1);
    zpro(&[disk.setting()]).await.book(json!({})).await.written();
    assert_eq!(expired(), 0);
}

#[tokio::test]
async fn a_record_of_a_later_format_stops_its_booking_and_no_other() {
    let disk = ledger_after("UPDATE records SET format = 99");
    let rig = zpro(&[disk.setting()]).await;
    rig.book(json!({"startAt": "2099-03-02 10:00"})).await.refused("SERVICE_UNAVAILABLE");
    rig.assert_provider_was_not_called();
    rig.book(json!({})).await.written();
    assert_ends(&operate(&rig, &[disk.setting()], &["pending", "list", "--local"]).await, 0, &["warning: 1 records"]);
}
