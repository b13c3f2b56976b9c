//! The cache in front of the place that keeps a token or the profile.

use async_trait::async_trait;
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::Mutex;

/// Even while the source is down, a removed token or an old profile must stop within five minutes.
const LONGEST_STALE: SignedDuration = SignedDuration::from_secs(285);
const PAUSE_AFTER_FAILURE: SignedDuration = SignedDuration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SecretError {
    #[error("is not set")]
    NotSet,
    #[error("is not a token: give it as plain text on one line, or as a JSON object of one key")]
    Malformed,
    /// It is not in the form that this provider's credential has.
    #[error("{0}")]
    Invalid(&'static str),
    #[error("cannot be read")]
    Unreadable,
}

#[async_trait]
pub trait SecretSource: Send + Sync {
    async fn read(&self) -> Result<SecretString, SecretError>;
}

#[async_trait]
impl SecretSource for SecretString {
    async fn read(&self) -> Result<SecretString, SecretError> {
        Ok(self.clone())
    }
}

type Parser<T> = Box<dyn Fn(&str) -> Result<T, SecretError> + Send + Sync>;

pub struct Cached<T> {
    name: String,
    source: Box<dyn SecretSource>,
    parse: Parser<T>,
    cache: Mutex<Cache<T>>,
}

struct Cache<T> {
    value: Option<(T, Timestamp)>,
    last_failure: (SecretError, Timestamp),
}

impl<T: Clone> Cached<T> {
    /// `name` is what the logs call it.
    pub fn new(
        name: impl Into<String>,
        source: Box<dyn SecretSource>,
        parse: impl Fn(&str) -> Result<T, SecretError> + Send + Sync + 'static,
    ) -> Self {
        let cache = Cache { value: None, last_failure: (SecretError::Unreadable, Timestamp::MIN) };
        Self { name: name.into(), source, parse: Box::new(parse), cache: Mutex::new(cache) }
    }

    /// Asks the source only when the cached value is older than `max_age`, and one caller at a time.
    pub async fn get(&self, max_age: SignedDuration, now: Timestamp) -> Result<T, SecretError> {
        let mut cache = self.cache.lock().await;
        let cached = |cache: &Cache<T>, max_age| {
            let (value, read_at) = cache.value.as_ref()?;
            (now.duration_since(*read_at) < max_age).then(|| value.clone())
        };
        if let Some(value) = cached(&cache, max_age) {
            return Ok(value);
        }
        if now.duration_since(cache.last_failure.1) >= PAUSE_AFTER_FAILURE {
            match self.source.read().await.and_then(|saved| (self.parse)(saved.expose_secret())) {
                Ok(value) => cache.value = Some((value, now)),
                Err(error) => {
                    tracing::error!(secret = self.name, "the secret {error}");
                    cache.last_failure = (error, now);
                    cache.value.take_if(|_| error != SecretError::Unreadable);
                }
            }
        }
        cached(&cache, LONGEST_STALE).ok_or(cache.last_failure.0)
    }
}
