//! The access token, which calls share until near its end.

use agenda_domain::{Code, ToolError, parse_tokens};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use tokio::{sync::Mutex, time::timeout};

use super::{api::Google, key::KeyFile, settings::GOOGLE};
use crate::{
    calendar::read_step,
    http::{LoginPause, Reply, Request, Step},
};

const LOGIN: Step = Step { name: "login", ..read_step(&GOOGLE) };
const REFUSED: (Code, &str) = (
    Code::AuthenticationError,
    "a chave da conta de serviço foi recusada. Encaminhe o paciente à recepção; o responsável técnico deve revê-la.",
);
/// More than a call lasts.
const MARGIN: SignedDuration = SignedDuration::from_secs(60);

#[derive(Default)]
pub(super) struct TokenCache {
    granted: Mutex<Option<Granted>>,
    pause: LoginPause,
}

struct Granted {
    token: SecretString,
    good_until: Timestamp,
    /// A new key takes effect at once.
    key_file: SecretString,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: u32,
}

impl Google<'_> {
    /// Asks for one only if there is none but the `refused` one, which another call may have replaced already.
    pub(super) async fn token(&self, refused: Option<&SecretString>) -> Result<SecretString, ToolError> {
        let (call, key_file) = (self.scope.call, self.scope.upstream.token(self.scope.call).await?);
        let turn = timeout(call.time_left_for_provider(), self.tokens.granted.lock()).await;
        let mut cached = turn.map_err(|_| LOGIN.out_of_time())?;
        cached.take_if(|granted| {
            granted.good_until <= call.now()
                || granted.key_file.expose_secret() != key_file.expose_secret()
                || refused.is_some_and(|refused| refused.expose_secret() == granted.token.expose_secret())
        });
        if let Some(granted) = &*cached {
            return Ok(granted.token.clone());
        }
        let grant = async { read_grant(&self.ask_for_a_grant(&KeyFile::of(&key_file)?).await?) };
        let (token, lasts) = self.tokens.pause.attempt(&key_file, call, grant).await?;
        Ok(cached.insert(Granted { token, good_until: call.now() + lasts - MARGIN, key_file }).token.clone())
    }

    pub(super) async fn ask_for_a_grant(&self, key: &KeyFile) -> Result<Reply, ToolError> {
        let grant = key.grant(self.scope.call.now())?;
        let form = [("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"), ("assertion", &grant)];
        let request = Request::new(Method::POST, &key.address()?, &[], &[]).form(&form);
        self.scope.upstream.send(LOGIN, request, self.scope.call).await
    }
}

pub(super) fn read_grant(reply: &Reply) -> Result<(SecretString, SignedDuration), ToolError> {
    if !reply.status.is_success() {
        return Err(LOGIN.failure(reply.status, matches!(reply.status.as_u16(), 400 | 401 | 403).then_some(REFUSED)));
    }
    let read = |grant: Grant| {
        Some((parse_tokens(&grant.access_token).ok()?.pop()?, SignedDuration::from_secs(grant.expires_in.into())))
    };
    LOGIN.body(reply)?.and_then(read).ok_or_else(|| LOGIN.unreadable())
}
