//! DynamoDB and Secrets Manager on a loopback port, with one clinic's ledger table and ledger key.

mod tests;

use std::sync::{Arc, Mutex, MutexGuard};

use agenda_simulators::dynamodb::{Reply, TABLE, Table, error};
use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode},
};
use tokio::{net::TcpListener, task::JoinHandle};

use crate::support::*;

/// The released ledger was written under this key, so it can never change.
const LEDGER_KEY: &str = "chave0fixa0do0registro0de0teste0123456789abcdef";
const LEDGER_KEY_SECRET: &str = "agenda/clinica-de-teste/ledger-key";

/// Serves on the current Tokio runtime until it is dropped.
pub(crate) struct AwsStandIn {
    url: String,
    state: Arc<Mutex<State>>,
    task: JoinHandle<std::io::Result<()>>,
}

#[derive(Default)]
struct State {
    table: Table,
    calls: Vec<String>,
    /// How many more calls are answered. `None` is all of them.
    answers_left: Option<usize>,
}

impl AwsStandIn {
    pub(crate) async fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let served = state.clone();
        let answer = move |headers: HeaderMap, body: String| async move {
            let (_service, operation) = headers["x-amz-target"].to_str().unwrap().split_once('.').unwrap();
            match served.lock().unwrap().answer(operation, &serde_json::from_str(&body).unwrap()) {
                Ok(reply) => (StatusCode::OK, Json(reply)),
                Err(error) => (StatusCode::BAD_REQUEST, Json(error)),
            }
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        Self { url, state, task: tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future()) }
    }

    /// `others`, and the settings that make a server keep its ledger here.
    pub(crate) fn settings<'a>(&'a self, others: Settings<'a>) -> Vec<(&'a str, &'a str)> {
        let own = [
            ("LEDGER_TABLE", TABLE),
            ("AWS_ENDPOINT_URL", &self.url),
            ("AWS_REGION", "sa-east-1"),
            ("AWS_ACCESS_KEY_ID", "test"),
            ("AWS_SECRET_ACCESS_KEY", "test"),
            ("AWS_CONFIG_FILE", "/dev/null"),
            ("AWS_SHARED_CREDENTIALS_FILE", "/dev/null"),
        ];
        [&own, others].concat()
    }

    /// Stores an item, given in DynamoDB's JSON, with no condition.
    pub(crate) fn insert(&self, item: Value) {
        self.state().table.insert(item);
    }

    /// Every item, in DynamoDB's JSON.
    pub(crate) fn items(&self) -> Vec<Value> {
        self.state().table.items()
    }

    /// The operation of every call so far, such as `GetSecretValue` or `PutItem`, in order. Failed ones count.
    pub(crate) fn calls(&self) -> Vec<String> {
        self.state().calls.clone()
    }

    /// Refuses every call to either service, with an error that the SDK does not retry.
    pub(crate) fn fail(&self) {
        self.fail_after(0);
    }

    /// Answers this many more calls, and then fails.
    pub(crate) fn fail_after(&self, calls: usize) {
        self.state().answers_left = Some(calls);
    }

    pub(crate) fn heal(&self) {
        self.state().answers_left = None;
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

impl Drop for AwsStandIn {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl State {
    fn answer(&mut self, operation: &str, request: &Value) -> Reply {
        self.calls.push(operation.to_owned());
        if let Some(left) = &mut self.answers_left {
            *left = left.checked_sub(1).ok_or_else(|| error("AccessDeniedException", "switched to fail"))?;
        }
        match operation {
            "GetSecretValue" if request["SecretId"] == LEDGER_KEY_SECRET => Ok(json!({"SecretString": LEDGER_KEY})),
            "GetSecretValue" => Err(error("ResourceNotFoundException", "no such secret")),
            _ => self.table.answer(operation, request),
        }
    }
}
