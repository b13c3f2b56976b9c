//! What a clinic stores. Reception's store lies beside its ledger: in the same file, or in a second table.

use std::sync::Arc;

use agenda_aws::{ReceptionTable, SdkConfig, deployed_ledger};
use agenda_domain::{Settings, ledger::Ledger};
use agenda_reception::Store;
use agenda_sqlite::{LedgerFile, OpenError};

pub(crate) struct Storage {
    pub ledger: Ledger,
    /// `None` with reception off.
    pub reception: Option<Arc<dyn Store>>,
}

impl Storage {
    pub(crate) fn in_file(file: LedgerFile, settings: &Settings) -> Result<Self, OpenError> {
        let reception = settings.reception.then(|| file.reception()).transpose()?;
        Ok(Self { ledger: file.into_ledger(settings.settle), reception: reception.map(|store| Arc::new(store) as _) })
    }

    pub(crate) fn on_aws(table: &str, settings: &Settings, aws: &SdkConfig) -> Self {
        let reception = settings.reception.then(|| Arc::new(ReceptionTable::of(&settings.clinic_id, aws)) as _);
        Self { ledger: deployed_ledger(settings, table, aws), reception }
    }
}
