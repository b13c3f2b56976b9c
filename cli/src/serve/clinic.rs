//! One clinic on a server: its site, built again whenever its files change.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use tokio::{sync::watch, time::timeout};

use super::{Site, dispatch::RecentCalls};
use crate::local::{LedgerPlace, Local};

/// A locked ledger or a full disk may come right with no edit.
const PAUSE_BEFORE_RETRY: Duration = Duration::from_secs(3);

/// What a clinic's files said when they were last read, or why they could not be.
pub(super) type Reading = Result<Local, String>;

#[derive(Clone)]
pub(super) enum State {
    Starting,
    /// Its files have never been right.
    Wrong,
    /// A call keeps the site that it began with. The text is the clinic's id.
    Serving(Arc<Site>, Arc<str>),
}

/// What a clinic keeps from one version of its files to the next.
pub(super) struct Clinic {
    state: watch::Sender<State>,
    ledger_in_use: Option<LedgerPlace>,
    recent_calls: Arc<RecentCalls>,
}

impl Clinic {
    pub(super) fn new() -> Self {
        Self { state: watch::Sender::new(State::Starting), ledger_in_use: None, recent_calls: Arc::default() }
    }

    pub(super) fn state(&self) -> watch::Receiver<State> {
        self.state.subscribe()
    }

    fn is_serving(&self) -> bool {
        matches!(*self.state.borrow(), State::Serving(..))
    }

    /// Puts these files in force. A failure leaves what was in force.
    pub(super) async fn load(&mut self, local: &Local) -> Result<()> {
        if self.is_serving() {
            local.refuse_empty_profile()?;
        }
        let checked = local.check()?;
        let settings = checked.setup.settings.clone();
        // Last, so that a wrong setting leaves no file behind.
        let place = local.ledger_place(&settings)?;
        let storage = place.open(&settings, self.ledger_in_use.as_ref() == Some(&place)).await?;
        let site = Site::new(checked, storage, self.recent_calls.clone())?;
        self.ledger_in_use = Some(place);
        self.state.send_replace(State::Serving(Arc::new(site), settings.clinic_id.into()));
        Ok(())
    }

    /// Loads each new reading, until they end.
    pub(super) async fn follow(mut self, name: String, mut readings: watch::Receiver<Reading>) {
        while readings.changed().await.is_ok() {
            let reading = readings.borrow_and_update().clone();
            let mut logged = None;
            while let Err(cause) = self.load_reading(&name, &reading).await {
                if logged.as_ref() != Some(&cause) {
                    self.report_failure(&name, &cause);
                }
                logged = Some(cause);
                if timeout(PAUSE_BEFORE_RETRY, readings.clone().changed()).await.is_ok() {
                    break;
                }
            }
        }
        tracing::info!(clinic = name, "the clinic's folder is gone, so it is no longer served");
    }

    async fn load_reading(&mut self, name: &str, reading: &Reading) -> Result<(), String> {
        self.load(reading.as_ref()?).await.map_err(|error| format!("{error:#}"))?;
        tracing::info!(clinic = name, "the clinic's files are in force");
        Ok(())
    }

    fn report_failure(&self, name: &str, cause: &str) {
        if self.is_serving() {
            tracing::error!(clinic = name, cause, "the clinic's files are wrong, so its last good settings stay");
        } else {
            tracing::error!(clinic = name, cause, "the clinic's files are wrong, so it is not served");
            self.state.send_replace(State::Wrong);
        }
    }
}
