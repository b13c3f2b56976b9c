use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use jiff::Timestamp;
use tokio::sync::{Mutex, MutexGuard};

use super::{Key, Record, Store, StoreError};

/// A store whose protection ends with the process.
#[derive(Default)]
pub struct MemoryStore(Mutex<Table>);

#[derive(Default)]
struct Table {
    records: BTreeMap<Key, Record>,
    by_expiry: BTreeSet<(i64, Key)>,
}

impl MemoryStore {
    async fn unexpired(&self, now: Timestamp) -> MutexGuard<'_, Table> {
        let mut table = self.0.lock().await;
        while table.by_expiry.first().is_some_and(|(expires_at, _)| *expires_at <= now.as_second()) {
            if let Some((_, key)) = table.by_expiry.pop_first() {
                table.records.remove(&key);
            }
        }
        table
    }
}

#[async_trait]
impl Store for MemoryStore {
    async fn get(&self, key: &Key, now: Timestamp) -> Result<Record, StoreError> {
        Ok(self.unexpired(now).await.records.get(key).cloned().unwrap_or_default())
    }

    async fn put(
        &self,
        key: &Key,
        record: &Record,
        replaces: Option<&str>,
        now: Timestamp,
    ) -> Result<bool, StoreError> {
        let mut table = self.unexpired(now).await;
        let stored = table.records.get(key).and_then(|stored| stored.revision.as_deref());
        if stored != replaces && stored != record.revision.as_deref() {
            return Ok(false);
        }
        if let Some(replaced) = table.records.insert(key.clone(), record.clone()) {
            table.by_expiry.remove(&(replaced.expires_at, key.clone()));
        }
        table.by_expiry.insert((record.expires_at, key.clone()));
        Ok(true)
    }

    async fn scan(&self, now: Timestamp) -> Result<Vec<Record>, StoreError> {
        Ok(self.unexpired(now).await.records.values().cloned().collect())
    }
}
