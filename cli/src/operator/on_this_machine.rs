//! The clinic of `--local` or `--dir`. Looking at it makes no ledger.

use std::{fmt, path::PathBuf, sync::Arc};

use agenda_providers::Setup;
use agenda_sqlite::{LedgerFile, OpenError};
use anyhow::{Result, anyhow};
use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use reqwest::Url;
use secrecy::SecretString;

use super::{Account, Clinic, Deployed, Stored, Token};
use crate::local::{ChosenBy, LedgerPath, LedgerPlace, Local, Storage, folder::ENV_FILE, quoted};

pub(crate) struct OnThisMachine(pub Local);

/// The ledger's default place, when nothing is there.
#[derive(Debug)]
pub(crate) struct NoLedgerYet(PathBuf);

impl fmt::Display for NoLedgerYet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let cause = "no server has served this clinic yet, or it runs as another user or with another LEDGER_FILE";
        write!(formatter, "there is no ledger at {}: {cause}", self.0.display())
    }
}

impl std::error::Error for NoLedgerYet {}

impl OnThisMachine {
    /// Follows a variable's name, in a remedy.
    fn where_to_edit(&self) -> String {
        match self.0.folder() {
            Some(folder) => format!("in {}", folder.join(ENV_FILE).display()),
            None => "and restart the server".to_owned(),
        }
    }
}

#[async_trait]
impl Clinic for OnThisMachine {
    fn flag(&self) -> String {
        self.0.folder().map_or("--local".to_owned(), |folder| format!("--dir {}", quoted(folder)))
    }

    async fn setup(&self) -> Result<Setup> {
        self.0.setup().map_err(|error| match self.0.folder() {
            Some(_) => anyhow!("{error}; correct it {}", self.where_to_edit()),
            None => anyhow!("{error}; --local needs the same variables as `agenda serve`"),
        })
    }

    async fn url(&self) -> Result<Option<Url>> {
        Ok(None)
    }

    async fn tokens(&self, kind: Token) -> Result<Vec<SecretString>> {
        Ok(self.0.tokens(kind.variable())?.tokens(SignedDuration::MAX, Timestamp::now()).await?.to_vec())
    }

    fn how_to_revoke(&self, kind: Token) -> String {
        format!("remove it from {} {}", kind.variable(), self.where_to_edit())
    }

    async fn provider_token(&self, setup: &Setup) -> Result<SecretString> {
        Ok(self.0.provider_token(setup)?.token(SignedDuration::MAX, Timestamp::now()).await?)
    }

    fn how_to_set_provider_token(&self, setup: &Setup) -> String {
        format!("correct {} {}", setup.vendor.token_variable, self.where_to_edit())
    }

    async fn profile(&self, _: &Setup) -> Result<Option<String>> {
        self.0.profile()
    }

    async fn ledger(&self, setup: &Setup) -> Result<Stored> {
        match self.0.ledger_place(&setup.settings)? {
            LedgerPlace::File(file) => {
                Ok(Stored { store: Arc::new(existing(&file, setup)?.store), advice: "check its file and its disk" })
            }
            LedgerPlace::Table(table) => Ok(Stored::in_table(&Account::default().load().await?, &table)),
        }
    }

    async fn storage(&self, setup: &Setup) -> Result<Storage> {
        match self.0.ledger_place(&setup.settings)? {
            LedgerPlace::File(file) => {
                Storage::in_file(existing(&file, setup)?, &setup.settings).map_err(|error| file.refused(&error))
            }
            LedgerPlace::Table(table) => {
                Ok(Storage::on_aws(&table, &setup.settings, &Account::default().load().await?))
            }
        }
    }

    /// A file has its key inside. A table's is the deployed clinic's secret.
    async fn ledger_key(&self, setup: &Setup) -> Result<SecretString> {
        let id = &setup.settings.clinic_id;
        match self.0.ledger_place(&setup.settings)? {
            LedgerPlace::File(file) => Ok(file.look(id)?.ok_or(NoLedgerYet(file.path))?.key),
            LedgerPlace::Table(_) => Deployed::open(id.clone(), Account::default()).await?.ledger_key(setup).await,
        }
    }
}

fn existing(file: &LedgerPath, setup: &Setup) -> Result<LedgerFile> {
    file.look(&setup.settings.clinic_id)?.ok_or_else(|| match file.chosen_by {
        ChosenBy::Setting => file.refused(&OpenError::Missing),
        _ => NoLedgerYet(file.path.clone()).into(),
    })
}
