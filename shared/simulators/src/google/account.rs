//! The service account: its key, and the tokens that a signed grant buys.

use std::{collections::BTreeMap, sync::LazyLock};

use aws_lc_rs::{
    encoding::AsDer,
    rsa::{KeyPair, KeySize},
    signature::{KeyPair as _, RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey},
};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use http::{Request, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::agenda::Google;
use crate::wire::{self, Reply};

pub const EMAIL: &str = "agenda@clinica-simulada.iam.gserviceaccount.com";
pub const SCOPE: &str = "https://www.googleapis.com/auth/calendar.events";
/// Every access token begins so.
pub const TOKEN_PREFIX: &str = "google-token-simulado-";

const WIDER_SCOPE: &str = "https://www.googleapis.com/auth/calendar";
const GRANT_TYPE: &str = "urn:ietf:params:oauth:grant-type:jwt-bearer";
const LONGEST_GRANT_SECONDS: i64 = 3_600;
const CLOCK_TOLERANCE_SECONDS: i64 = 300;

/// Made once in each process, so that no key is ever stored.
static KEY: LazyLock<KeyPair> = LazyLock::new(new_key);

/// What an access token is good for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Access {
    pub(super) ends_at_second: i64,
    pub(super) covers_events: bool,
}

fn new_key() -> KeyPair {
    KeyPair::generate(KeySize::Rsa2048).expect("the system has randomness")
}

/// The key file's JSON, for the simulator at `url`.
pub fn key_file(url: &str) -> String {
    file_of(&KEY, url)
}

/// A well-formed key file whose key the simulator does not know.
pub fn revoked_key_file(url: &str) -> String {
    file_of(&new_key(), url)
}

fn file_of(key: &KeyPair, url: &str) -> String {
    let encoded = STANDARD.encode(key.as_der().expect("a key that was just made").as_ref());
    let lines = Vec::from_iter(encoded.as_bytes().chunks(64).map(String::from_utf8_lossy));
    let label = "PRIVATE KEY";
    let file = json!({
        "type": "service_account",
        "project_id": "clinica-simulada",
        "private_key_id": "chave-simulada",
        "private_key": format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n")),
        "client_email": EMAIL,
        "token_uri": format!("{url}/token"),
    });
    file.to_string()
}

/// The claims of a JWT that the account's key signed.
fn verified_claims(assertion: &str) -> Option<Value> {
    let decoded = |part: &str| serde_json::from_slice::<Value>(&URL_SAFE_NO_PAD.decode(part).ok()?).ok();
    let (signed, signature) = assertion.rsplit_once('.')?;
    let (header, claims) = signed.split_once('.')?;
    let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, KEY.public_key().as_ref());
    key.verify(signed.as_bytes(), &URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
    decoded(claims).filter(|_| decoded(header).is_some_and(|header| header["alg"] == "RS256"))
}

fn is_timely(claims: &Value, now: i64) -> bool {
    claims["iat"].as_i64().zip(claims["exp"].as_i64()).is_some_and(|(issued, ends)| {
        issued <= now + CLOCK_TOLERANCE_SECONDS && now < ends && ends.saturating_sub(issued) <= LONGEST_GRANT_SECONDS
    })
}

impl Google {
    pub(super) fn grant(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Reply {
        let refuse =
            |error, why| wire::json(StatusCode::BAD_REQUEST, &json!({"error": error, "error_description": why}));
        let form: BTreeMap<_, _> = url::form_urlencoded::parse(request.body()).collect();
        if form.get("grant_type").is_none_or(|kind| kind != GRANT_TYPE) {
            return refuse("unsupported_grant_type", "Invalid grant_type");
        }
        let Some(claims) = form.get("assertion").and_then(|assertion| verified_claims(assertion)) else {
            return refuse("invalid_grant", "Invalid JWT Signature.");
        };
        if claims["iss"] != EMAIL || !claims["aud"].as_str().is_some_and(|audience| audience.ends_with("/token")) {
            return refuse("invalid_grant", "Invalid JWT: check the issuer and the audience.");
        }
        if !is_timely(&claims, now.as_second().saturating_add(self.clock_skew_seconds.into())) {
            return refuse("invalid_grant", "Invalid JWT: Token must be short-lived. Check your iat and exp values.");
        }
        let mut scopes = claims["scope"].as_str().unwrap_or_default().split(' ');
        let access = Access {
            ends_at_second: now.as_second() + i64::from(self.token_seconds),
            covers_events: scopes.any(|scope| [SCOPE, WIDER_SCOPE].contains(&scope)),
        };
        let token = format!("{TOKEN_PREFIX}{}", self.next_number());
        self.tokens.insert(token.clone(), access);
        let granted = json!({"access_token": token, "expires_in": self.token_seconds, "token_type": "Bearer"});
        wire::json(StatusCode::OK, &granted)
    }

    /// Every token that was given out now gets a 401.
    pub fn expire_tokens(&mut self) {
        self.tokens.clear();
    }
}
