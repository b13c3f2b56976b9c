//! A function's check of what it depends on, under its own role and from its own network. It writes nothing.

use std::sync::Arc;

use agenda_domain::{
    Secret, SecretError, SecretSource,
    ledger::{KeyChecked, Keys, Record, Replacement, Store},
    random_id,
};
use agenda_providers::Finding;
use agenda_reception::{Row, Shelf};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Deployment, DynamoStore, SecretName};

const EVENT_KEY: &str = "selfCheck";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    ProviderToken,
    Profile,
    LedgerKey,
    LedgerReads,
    LedgerWrites,
    Provider,
    Reception,
}

/// What a function needs of the ledger.
#[derive(Clone, Copy, PartialEq)]
pub enum LedgerUse {
    KeyOnly,
    Reads,
    Writes,
}

/// Each part that was tried, with what went wrong. No text here holds a secret or a patient's data.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SelfCheck {
    pub self_check: Vec<(Part, Option<String>)>,
}

impl SelfCheck {
    /// Only a direct Invoke can send it: neither the router nor the gateway lets a caller choose an event's keys.
    pub fn event() -> Value {
        json!({EVENT_KEY: true})
    }

    pub fn is_asked_by(event: &Value) -> bool {
        event[EVENT_KEY] == true
    }
}

impl Deployment {
    /// Reads everything anew, since a warm function's caches would hide a secret or a role that has gone wrong.
    pub async fn check(&self, ledger: LedgerUse) -> Value {
        let parts = tokio::join!(self.check_provider(), self.check_ledger(ledger), self.check_reception());
        json!(SelfCheck { self_check: <[_; 3]>::from(parts).concat() })
    }

    async fn check_reception(&self) -> Vec<(Part, Option<String>)> {
        let Some(store) = self.reception_store() else { return Vec::new() };
        let (doomed, now) =
            (Row { id: random_id(), revision: random_id(), sealed: Vec::new(), expires_at: 0 }, Timestamp::now());
        let tried = tokio::try_join!(
            store.get(Shelf::Closed, &doomed.id, now),
            store.put(Shelf::Closed, &doomed, Some("none"), now)
        );
        vec![(Part::Reception, problem(tried))]
    }

    async fn check_provider(&self) -> Vec<(Part, Option<String>)> {
        if !self.asks_provider {
            return Vec::new();
        }
        let profile = async { Some(self.stored_profile()?.read().await.map(drop)) };
        let (token, profile, provider) = tokio::join!(read(self.provider_token()), profile, self.ask_provider());
        let mut parts = vec![(Part::ProviderToken, problem(token))];
        parts.extend(profile.map(|profile| (Part::Profile, problem(profile))));
        // Without those, the provider was not asked.
        if parts.iter().all(|(_, problem)| problem.is_none()) {
            parts.push((Part::Provider, provider.err()));
        }
        parts
    }

    async fn ask_provider(&self) -> Result<(), String> {
        let tools = self.tools().map_err(|error| error.to_string())?;
        match tools.probe(0, None).await.map_err(|error| error.code.name())? {
            Finding::Wrong(problem) => Err(problem),
            _ => Ok(()),
        }
    }

    async fn check_ledger(&self, used: LedgerUse) -> Vec<(Part, Option<String>)> {
        let Some(table) = &self.settings().ledger_table else { return Vec::new() };
        let (store, now) = (Arc::new(DynamoStore::new(&self.aws, table)), Timestamp::now());
        let unused = [(); 2].map(|()| Keys::new(&random_id().into()).digest(&[]));
        let key = || Secret::new("ledger key", self.stored(SecretName::LedgerKey));
        if used == LedgerUse::KeyOnly {
            return vec![(Part::LedgerKey, problem(read(key()).await))];
        }
        let (mut of_key, of_reads) = (problem(read(key()).await), problem(store.read(&unused, now).await));
        if of_key.is_none() && of_reads.is_none() {
            of_key = problem(KeyChecked::new(store.clone(), key()).check(now).await);
        }
        let mut parts = vec![(Part::LedgerKey, of_key), (Part::LedgerReads, of_reads)];
        if used == LedgerUse::Writes {
            // It replaces a record that never existed. DynamoDB checks the permission, and then refuses the condition.
            let record = Record { revision: Some(random_id()), ..Record::default() };
            let doomed = Replacement { key: unused[0].clone(), record, replaces: Some(random_id()) };
            parts.push((Part::LedgerWrites, problem(store.write(&[doomed], now).await)));
        }
        parts
    }
}

async fn read(secret: Secret) -> Result<(), SecretError> {
    secret.token(SignedDuration::ZERO, Timestamp::now()).await.map(drop)
}

fn problem<T>(result: Result<T, impl ToString>) -> Option<String> {
    result.err().map(|error| error.to_string())
}
