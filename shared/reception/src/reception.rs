use std::sync::Arc;

use agenda_domain::{
    Call,
    ledger::{Ledger, StoreError},
    values::Zone,
};
use jiff::Timestamp;

use crate::{Counts, Month, OpenItems, Report, Store, inbox::Inbox};

/// One clinic's inbox and counts.
#[derive(Clone)]
pub struct Reception {
    pub(crate) store: Arc<dyn Store>,
    /// It gives the key, and settles the write of an `unsettled` item.
    pub(crate) ledger: Arc<Ledger>,
    pub(crate) clinic_id: Arc<str>,
    pub(crate) zone: Zone,
}

impl Reception {
    pub fn new(store: Arc<dyn Store>, ledger: Arc<Ledger>, clinic_id: &str, zone: &Zone) -> Self {
        Self { store, ledger, clinic_id: clinic_id.into(), zone: zone.clone() }
    }

    pub async fn open_items(&self, call: &Call) -> Result<OpenItems, StoreError> {
        self.inbox(call).await?.open_items().await
    }

    pub async fn report(&self, month: Month, now: Timestamp) -> Result<Report, StoreError> {
        let mut days = self.store.counts(month, now).await?;
        days.sort_by_key(|(date, _)| *date);
        Ok(Report { month, days })
    }

    /// Adds to the counts of the day on which `at` falls.
    pub async fn count(&self, counts: Counts, at: Timestamp) -> Result<(), StoreError> {
        if counts == Counts::default() {
            return Ok(());
        }
        self.store.add(self.zone.date(at), counts, at).await
    }

    pub(crate) async fn inbox(&self, call: &Call) -> Result<Inbox<'_>, StoreError> {
        let keys = self.ledger.keys(call).await.map_err(|_| StoreError::refused("the ledger key cannot be read"))?;
        Ok(Inbox::new(&*self.store, keys, call.now()))
    }
}
