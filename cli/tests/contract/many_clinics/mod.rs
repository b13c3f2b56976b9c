//! A folder of clinics on one server, and the commands that take a folder.

mod apart;
mod defaults;
mod env_file;
mod init;
mod looping;
mod reception;
mod reloading;
mod status;
mod upgrading;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

use agenda_simulators::Simulator;
use reqwest::{Method, RequestBuilder};
use tempfile::TempDir;

use crate::support::*;

/// Two slots on each weekday.
const ONE_HOUR: &str = "[agenda]\nhours = \"seg-sex 14:00-15:00\"\nnational_holidays = false\n";
const TWO_HOURS: &str = "[agenda]\nhours = \"seg-sex 14:00-16:00\"\nnational_holidays = false\n";

/// A folder of clinics, each with a simulated Z-PRO of its own.
struct Clinics {
    folder: TempDir,
    providers: BTreeMap<&'static str, Simulator<Zpro>>,
}

impl Clinics {
    async fn of(names: &[&'static str]) -> Self {
        let mut clinics = Self { folder: TempDir::new().unwrap(), providers: BTreeMap::new() };
        for name in names {
            clinics.add(name).await;
        }
        clinics
    }

    async fn add(&mut self, name: &'static str) {
        self.providers.insert(name, Simulator::start(Zpro::default()).await.unwrap());
        fs::create_dir(self.path(name)).unwrap();
        self.write(name, "profile.toml", ONE_HOUR);
        self.set(name, &[]);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, file: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name).join(file), text).unwrap();
    }

    /// The clinic's own variables, with `settings` laid over them.
    fn variables(&self, name: &str, settings: Settings) -> BTreeMap<String, String> {
        let mut variables = self.providers[name].settings();
        variables.insert("MCP_TOKEN".into(), token_of(name));
        variables.extend(settings.iter().map(|&(name, value)| (name.into(), value.into())));
        variables
    }

    fn set(&self, name: &str, settings: Settings) {
        let lines = self.variables(name, settings).into_iter().map(|(name, value)| format!("{name}='{value}'\n"));
        self.write(name, "agenda.env", String::from_iter(lines));
    }

    fn serve(&self) -> Server {
        serve_folder(self.folder.path(), &[]).unwrap()
    }

    /// Runs a command with `--dir` and this clinic's folder.
    async fn operate(&self, name: &str, arguments: &[&str]) -> (i32, String) {
        outcome(agenda(arguments).arg("--dir").arg(self.path(name))).await
    }

    async fn status(&self, flags: &[&str]) -> (i32, String) {
        outcome(agenda(&["status", "--clinics"]).arg(self.folder.path()).args(flags)).await
    }
}

fn serve_folder(folder: &Path, variables: Settings) -> Result<Server, String> {
    Server::spawn(
        agenda(&["serve", "--listen", "127.0.0.1:0", "--clinics"]).arg(folder).envs(variables.iter().copied()),
    )
}

fn token_of(name: &str) -> String {
    format!("{name}-{MCP_TOKEN}")
}

fn ask(server: &Server, method: Method, path: &str, token: &str) -> RequestBuilder {
    server.client.request(method, format!("{}{path}", server.url)).bearer_auth(token)
}

async fn ping_with(server: &Server, path: &str, token: &str) -> u16 {
    ask(server, Method::POST, path, token).json(&request("ping", json!({}))).send().await.unwrap().status().as_u16()
}

async fn ping(server: &Server, name: &str) -> u16 {
    ping_with(server, &format!("/{name}/mcp"), &token_of(name)).await
}

async fn answer_to(post: RequestBuilder, tool: &str, arguments: Value) -> Answer {
    let call = request("tools/call", json!({"name": tool, "arguments": arguments}));
    let reply: Value = post.json(&call).send().await.unwrap().json().await.unwrap();
    Answer(serde_json::from_str(reply["result"]["content"][0]["text"].as_str().expect("a tool's result")).unwrap())
}

fn post_to(server: &Server, name: &str) -> RequestBuilder {
    ask(server, Method::POST, &format!("/{name}/mcp"), &token_of(name))
}

fn booking(time: &str) -> Value {
    json!({"startAt": at(0, time), "patient": {"name": NAME, "phone": PHONE}, "additional": true})
}

async fn book(server: &Server, name: &str, time: &str) -> Answer {
    answer_to(post_to(server, name), "agendar", booking(time)).await
}

async fn count_slots(post: RequestBuilder) -> usize {
    let found = answer_to(post, "consultar_horarios", json!({"date": day(0).to_string()})).await.success();
    found["slots"].as_array().unwrap().len()
}

/// The time in which a change of the files is promised to be in force.
async fn within_five_seconds(condition: impl AsyncFn() -> bool) {
    let start = Instant::now();
    while !condition().await {
        assert!(start.elapsed() < Duration::from_secs(5), "the change is still not in force");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// Stops the server, and gives each of its log's lines.
fn log_of(server: &mut Server) -> Vec<Value> {
    server.stop()[0].lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
