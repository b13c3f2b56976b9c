//! Under another key every claim is out of sight, and each booking could be made again. So a ledger keeps a check
//! value of its key: the revision of one record that has no claims and never expires.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};

use super::{
    guesses::GUESSES_PREFIX,
    keys::{Key, Keys},
    store::{MOST_KEYS, Record, Replacement, Scan, Store, StoreError},
};
use crate::Secret;

/// The id of that record. Part of the stored format.
pub const KEY_CHECK_ID: &str = "key-check";
const OTHER_KEY: &str = "the ledger was written under another key, so it takes no claim; restore that key, or if it is \
                         lost for good, start afresh as docs/ledger.md says";

/// A store that refuses to work under the wrong key. The check value travels with requests that are made anyway.
pub struct KeyChecked {
    store: Arc<dyn Store>,
    secret: Secret,
    /// Whether the store held our value when it was last seen.
    is_confirmed: AtomicBool,
}

impl KeyChecked {
    pub fn new(store: Arc<dyn Store>, secret: Secret) -> Self {
        Self { store, secret, is_confirmed: AtomicBool::new(false) }
    }

    /// Reads the check value alone, and writes nothing. A ledger that has none yet passes.
    pub async fn check(&self, now: Timestamp) -> Result<(), StoreError> {
        self.read(&[], now).await.map(drop)
    }

    pub(super) async fn keys(&self, now: Timestamp) -> Result<Keys, StoreError> {
        let secret = self.secret.token(SignedDuration::MAX, now).await;
        Ok(Keys::new(&secret.map_err(|error| StoreError::refused(format!("the ledger's key {error}")))?))
    }

    async fn own_record(&self, now: Timestamp) -> Result<Record, StoreError> {
        let value = self.keys(now).await?.digest(&["key check"]).as_str().to_owned();
        Ok(Record { revision: Some(value), claims: Vec::new(), expires_at: Timestamp::MAX.as_second() })
    }

    async fn compare(&self, stored: Option<String>, now: Timestamp) -> Result<(), StoreError> {
        let is_ours = stored == self.own_record(now).await?.revision;
        self.is_confirmed.store(is_ours, Relaxed);
        if is_ours || stored.is_none() { Ok(()) } else { Err(StoreError::refused(OTHER_KEY)) }
    }
}

#[async_trait]
impl Store for KeyChecked {
    async fn read(&self, keys: &[Key], now: Timestamp) -> Result<Vec<Record>, StoreError> {
        // A lone record is read at half the price, and a full request has no room for another.
        if keys.len() == MOST_KEYS || keys.len() == 1 && self.is_confirmed.load(Relaxed) {
            if !self.is_confirmed.load(Relaxed) {
                self.check(now).await?;
            }
            return self.store.read(keys, now).await;
        }
        let mut records = self.store.read(&[keys, &[Key::named(KEY_CHECK_ID)]].concat(), now).await?;
        self.compare(records.pop().and_then(|stored| stored.revision), now).await?;
        Ok(records)
    }

    async fn write(&self, replacements: &[Replacement], now: Timestamp) -> Result<bool, StoreError> {
        // A function that may count guesses may write nothing else.
        let are_guesses = replacements.iter().all(|replacement| replacement.key.as_str().starts_with(GUESSES_PREFIX));
        if are_guesses || replacements.len() == MOST_KEYS || self.is_confirmed.load(Relaxed) {
            return self.store.write(replacements, now).await;
        }
        // It fits over no record and over itself, and so not over the value of another key.
        let check = Replacement { key: Key::named(KEY_CHECK_ID), record: self.own_record(now).await?, replaces: None };
        let is_made = self.store.write(&[replacements, &[check]].concat(), now).await?;
        self.is_confirmed.fetch_or(is_made, Relaxed);
        Ok(is_made)
    }

    async fn scan(&self, now: Timestamp) -> Result<Scan, StoreError> {
        self.store.scan(now).await
    }
}
