//! An `agenda serve` process.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader, Read, read_to_string},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use agenda_simulators::Clinic;
use reqwest::{Client, RequestBuilder};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Duration, Profile, assert_discreet};

pub(crate) const MCP_TOKEN: &str = "token0de0teste0do0contrato0123456789abcdef";

pub(crate) type Settings<'a> = &'a [(&'a str, &'a str)];

/// The binary, with nothing of the developer's environment.
pub(crate) fn agenda(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_agenda"));
    command.args(arguments).env_clear().env("AWS_EC2_METADATA_DISABLED", "true").env("RUST_LOG", "trace");
    // Only a server would make a ledger there, and `Server` gives each a state folder of its own.
    command.env("HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/home"));
    // The machine's own zone must not matter.
    command.env("TZ", "Asia/Tokyo").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// What a server needs for a clinic at this address, with `settings` laid over it.
pub(crate) fn environment<C: Clinic>(provider_url: &str, settings: Settings) -> BTreeMap<String, String> {
    let mut environment = C::settings(provider_url);
    let own = [("CLINIC_ID", "clinica-de-teste"), ("MCP_TOKEN", MCP_TOKEN)];
    environment.extend(own.iter().chain(settings).map(|&(name, value)| (name.into(), value.into())));
    environment
}

/// The exit code and all that was printed. The test's own servers go on answering meanwhile.
pub(crate) async fn outcome(command: &mut Command) -> (i32, String) {
    let process = command.spawn().unwrap();
    let output = tokio::task::spawn_blocking(|| process.wait_with_output()).await.unwrap().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_discreet(&printed);
    (output.status.code().unwrap(), printed)
}

/// Asserts an [`outcome`]'s exit code, and that it printed all these texts.
#[track_caller]
pub(crate) fn assert_ends((code, printed): &(i32, String), expected: i32, texts: &[&str]) {
    assert!(*code == expected && texts.iter().all(|text| printed.contains(text)), "not {texts:?}: {code}, {printed}");
}

pub(crate) fn http_client() -> Client {
    Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(40)).build().unwrap()
}

/// Ends the process even when its test fails.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) struct Server {
    pub(crate) url: String,
    pub(crate) client: Client,
    process: Option<Running>,
    output: Vec<JoinHandle<String>>,
    state: TempDir,
    /// The server follows this file for as long as it runs.
    pub(super) profile: Option<Profile>,
}

impl Server {
    /// A failure is what the process said as it exited.
    pub(crate) fn start<C: Clinic>(provider_url: &str, settings: Settings) -> Result<Self, String> {
        Self::spawn(agenda(&["serve", "--listen", "127.0.0.1:0"]).envs(environment::<C>(provider_url, settings)))
    }

    pub(crate) fn spawn(serve: &mut Command) -> Result<Self, String> {
        let state = TempDir::new().unwrap();
        if !serve.get_envs().any(|(name, _)| name == "XDG_STATE_HOME") {
            serve.env("XDG_STATE_HOME", state.path());
        }
        let mut process = Running(serve.spawn().unwrap());
        let stderr = read_in_background(process.0.stderr.take().unwrap());
        let mut stdout = BufReader::new(process.0.stdout.take().unwrap());
        let mut first_line = String::new();
        stdout.read_line(&mut first_line).unwrap();
        let greeting: Value = serde_json::from_str(&first_line).unwrap_or_default();
        if first_line.is_empty() {
            assert!(!process.0.wait().unwrap().success(), "a server that does not start must exit with a failure");
            return Err(stderr.join().unwrap());
        }
        assert_eq!(greeting["message"], "listening", "{first_line}");
        let url = greeting["url"].as_str().unwrap().into();
        let output = vec![read_in_background(std::io::Cursor::new(first_line).chain(stdout)), stderr];
        Ok(Self { url, client: http_client(), process: Some(process), output, state, profile: None })
    }

    /// The setting by which a command, or another server, finds the ledger that this one keeps by default.
    pub(crate) fn state(&self) -> (&str, &str) {
        ("XDG_STATE_HOME", self.state.path().to_str().unwrap())
    }

    /// A POST as a careful client sends it, with no body yet.
    pub(crate) fn post(&self) -> RequestBuilder {
        self.post_without_token().bearer_auth(MCP_TOKEN)
    }

    pub(crate) fn post_without_token(&self) -> RequestBuilder {
        self.client.post(&self.url).header("accept", "application/json, text/event-stream")
    }

    pub(crate) async fn rpc(&self, method: &str, params: Value) -> Value {
        self.post().json(&request(method, params)).send().await.unwrap().json().await.unwrap()
    }

    pub(crate) fn process(&mut self) -> &mut Child {
        &mut self.process.as_mut().expect("the server was not stopped").0
    }

    /// Lets the process write out its log and end. Returns its standard output and then its standard error.
    pub(crate) fn stop(&mut self) -> Vec<String> {
        if let Some(Running(process)) = &mut self.process
            && process.try_wait().unwrap().is_none()
        {
            kill_process(Pid::from_child(process), Signal::TERM).unwrap();
            process.wait().unwrap();
        }
        self.kill()
    }

    /// As [`Self::stop`], with no warning.
    pub(crate) fn kill(&mut self) -> Vec<String> {
        self.process = None;
        let streams: Vec<String> = self.output.drain(..).map(|reader| reader.join().unwrap()).collect();
        if !thread::panicking() {
            assert_discreet(&streams.concat());
            assert!(!streams.concat().contains("panicked"), "{streams:?}");
        }
        streams
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn read_in_background(stream: impl Read + Send + 'static) -> JoinHandle<String> {
    thread::spawn(|| read_to_string(stream).unwrap())
}

pub(crate) fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params})
}
