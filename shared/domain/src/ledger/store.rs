use async_trait::async_trait;
use jiff::Timestamp;

use super::{Claim, Key};

/// The version of the stored format.
pub const FORMAT: u32 = 1;

/// The claims under one key. The default is the record of a key that holds nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// New at every write.
    pub revision: Option<String>,
    pub claims: Vec<Claim>,
    /// Seconds since the epoch, from which the record counts as absent.
    pub expires_at: i64,
}

/// The text is for logs and operators.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StoreError(pub String);

/// Strongly consistent storage. An expired record is absent to every method, whether or not it was deleted yet.
#[async_trait]
pub trait Store: Send + Sync {
    async fn get(&self, key: &Key, now: Timestamp) -> Result<Record, StoreError>;

    /// Writes only over the revision `replaces` (`None`: over no record), and says whether it wrote.
    /// Finding its own revision counts as having written, since a retry may meet the attempt that landed.
    async fn put(&self, key: &Key, record: &Record, replaces: Option<&str>, now: Timestamp)
    -> Result<bool, StoreError>;

    async fn scan(&self, now: Timestamp) -> Result<Vec<Record>, StoreError>;
}
