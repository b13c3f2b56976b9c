use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

/// A digest under the clinic's secret, so that the table alone reveals nobody.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key(String);

impl Key {
    /// For a record that must be found under any secret.
    pub(super) fn named(id: &str) -> Self {
        Self(id.to_owned())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

pub struct Keys(Hmac<Sha256>);

impl Keys {
    pub fn new(secret: &SecretString) -> Self {
        Self(Hmac::new_from_slice(secret.expose_secret().as_bytes()).expect("HMAC takes a key of any length"))
    }

    /// Part of the stored format: any change to this, or to a caller's parts, hides every existing record.
    pub fn digest(&self, parts: &[&str]) -> Key {
        let mut mac = self.0.clone();
        for part in parts {
            mac.update(&(part.len() as u64).to_be_bytes());
            mac.update(part.as_bytes());
        }
        Key(hex::encode(&mac.finalize().into_bytes()[..16]))
    }
}
