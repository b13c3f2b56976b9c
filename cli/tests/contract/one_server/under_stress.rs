//! A ledger that cannot be written or is lost, and a log that nobody reads.

use std::{
    fs::Permissions,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use super::*;

fn another_patient() -> Value {
    json!({"startAt": at(0, "15:00"), "patient": {"name": "Olga Simulada Reis", "phone": "(31) 97531-0999"}})
}

/// Root may write to any file, so as root the command runs without that power.
async fn operate_as_a_user(rig: &Rig<Zpro>, disk: &Disk, arguments: &[&str]) -> (i32, String) {
    let mut command = agenda(arguments);
    if geteuid().is_root() {
        command = Command::new("/usr/bin/setpriv");
        command.args(["--bounding-set=-dac_override", "--inh-caps=-dac_override", env!("CARGO_BIN_EXE_agenda")]);
        command.args(arguments).env_clear().stdout(Stdio::piped()).stderr(Stdio::piped());
    }
    outcome(command.envs(environment::<Zpro>(rig.provider.url(), &[disk.setting()]))).await
}

#[tokio::test]
async fn start_up_check_and_doctor_fail_while_any_of_the_ledgers_files_is_read_only() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.book(json!({})).await.written();
    rig.server.kill();
    assert_eq!(disk.files().len(), 3);
    for name in disk.files() {
        let set_mode =
            |mode| fs::set_permissions(disk.folder.path().join(&name), Permissions::from_mode(mode)).unwrap();
        set_mode(0o400);
        for command in [&["check"][..], &["doctor", "--local"], &["serve", "--listen", "127.0.0.1:0"]] {
            assert_ends(&operate_as_a_user(&rig, &disk, command).await, 1, &["cannot be used", "-shm"]);
        }
        set_mode(0o600);
    }
    assert_ends(&operate_as_a_user(&rig, &disk, &["check"]).await, 0, &[]);
}

#[tokio::test]
async fn a_start_on_a_read_only_ledger_leaves_no_file_behind() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.server.stop();
    fs::set_permissions(&disk.ledger, Permissions::from_mode(0o400)).unwrap();
    assert_ends(&operate_as_a_user(&rig, &disk, &["serve", "--listen", "127.0.0.1:0"]).await, 1, &["read-only"]);
    assert_eq!(disk.files(), ["ledger.sqlite"]);
}

#[tokio::test]
async fn a_ledger_that_another_process_is_writing_passes_its_check() {
    let disk = Disk::new();
    let rig = zpro(&[disk.setting()]).await;
    let _locked = disk.lock();
    assert_ends(&operate(&rig, &[disk.setting()], &["check"]).await, 0, &[]);
}

#[tokio::test]
async fn a_file_that_is_gone_or_replaced_takes_no_claim_until_it_is_back() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.book(json!({})).await.written();
    let away = disk.folder.path().join("away");
    for file in disk.files().iter().map(|name| disk.folder.path().join(name)) {
        fs::rename(&file, &away).unwrap();
        rig.book(another_patient()).await.refused("SERVICE_UNAVAILABLE");
        fs::copy(&away, &file).unwrap();
        rig.book(another_patient()).await.refused("SERVICE_UNAVAILABLE");
        fs::rename(&away, &file).unwrap();
    }
    assert_eq!(rig.provider.count("create"), 1);
    rig.book(another_patient()).await.written();
    assert!(rig.server.stop()[0].contains("was deleted, moved or replaced"));
}

/// More lines than a pipe and the server's queue hold together.
const CALLS: usize = 5_000;

/// A server whose log was read only up to its first line, after [`CALLS`] calls that each log one.
async fn with_an_unread_log(disk: &Disk) -> (Running, impl BufRead + use<>) {
    let (_port, provider) = refusing_port();
    let mut serve = agenda(&["serve", "--listen", "127.0.0.1:0"]);
    let mut server = Running(serve.envs(environment::<Zpro>(&provider, &[disk.setting()])).spawn().unwrap());
    let mut log = BufReader::new(server.0.stdout.take().unwrap());
    let greeting: Value = serde_json::from_str(&(&mut log).lines().next().unwrap().unwrap()).unwrap();
    let (client, call) = (http_client(), request("tools/call", json!({"name": "agendar", "arguments": {}})));
    for _ in 0..CALLS {
        let post = client.post(greeting["url"].as_str().unwrap()).bearer_auth(MCP_TOKEN).json(&call);
        assert!(post.send().await.unwrap().text().await.unwrap().contains("VALIDATION_ERROR"));
    }
    (server, log)
}

#[tokio::test]
async fn a_log_that_nobody_reads_stops_no_call_and_its_dropped_lines_are_counted() {
    let disk = Disk::new();
    let (server, log) = with_an_unread_log(&disk).await;
    let mut lines = log.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let mut calls = 0;
    let dropped = lines.find_map(|line| {
        calls += usize::from(line["message"] == "tool call");
        line["dropped"].as_u64()
    });
    assert_eq!(calls + dropped.unwrap() as usize, CALLS);
    kill_process(Pid::from_child(&server.0), Signal::TERM).unwrap();
    assert!(lines.last().unwrap()["message"].as_str().unwrap().starts_with("stopping"), "the last line was lost");
}

#[tokio::test]
async fn a_log_that_nobody_reads_does_not_keep_the_server_from_stopping() {
    let disk = Disk::new();
    let (server, _log) = with_an_unread_log(&disk).await;
    kill_process(Pid::from_child(&server.0), Signal::TERM).unwrap();
    let server = std::cell::RefCell::new(server);
    eventually(|| server.borrow_mut().0.try_wait().unwrap().is_some_and(|exit| exit.success())).await;
}

#[tokio::test]
async fn under_another_key_nothing_is_sent_and_the_doctor_says_why() {
    let disk = Disk::new();
    let mut rig = zpro(&[disk.setting()]).await;
    rig.book(json!({})).await.written();
    disk.database().execute_batch("UPDATE ledger SET ledger_key = 'outra0chave'").unwrap();
    rig.restart(&[disk.setting()]);
    rig.book(another_patient()).await.refused("SERVICE_UNAVAILABLE");
    assert_eq!(rig.provider.count("create"), 1);
    assert_ends(&operate(&rig, &[disk.setting()], &["doctor", "--local"]).await, 1, &["FAIL  ledger", "another key"]);
}
