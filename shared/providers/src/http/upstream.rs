//! Sends a request to the provider within the call's time, and decides when it may be sent again.

use std::{sync::Arc, time::Duration};

use agenda_domain::{Call, Secret, ToolError};
use http::StatusCode;
use jiff::SignedDuration;
use secrecy::SecretString;

use super::{
    request::Request,
    step::{Effect, Patience, Step},
    transport::{Connection, Fault, Reply, Transport},
    turns::{Turns, crowded},
};

/// Renewing a token may kill the old one at once, and a new one must work within ten seconds.
const TOKEN_MAX_AGE: SignedDuration = SignedDuration::from_secs(8);

pub(crate) struct Upstream {
    pub transport: Arc<dyn Transport>,
    pub token: Secret,
    pub timeout: Duration,
    turns: Turns,
}

impl Upstream {
    pub(crate) fn new(transport: Arc<dyn Transport>, token: Secret, timeout: Duration) -> Self {
        Self { transport, token, timeout, turns: Turns::default() }
    }

    /// Runs a whole call that needs the provider, once there is room for it. One that finds none is told to repeat.
    pub(crate) async fn admit<T>(
        &self,
        call: &Call,
        work: impl Future<Output = Result<T, ToolError>>,
    ) -> Result<T, ToolError> {
        self.turns.admit(call, work).await
    }

    pub(crate) async fn token(&self, call: &Call) -> Result<SecretString, ToolError> {
        Ok(self.token.token(TOKEN_MAX_AGE, call.now()).await?)
    }

    /// Fails only when no status came.
    pub(crate) async fn send(&self, step: Step, request: Request, call: &Call) -> Result<Reply, ToolError> {
        let mut connection = if step.effect == Effect::Write { Connection::Fresh } else { Connection::Pooled };
        let (mut refusals, mut last_refusal) = (0, None);
        let _one_of_the_calls_own = call.provider_turn().await;
        loop {
            let Some(_turn) = self.turns.take(step, call).await else {
                return last_refusal.ok_or_else(|| crowded(step.api_error()));
            };
            if call.time_left_for_provider() <= step.least_time() {
                return Err(step.out_of_time());
            }
            let timeout = self.timeout.min(call.time_left_for_provider());
            let sent = call.time_provider(self.transport.send(request.0.clone(), connection, timeout)).await;
            // A pooled connection may have died while the process was frozen.
            let is_broken = matches!(sent, Err(Fault::Broken) | Ok(Reply { body: Err(Fault::Broken), .. }));
            if is_broken && step.effect == Effect::Read && connection == Connection::Pooled {
                connection = Connection::Replacement;
                continue;
            }
            let reply = sent.map_err(|fault| step.fault(fault))?;
            if reply.status != StatusCode::TOO_MANY_REQUESTS {
                self.turns.served(call);
                return Ok(reply);
            }
            self.turns.refused(call);
            refusals += 1;
            match step.on_429 {
                Patience::Twice if refusals <= 2 => {}
                Patience::Keeping(_) => {}
                Patience::None | Patience::Twice => return Ok(reply),
            }
            last_refusal = Some(reply);
        }
    }
}
