use std::{collections::HashMap, sync::Arc};

use agenda_domain::{ToolError, catalog::CatalogItem};
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Mutex;

/// Providers limit calls, and catalogues seldom change.
const CACHED_FOR: SignedDuration = SignedDuration::from_mins(5);

pub(crate) type Catalog = Arc<[CatalogItem]>;

#[derive(Default)]
pub(crate) struct CatalogCache(Mutex<HashMap<String, (Catalog, Timestamp)>>);

impl CatalogCache {
    /// The catalogue of this name, for which `read` is awaited only when it is not cached. A failure is not kept.
    pub(crate) async fn get(
        &self,
        name: String,
        now: Timestamp,
        read: impl Future<Output = Result<Vec<CatalogItem>, ToolError>>,
    ) -> Result<Catalog, ToolError> {
        let mut cached = self.0.lock().await;
        cached.retain(|_, (_, read_at)| now < *read_at + CACHED_FOR);
        if let Some((catalog, _)) = cached.get(&name) {
            return Ok(catalog.clone());
        }
        drop(cached);
        let catalog = Catalog::from(read.await?);
        self.0.lock().await.insert(name, (catalog.clone(), now));
        Ok(catalog)
    }
}
