use std::{collections::HashMap, sync::Arc};

use agenda_domain::{Call, ToolError, catalog::CatalogItem};
use jiff::{SignedDuration, Timestamp};
use tokio::sync::Mutex;

/// Providers limit calls, and catalogues seldom change.
const CACHED_FOR: SignedDuration = SignedDuration::from_mins(5);

pub(crate) type Catalog = Arc<[CatalogItem]>;

pub(crate) struct CatalogCache<Item = CatalogItem>(Mutex<HashMap<String, Dated<Item>>>);

type Dated<Item> = (Arc<[Item]>, Timestamp);

impl<Item> Default for CatalogCache<Item> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<Item> CatalogCache<Item> {
    /// The catalogue of this name, for which `read` is awaited only when it is not cached. A failure is not kept.
    pub(crate) async fn get(
        &self,
        name: &str,
        call: &Call,
        read: impl Future<Output = Result<Vec<Item>, ToolError>>,
    ) -> Result<Arc<[Item]>, ToolError> {
        let now = call.now();
        let mut cached = self.0.lock().await;
        cached.retain(|_, (_, read_at)| now < *read_at + CACHED_FOR);
        if let Some((catalog, _)) = cached.get(name) {
            return Ok(catalog.clone());
        }
        drop(cached);
        let catalog = Arc::<[Item]>::from(read.await?);
        self.0.lock().await.insert(name.to_owned(), (catalog.clone(), now));
        Ok(catalog)
    }
}
