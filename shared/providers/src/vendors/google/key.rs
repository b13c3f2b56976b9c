//! The service account's key file, and the grant that it signs. No error repeats any of it.

use agenda_domain::{SecretError, is_loopback, values::unquote};
use aws_lc_rs::{
    rand::SystemRandom,
    signature::{RSA_PKCS1_SHA256, RsaKeyPair},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use jiff::Timestamp;
use rustls::pki_types::{PrivatePkcs8KeyDer, pem::PemObject};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

const SCOPE: &str = "https://www.googleapis.com/auth/calendar.events";
const GRANT_SECONDS: i64 = 3_600;
const NOT_A_KEY_FILE: SecretError =
    SecretError::Invalid("is not a service account's key; give the whole JSON file that Google Cloud made");

#[derive(Serialize, Deserialize)]
pub(super) struct KeyFile {
    pub client_email: String,
    pub token_uri: String,
    private_key: String,
    private_key_id: Option<String>,
}

/// Gives the fields that we use, on one line.
pub(super) fn parse_key_file(saved: &str) -> Result<Vec<SecretString>, SecretError> {
    if unquote(saved).is_empty() {
        return Err(SecretError::NotSet);
    }
    let key: KeyFile = serde_json::from_str(unquote(saved)).map_err(|_| NOT_A_KEY_FILE)?;
    key.address()?;
    key.pair()?;
    Ok(vec![json!(key).to_string().into()])
}

impl KeyFile {
    pub(super) fn of(parsed: &SecretString) -> Result<Self, SecretError> {
        serde_json::from_str(parsed.expose_secret()).map_err(|_| NOT_A_KEY_FILE)
    }

    pub(super) fn address(&self) -> Result<Url, SecretError> {
        let is_safe = |url: &Url| url.scheme() == "https" || url.scheme() == "http" && is_loopback(url);
        let address = Url::parse(&self.token_uri).ok().filter(is_safe);
        address.ok_or(SecretError::Invalid("has a token_uri that does not begin with https://"))
    }

    fn pair(&self) -> Result<RsaKeyPair, SecretError> {
        let der = PrivatePkcs8KeyDer::from_pem_slice(self.private_key.as_bytes()).map_err(|_| NOT_A_KEY_FILE)?;
        RsaKeyPair::from_pkcs8(der.secret_pkcs8_der()).map_err(|_| NOT_A_KEY_FILE)
    }

    /// An RS256 JWT.
    pub(super) fn grant(&self, now: Timestamp) -> Result<String, SecretError> {
        let header = json!({"alg": "RS256", "typ": "JWT", "kid": self.private_key_id});
        let (iat, exp) = (now.as_second(), now.as_second() + GRANT_SECONDS);
        let claims = json!({"iss": self.client_email, "scope": SCOPE, "aud": self.token_uri, "iat": iat, "exp": exp});
        let signed = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
        let pair = self.pair()?;
        let mut signature = vec![0; pair.public_modulus_len()];
        pair.sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), signed.as_bytes(), &mut signature)
            .map_err(|_| NOT_A_KEY_FILE)?;
        Ok(format!("{signed}.{}", URL_SAFE_NO_PAD.encode(signature)))
    }
}
