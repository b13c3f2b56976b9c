//! `agenda status`, and the commands that take `--dir`.

use super::*;

#[tokio::test]
async fn healthy_clinics_pass_with_no_request_and_no_file_made() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    for other in [".git", "lost+found"] {
        fs::create_dir(clinics.path(other)).unwrap();
    }
    let status = clinics.status(&[]).await;
    assert_ends(&status, 0, &["ok    norte: zpro, with no ledger yet", "ok    sul"]);
    assert_eq!(status.1.lines().count(), 2);
    assert!(!clinics.path("norte/ledger.sqlite").exists());

    let server = clinics.serve();
    assert_eq!([ping(&server, "norte").await, ping(&server, "sul").await], [200; 2]);
    let listed: Value = serde_json::from_str(&clinics.status(&["--json"]).await.1).unwrap();
    assert_eq!(listed[1], json!({"clinic": "sul", "ok": true, "provider": "zpro", "pending": 0, "problems": []}));
    assert!(clinics.providers.values().all(|provider| provider.requests().is_empty()));
}

#[tokio::test]
async fn each_problem_is_on_its_clinics_line() {
    let clinics = Clinics::of(&["norte", "perfil", "vazio", "livro", "copia", "original", "Maiuscula"]).await;
    clinics.write("perfil", "profile.toml", "[agenda]\nhour = 3\n");
    clinics.write("vazio", "profile.toml", "\n");
    clinics.write("livro", "ledger.sqlite", "no ledger ".repeat(500));
    clinics.set("copia", &[("STAFF_TOKEN", &token_of("original"))]);
    let (code, printed) = clinics.status(&[]).await;
    assert_eq!(code, 1);
    for (beginning, cause) in [
        ("ok    norte", "zpro"),
        ("FAIL  perfil", "line 2"),
        ("FAIL  vazio", "empty"),
        ("FAIL  livro", "not a ledger"),
        ("FAIL  copia", "STAFF_TOKEN is also a token of original"),
        ("FAIL  original", "MCP_TOKEN is also a token of copia"),
        ("FAIL  Maiuscula", "lower-case"),
    ] {
        assert!(
            printed.lines().any(|line| line.starts_with(beginning) && line.contains(cause)),
            "{beginning}: {printed}"
        );
    }
}

#[tokio::test]
async fn a_write_with_no_clear_outcome_fails_until_it_is_resolved() {
    let clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    clinics.providers["norte"].fail("create", Fault::reply(504, ""));
    let error = book(&server, "norte", "14:00").await.unknown("ZPRO_API_ERROR");
    let reference = error["reference"].as_str().unwrap();
    assert_ends(&clinics.status(&[]).await, 1, &["no clear outcome: 1", "agenda pending list --dir /"]);
    assert_ends(&clinics.operate("norte", &["pending", "list"]).await, 0, &[reference]);
    assert_ends(&clinics.operate("norte", &["pending", "resolve", reference, "--booked"]).await, 0, &["Resolved"]);
    assert_ends(&clinics.status(&[]).await, 0, &["nothing pending"]);
}

#[tokio::test]
async fn the_doctor_reads_a_folder_and_its_remedies_name_the_file() {
    let clinics = Clinics::of(&["norte"]).await;
    let server = clinics.serve();
    let doctor = ["doctor", "--url", &format!("{}/norte/mcp", server.url)];
    assert_ends(&clinics.operate("norte", &doctor).await, 0, &["ok    endpoint", "ok    ledger", "ok    profile"]);
    clinics.set("norte", &[("ZPRO_API_TOKEN", "renovado")]);
    assert_ends(&clinics.operate("norte", &["doctor"]).await, 1, &["correct ZPRO_API_TOKEN in /", "norte/agenda.env"]);
}

#[tokio::test]
async fn a_folder_may_be_named_in_any_way_and_its_paths_are_from_it() {
    let clinics = Clinics::of(&["norte"]).await;
    fs::create_dir(clinics.path("norte/dados")).unwrap();
    fs::rename(clinics.path("norte/profile.toml"), clinics.path("norte/dados/regras.toml")).unwrap();
    clinics.set("norte", &[("CLINIC_PROFILE", "dados/regras.toml"), ("LEDGER_FILE", "dados/livro.sqlite")]);
    for (from, folder) in [("", "norte/"), ("norte", "."), ("norte/dados", "..")] {
        let checked = outcome(agenda(&["check", "--dir", folder]).current_dir(clinics.path(from))).await;
        assert_ends(&checked, 0, &["ok    profile", "dados/livro.sqlite will be made"]);
    }
}

#[tokio::test]
async fn a_ledger_under_another_key_cannot_be_written() {
    let clinics = Clinics::of(&["norte"]).await;
    book(&clinics.serve(), "norte", "14:00").await.written();
    let ledger = rusqlite::Connection::open(clinics.path("norte/ledger.sqlite")).unwrap();
    ledger.execute("UPDATE ledger SET ledger_key = lower(hex(randomblob(length(ledger_key) / 2)))", []).unwrap();
    assert_ends(&clinics.status(&[]).await, 1, &["FAIL  norte", "another key"]);
}
