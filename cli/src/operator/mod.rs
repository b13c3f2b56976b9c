//! Commands for a running clinic: one deployed on AWS, or the one that this machine's environment or a folder describes.

mod account;
mod deployed;
pub(crate) mod doctor;
mod functions;
mod on_this_machine;
pub(crate) mod pending;
mod probes;
pub(crate) mod profile;
pub(crate) mod reception;
mod routes;
mod shape;
pub(crate) mod token;

use std::{path::PathBuf, sync::Arc};

use agenda_aws::{DynamoStore, SdkConfig, SecretName};
use agenda_domain::{
    Secret,
    ledger::{self, KeyChecked, Pending, Store},
};
use agenda_providers::Setup;
use anyhow::{Result, anyhow};
use async_trait::async_trait;
use jiff::Timestamp;
use reqwest::Url;
use secrecy::SecretString;

use crate::{
    local::{Local, Storage},
    report::Report,
};
pub(crate) use account::Account;
pub(crate) use deployed::Deployed;
pub(crate) use on_this_machine::{NoLedgerYet, OnThisMachine};

/// The tokens that callers present.
#[derive(Clone, Copy)]
pub(crate) enum Token {
    Mcp,
    Staff,
}

impl Token {
    fn name(self) -> &'static str {
        match self {
            Self::Mcp => "MCP token",
            Self::Staff => "staff token",
        }
    }

    fn secret(self) -> SecretName {
        match self {
            Self::Mcp => SecretName::McpToken,
            Self::Staff => SecretName::StaffToken,
        }
    }

    fn variable(self) -> &'static str {
        match self {
            Self::Mcp => "MCP_TOKEN",
            Self::Staff => "STAFF_TOKEN",
        }
    }

    /// As in `agenda token rotate --staff`.
    fn command(self, action: &str) -> String {
        match self {
            Self::Mcp => format!("agenda token {action}"),
            Self::Staff => format!("agenda token {action} --staff"),
        }
    }
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub(crate) struct Target {
    /// A deployed clinic's id: the stack parameter ClinicId
    #[arg(long, group = "which")]
    clinic: Option<String>,
    /// The clinic of the variables that `agenda serve` reads
    #[arg(long, group = "which", conflicts_with_all = ["profile", "region"])]
    local: bool,
    /// A clinic's folder, as `agenda init` makes it
    #[arg(long, value_name = "FOLDER", group = "which", conflicts_with_all = ["profile", "region"])]
    dir: Option<PathBuf>,
    #[command(flatten)]
    account: Account,
}

impl Target {
    async fn open(self) -> Result<Box<dyn Clinic>> {
        Ok(match self.clinic {
            Some(id) => Box::new(Deployed::open(id, self.account).await?),
            None => Box::new(OnThisMachine(Local::chosen(self.dir.as_deref())?)),
        })
    }
}

/// What a command needs of either kind of clinic. Each error names the remedy that fits the kind.
#[async_trait]
pub(crate) trait Clinic: Sync {
    /// How a command names this clinic, such as `--clinic aurora`.
    fn flag(&self) -> String;

    async fn setup(&self) -> Result<Setup>;

    /// The MCP endpoint, if the clinic's settings tell it.
    async fn url(&self) -> Result<Option<Url>>;

    /// Newest first; never empty.
    async fn tokens(&self, kind: Token) -> Result<Vec<SecretString>>;

    /// What ends an old one.
    fn how_to_revoke(&self, kind: Token) -> String;

    async fn provider_token(&self, setup: &Setup) -> Result<SecretString>;

    fn how_to_set_provider_token(&self, setup: &Setup) -> String;

    /// The text of the profile, once it has passed its check. `None` when the settings name none.
    async fn profile(&self, setup: &Setup) -> Result<Option<String>>;

    /// A file that no server has made yet is the error [`NoLedgerYet`].
    async fn ledger(&self, setup: &Setup) -> Result<Stored>;

    /// The ledger with its key, and reception's store. Fails as [`Self::ledger`] does.
    async fn storage(&self, setup: &Setup) -> Result<Storage>;

    async fn ledger_key(&self, setup: &Setup) -> Result<SecretString>;

    /// Has each of the clinic's Lambdas check itself, if it has any.
    async fn check_functions(&self, _offer: &Setup, _report: &mut Report) {}
}

/// A ledger's records.
pub(crate) struct Stored {
    store: Arc<dyn Store>,
    /// What to do when they cannot be read.
    advice: &'static str,
}

impl Stored {
    fn in_table(aws: &SdkConfig, table: &str) -> Self {
        let advice = "check that the table exists, and your permission for dynamodb:Scan and dynamodb:GetItem";
        Self { store: Arc::new(DynamoStore::new(aws, table)), advice }
    }

    pub(crate) async fn check_key(&self, key: SecretString) -> Result<()> {
        Ok(KeyChecked::new(self.store.clone(), Secret::new("ledger key", key)).check(Timestamp::now()).await?)
    }

    pub(crate) async fn pending(&self) -> Result<Pending> {
        let pending = ledger::pending(&*self.store, Timestamp::now()).await;
        pending.map_err(|error| anyhow!("cannot read the ledger ({error}); {}", self.advice))
    }
}
