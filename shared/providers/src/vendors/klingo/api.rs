//! Klingo's steps, and a request with the clinic's key.

use std::time::Duration;

use agenda_domain::ToolError;
use http::{HeaderName, Method};
use secrecy::ExposeSecret;

use super::{
    refusals::recognise,
    settings::{KLINGO, KlingoProfile, KlingoSettings},
};
use crate::{
    charts::CatalogCache,
    http::{Effect, Patience, Reply, Request, Step},
    scope::Scope,
};

/// Klingo answers 429 after a handful of quick calls, so every step waits that out.
const fn step(name: &'static str, effect: Effect) -> Step {
    Step { vendor: &KLINGO, name, effect, on_429: Patience::Keeping(Duration::ZERO) }
}

const fn keeping(seconds: u64, step: Step) -> Step {
    Step { on_429: Patience::Keeping(Duration::from_secs(seconds)), ..step }
}

pub(super) const IDENTIFY: Step = step("identificação", Effect::Read);
/// A hold blocks its slot for others, so it leaves time to book it, and the booking leaves time to release it.
pub(super) const HOLD: Step = keeping(9, step("reserva", Effect::Preparation));
pub(super) const CONFIRM: Step = keeping(6, step("confirmação", Effect::Write));
pub(super) const RELEASE: Step = step("reserva", Effect::Preparation);
/// Under `KLINGO_FLOW=hold`, the hold is the booking call, and is sent once whatever the answer.
pub(super) const FINAL_HOLD: Step = Step { on_429: Patience::None, ..step("reserva", Effect::Write) };
/// It leaves time to read the vouchers back.
pub(super) const CANCEL: Step = keeping(4, step("cancelamento", Effect::Write));
pub(super) const VOUCHERS: Step = step("leitura dos agendamentos", Effect::Read);
pub(super) const SEARCH: Step = step("busca de horários", Effect::Read);
pub(super) const CATALOG: Step = step("leitura do catálogo", Effect::Read);
pub(super) const DAY_LIST: Step = step("leitura da lista do dia", Effect::Read);
pub(super) const ATTENDANCE: Step = step("confirmação de presença", Effect::Write);
pub(super) const CPF: Step = step("busca do CPF", Effect::Read);
pub(super) const REGISTER: Step = step("cadastro", Effect::Write);

/// One call's way to a clinic's Klingo.
#[derive(Clone, Copy)]
pub(super) struct Klingo<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a KlingoSettings,
    pub profile: &'a KlingoProfile,
    pub catalogs: &'a CatalogCache,
}

impl Klingo<'_> {
    pub(super) fn request(&self, method: Method, path: &[&str], query: &[(&str, &str)]) -> Request {
        Request::new(method, &self.settings.base_url, path, query)
    }

    pub(super) async fn send(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        let (upstream, call) = (self.scope.upstream, self.scope.call);
        let key = upstream.token(call).await?;
        upstream.send(step, request.credential(HeaderName::from_static("x-app-token"), key.expose_secret()), call).await
    }

    /// A reply that is 2xx, or the error for one that is not.
    pub(super) async fn ask(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        successful(step, self.send(step, request).await?)
    }
}

pub(super) fn successful(step: Step, reply: Reply) -> Result<Reply, ToolError> {
    if reply.status.is_success() { Ok(reply) } else { Err(step.failure(reply.status, recognise(&reply))) }
}
