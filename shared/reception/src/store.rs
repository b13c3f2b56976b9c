use agenda_domain::ledger::StoreError;
use async_trait::async_trait;
use jiff::{Timestamp, civil::Date};

use crate::{Counts, Month};

/// Rows that are listed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shelf {
    /// Open items of the kind `handover`.
    Handovers,
    /// Open items that the server filed.
    Notices,
    /// The ids of closed items.
    Closed,
    /// The writes that were found after their reply was lost, so that each counts once.
    Counted,
}

impl Shelf {
    /// Part of the stored format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Handovers => "handovers",
            Self::Notices => "notices",
            Self::Closed => "closed",
            Self::Counted => "counted",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: String,
    /// New at every write.
    pub revision: String,
    /// Empty in a row that only marks its id.
    pub sealed: Vec<u8>,
    /// Seconds since the epoch, from which the row counts as absent.
    pub expires_at: i64,
}

/// Strongly consistent storage, apart from the ledger's records. What has expired is absent to every method.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, shelf: Shelf, id: &str, now: Timestamp) -> Result<Option<Row>, StoreError>;

    /// Reads no other shelf.
    async fn list(&self, shelf: Shelf, now: Timestamp) -> Result<Vec<Row>, StoreError>;

    async fn size(&self, shelf: Shelf, now: Timestamp) -> Result<usize, StoreError>;

    /// Stores `row`, durably, if the revision that is stored is `replaces` or the row's own, and says whether it did.
    async fn put(&self, shelf: Shelf, row: &Row, replaces: Option<&str>, now: Timestamp) -> Result<bool, StoreError>;

    /// False when the row has another revision, and stays.
    async fn remove(&self, shelf: Shelf, id: &str, revision: &str, now: Timestamp) -> Result<bool, StoreError>;

    /// Adds to a day's counts in one atomic step. They expire at [`Month::expires_at`].
    async fn add(&self, date: Date, counts: Counts, now: Timestamp) -> Result<(), StoreError>;

    /// The days on which something was counted.
    async fn counts(&self, month: Month, now: Timestamp) -> Result<Vec<(Date, Counts)>, StoreError>;
}

impl Row {
    /// Whether it may be put where the unexpired row has the revision `stored`. A retry may meet the try that landed.
    pub fn fits(&self, replaces: Option<&str>, stored: Option<&str>) -> bool {
        stored == replaces || stored == Some(&self.revision)
    }
}
