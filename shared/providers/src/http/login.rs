//! Stops trying a credential that the provider keeps refusing, since that may lock the clinic's account.

use std::sync::{Mutex, MutexGuard, PoisonError};

use agenda_domain::{Call, Code, ToolError};
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};

const REFUSALS_BEFORE_PAUSE: u32 = 3;
const PAUSE: SignedDuration = SignedDuration::from_secs(30);

/// Its callers log in one at a time, as they share the session.
#[derive(Default)]
pub(crate) struct LoginPause(Mutex<Option<Refused>>);

struct Refused {
    credential: SecretString,
    in_a_row: u32,
    error: ToolError,
    last_try: Timestamp,
}

impl LoginPause {
    /// Awaits `login`, or during a pause repeats its last refusal. A new credential is tried at once.
    pub(crate) async fn attempt<T>(
        &self,
        credential: &SecretString,
        call: &Call,
        login: impl Future<Output = Result<T, ToolError>>,
    ) -> Result<T, ToolError> {
        self.begin(credential, call.now())?;
        let result = login.await;
        let mut refused = self.refused();
        match &result {
            Ok(_) => *refused = None,
            Err(error) if error.code == Code::AuthenticationError => {
                let in_a_row = refused.as_ref().map_or(0, |refused| refused.in_a_row).saturating_add(1);
                let (credential, error) = (credential.clone(), error.clone());
                *refused = Some(Refused { credential, in_a_row, error, last_try: call.now() });
            }
            Err(_) => {}
        }
        result
    }

    fn begin(&self, credential: &SecretString, now: Timestamp) -> Result<(), ToolError> {
        let mut refused = self.refused();
        refused.take_if(|refused| refused.credential.expose_secret() != credential.expose_secret());
        if let Some(refused) = refused.as_mut().filter(|refused| refused.in_a_row >= REFUSALS_BEFORE_PAUSE) {
            if now < refused.last_try + PAUSE {
                return Err(refused.error.clone());
            }
            refused.last_try = now;
        }
        Ok(())
    }

    fn refused(&self) -> MutexGuard<'_, Option<Refused>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
