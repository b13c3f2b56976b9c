//! `agenda serve` with its ledger in a file.

mod crashes;
mod file;
#[cfg(target_os = "linux")]
mod full_disk;
mod operator;
mod sharing;
mod stopping;
#[cfg(target_os = "linux")]
mod under_stress;

use std::{
    fs,
    path::{Path, PathBuf},
};

use rusqlite::Connection;
use tempfile::TempDir;
use tokio::task::JoinHandle;

use crate::support::*;

/// A folder of its own, and the path of a ledger in it.
struct Disk {
    folder: TempDir,
    ledger: PathBuf,
}

impl Disk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { ledger: folder.path().join("ledger.sqlite"), folder }
    }

    fn setting(&self) -> (&str, &str) {
        ("LEDGER_FILE", self.ledger.to_str().unwrap())
    }

    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn database(&self) -> Connection {
        Connection::open(&self.ledger).unwrap()
    }

    /// Keeps every other process from writing, until it is dropped.
    fn lock(&self) -> Connection {
        let database = self.database();
        database.execute_batch("BEGIN IMMEDIATE").unwrap();
        database
    }

    fn records(&self) -> i64 {
        self.database().query_row("SELECT count(*) FROM records", [], |row| row.get(0)).unwrap()
    }
}

fn path_text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The booking of `Rig::book`, at any time.
fn booking(start: &str) -> Value {
    let arguments = json!({"startAt": start, "patient": {"name": NAME, "phone": PHONE}, "additional": true});
    request("tools/call", json!({"name": "agendar", "arguments": arguments}))
}

/// Sends a booking, and lets the test go on. An error is a call that got no answer.
fn start_booking(server: &Server, start: &str) -> JoinHandle<reqwest::Result<Answer>> {
    let post = server.post().json(&booking(start));
    tokio::spawn(async {
        let reply: Value = post.send().await?.json().await?;
        Ok(Answer(serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap()).unwrap()))
    })
}

async fn health(server: &Server) -> reqwest::Result<reqwest::Response> {
    server.client.get(server.url.replace("/mcp", "/healthz")).send().await
}

/// Runs `agenda` with the variables of the rig's server, and `settings`.
async fn operate(rig: &Rig<Zpro>, settings: Settings<'_>, arguments: &[&str]) -> (i32, String) {
    outcome(agenda(arguments).envs(environment::<Zpro>(rig.provider.url(), settings))).await
}
