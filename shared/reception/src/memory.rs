use std::collections::BTreeMap;

use agenda_domain::ledger::StoreError;
use async_trait::async_trait;
use jiff::{Timestamp, civil::Date};
use tokio::sync::{Mutex, MutexGuard};

use crate::{Counts, Month, Row, Shelf, Store};

/// A store that ends with the process.
#[derive(Default)]
pub struct MemoryStore(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    rows: BTreeMap<(Shelf, String), Row>,
    counts: BTreeMap<Date, Counts>,
}

impl MemoryStore {
    async fn unexpired(&self, now: Timestamp) -> MutexGuard<'_, Tables> {
        let mut tables = self.0.lock().await;
        tables.rows.retain(|_, row| row.expires_at > now.as_second());
        tables.counts.retain(|date, _| Month::of(*date).expires_at() > now.as_second());
        tables
    }
}

#[async_trait]
impl Store for MemoryStore {
    async fn get(&self, shelf: Shelf, id: &str, now: Timestamp) -> Result<Option<Row>, StoreError> {
        Ok(self.unexpired(now).await.rows.get(&(shelf, id.to_owned())).cloned())
    }

    async fn list(&self, shelf: Shelf, now: Timestamp) -> Result<Vec<Row>, StoreError> {
        let tables = self.unexpired(now).await;
        Ok(tables.rows.iter().filter(|((on, _), _)| *on == shelf).map(|(_, row)| row.clone()).collect())
    }

    async fn size(&self, shelf: Shelf, now: Timestamp) -> Result<usize, StoreError> {
        Ok(self.unexpired(now).await.rows.keys().filter(|(on, _)| *on == shelf).count())
    }

    async fn put(&self, shelf: Shelf, row: &Row, replaces: Option<&str>, now: Timestamp) -> Result<bool, StoreError> {
        let (rows, key) = (&mut self.unexpired(now).await.rows, (shelf, row.id.clone()));
        let fits = row.fits(replaces, rows.get(&key).map(|stored| stored.revision.as_str()));
        if fits {
            rows.insert(key, row.clone());
        }
        Ok(fits)
    }

    async fn remove(&self, shelf: Shelf, id: &str, revision: &str, now: Timestamp) -> Result<bool, StoreError> {
        let (rows, key) = (&mut self.unexpired(now).await.rows, (shelf, id.to_owned()));
        let fits = rows.get(&key).is_none_or(|stored| stored.revision == revision);
        if fits {
            rows.remove(&key);
        }
        Ok(fits)
    }

    async fn add(&self, date: Date, counts: Counts, _: Timestamp) -> Result<(), StoreError> {
        *self.0.lock().await.counts.entry(date).or_default() += counts;
        Ok(())
    }

    async fn counts(&self, month: Month, now: Timestamp) -> Result<Vec<(Date, Counts)>, StoreError> {
        let tables = self.unexpired(now).await;
        Ok(tables.counts.range(month.first_day()..=month.last_day()).map(|(date, counts)| (*date, *counts)).collect())
    }
}
