//! Where a clinic on this machine keeps its ledger, which is never in memory.

use std::{fs::DirBuilder, os::unix::fs::DirBuilderExt, path::PathBuf};

use agenda_domain::Settings;
use agenda_sqlite::{LedgerFile, OpenError};
use anyhow::{Context, Result, anyhow, bail};
use etcetera::{BaseStrategy, choose_base_strategy};
use tokio::task::spawn_blocking;

use super::{Local, Storage, folder};

#[derive(Clone, PartialEq)]
pub(crate) enum LedgerPlace {
    File(LedgerPath),
    Table(String),
}

#[derive(Clone, PartialEq)]
pub(crate) struct LedgerPath {
    pub path: PathBuf,
    pub chosen_by: ChosenBy,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ChosenBy {
    Setting,
    ClinicsFolder,
    /// The only folder that is made when it is missing.
    StateFolder,
}

impl Local {
    pub(crate) fn ledger_place(&self, settings: &Settings) -> Result<LedgerPlace> {
        let (path, chosen_by) = match (self.get("LEDGER_FILE"), &settings.ledger_table, self.folder()) {
            (Some(_), Some(_), _) => {
                bail!("LEDGER_FILE and LEDGER_TABLE are both set; a clinic has one ledger, so unset one")
            }
            (None, Some(table), _) => return Ok(LedgerPlace::Table(table.clone())),
            (Some(path), None, _) => (self.path(&path), ChosenBy::Setting),
            (None, None, Some(folder)) => (folder.join(folder::LEDGER_FILE), ChosenBy::ClinicsFolder),
            (None, None, None) => {
                (state_folder()?.join(format!("agenda/{}.sqlite", settings.clinic_id)), ChosenBy::StateFolder)
            }
        };
        Ok(LedgerPlace::File(LedgerPath { path, chosen_by }))
    }
}

fn state_folder() -> Result<PathBuf> {
    let folder = choose_base_strategy().ok().and_then(|folders| folders.state_dir());
    // A relative one would give the server another ledger whenever it starts from another folder.
    folder.filter(|folder| folder.is_absolute()).context("this user has no home to keep the ledger in; set LEDGER_FILE")
}

impl LedgerPlace {
    /// For a server. A file that is missing is made, unless this server has been using it.
    pub(crate) async fn open(&self, settings: &Settings, is_in_use: bool) -> Result<Storage> {
        match self {
            Self::File(file) => {
                let (file, settings) = (file.clone(), settings.clone());
                let open = move || {
                    let clinic_id = &settings.clinic_id;
                    let open = if is_in_use { file.open_again(clinic_id) } else { file.open_or_create(clinic_id) };
                    Storage::in_file(open?, &settings).map_err(|error| file.refused(&error))
                };
                spawn_blocking(open).await?
            }
            Self::Table(table) => {
                let aws = agenda_aws::server_loader().map_err(anyhow::Error::from_boxed)?.load().await;
                Ok(Storage::on_aws(table, settings, &aws))
            }
        }
    }
}

impl LedgerPath {
    /// For a command that only looks. `None` is a ledger that no server has made yet.
    pub(crate) fn look(&self, clinic_id: &str) -> Result<Option<LedgerFile>> {
        match LedgerFile::open(&self.path, clinic_id) {
            Ok(file) => Ok(Some(file)),
            Err(OpenError::Missing) => self.could_be_made().map(|()| None),
            Err(OpenError::NoFolder) if self.chosen_by == ChosenBy::StateFolder => self.could_be_made().map(|()| None),
            Err(error) => Err(self.refused(&error)),
        }
    }

    /// The trial file has no name, so nothing is left behind.
    fn could_be_made(&self) -> Result<()> {
        let whole = std::path::absolute(&self.path)?;
        let folder = whole.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&whole);
        tempfile::tempfile_in(folder).map(drop).map_err(|error| self.refused(&error.into()))
    }

    fn open_or_create(&self, clinic_id: &str) -> Result<LedgerFile> {
        if let Some(folder) = self.path.parent().filter(|_| self.chosen_by == ChosenBy::StateFolder) {
            let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
            made.map_err(|error| self.refused(&error.into()))?;
        }
        LedgerFile::open_or_create(&self.path, clinic_id).map_err(|error| self.refused(&error))
    }

    /// A new file would know nothing of the writes made so far.
    fn open_again(&self, clinic_id: &str) -> Result<LedgerFile> {
        if !self.path.exists() {
            bail!(
                "the ledger ({}) is gone; put it back, or restart the server to begin a new one",
                self.path.display()
            );
        }
        self.open_or_create(clinic_id)
    }

    pub(crate) fn refused(&self, error: &OpenError) -> anyhow::Error {
        let name = if self.chosen_by == ChosenBy::Setting { "LEDGER_FILE" } else { "the default LEDGER_FILE" };
        anyhow!("{name} ({}) {error}", self.path.display())
    }
}
