//! Feegow's steps, its envelope, and how it says that something failed.

use std::time::Duration;

use agenda_domain::{Code, ToolError, values::fold};
use http::{HeaderName, Method, StatusCode};
use jiff::civil::Date;
use secrecy::ExposeSecret;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::Value;

use super::{
    catalog::Catalogs,
    settings::{FEEGOW, FeegowProfile, FeegowSettings},
};
use crate::{
    charts::{PLAN_NOT_ACCEPTED, TAKEN},
    http::{
        Effect, Patience, Reply, Request, Step,
        wire::{List, NumberOrText},
        without_nulls,
    },
    scope::Scope,
};

/// Feegow has a rate limit of unknown size, so every step waits it out. A write leaves time to read its row back.
const fn step(name: &'static str, effect: Effect) -> Step {
    let kept = if matches!(effect, Effect::Write) { Duration::from_secs(4) } else { Duration::ZERO };
    Step { vendor: &FEEGOW, name, effect, on_429: Patience::Keeping(kept) }
}

pub(super) const IDENTIFY: Step = step("identificação", Effect::Read);
pub(super) const CATALOG: Step = step("leitura do catálogo", Effect::Read);
pub(super) const SEARCH: Step = step("busca de horários", Effect::Read);
pub(super) const ROWS: Step = step("leitura dos agendamentos", Effect::Read);
pub(super) const BOOK: Step = step("gravação na agenda", Effect::Write);
pub(super) const CANCEL: Step = step("cancelamento", Effect::Write);
pub(super) const CONFIRM: Step = step("confirmação de presença", Effect::Write);
pub(super) const REGISTER: Step = step("cadastro", Effect::Write);

pub(super) const REFUSED: &str = "o pedido foi recusado. Encaminhe o paciente à recepção.";
const NO_PATIENT: (Code, &str) = (Code::PatientNotFound, "o cadastro não existe. Encaminhe o paciente à recepção.");
const NO_ROW: (Code, &str) = (Code::NotFound, "o agendamento não existe. Use consultar_agendamentos.");
/// The words of each refusal that we know, without case or accents.
const REFUSALS: [(&str, (Code, &str)); 8] = [
    ("ja existe um agendamento", TAKEN),
    ("horario ocupado", TAKEN),
    ("ja possui um agendamento", (Code::AlreadyBooked, REFUSED)),
    ("nao atende o convenio", PLAN_NOT_ACCEPTED),
    ("paciente nao existe", NO_PATIENT),
    ("paciente nao encontrado", NO_PATIENT),
    ("agendamento nao existe", NO_ROW),
    ("agendamento nao encontrado", NO_ROW),
];

/// One call's way to a clinic's Feegow.
#[derive(Clone, Copy)]
pub(super) struct Feegow<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a FeegowSettings,
    pub profile: &'a FeegowProfile,
    pub catalogs: &'a Catalogs,
}

/// What a reply says of itself. Its text may name a patient, and is never passed on.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Notice {
    success: Option<bool>,
    content: NumberOrText,
    /// Only an unknown route answers with it.
    cod_erro: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Success<T> {
    content: T,
}

/// A 2xx to a write that is no refusal in words that we know.
pub(super) enum Posted<T> {
    Taken(T),
    Denied,
    UnknownShape,
}

impl Notice {
    fn of(reply: &Reply) -> Self {
        reply.parse().filter(|_| reply.is_an_object()).unwrap_or_default()
    }

    fn refusal(&self) -> Option<(Code, &'static str)> {
        let text = fold(self.content.get().filter(|_| self.success != Some(true))?);
        REFUSALS.into_iter().find(|(words, _)| text.contains(words)).map(|(_, refusal)| refusal)
    }

    fn failure(&self, step: Step, status: StatusCode) -> ToolError {
        match (status, self.refusal()) {
            (StatusCode::UNPROCESSABLE_ENTITY, None) if self.cod_erro.is_some() => {
                step.failure(StatusCode::NOT_FOUND, None)
            }
            (StatusCode::CONFLICT, None) => step.refused(step.api_error(), REFUSED),
            (_, refusal) => step.failure(status, refusal.filter(|_| step.effect == Effect::Write)),
        }
    }
}

pub(super) fn agenda_date(date: Date) -> String {
    date.strftime("%d-%m-%Y").to_string()
}

impl Feegow<'_> {
    async fn send(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        let (upstream, call) = (self.scope.upstream, self.scope.call);
        let (header, token) = (HeaderName::from_static("x-access-token"), upstream.token(call).await?);
        upstream.send(step, request.credential(header, token.expose_secret()), call).await
    }

    /// A reply that says `success`. `None` when Feegow says that there is no such patient or appointment.
    pub(super) async fn get(
        &self,
        step: Step,
        route: [&str; 2],
        query: &[(&str, Option<String>)],
    ) -> Result<Option<Reply>, ToolError> {
        let query = Vec::from_iter(query.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))));
        let reply = self.send(step, Request::new(Method::GET, &self.settings.base_url, &route, &query)).await?;
        let notice = Notice::of(&reply);
        let is_answered = reply.status.is_success() || reply.status == StatusCode::CONFLICT;
        let nothing = match route {
            ["patient", _] => Some(NO_PATIENT),
            ["appoints", "search"] => Some(NO_ROW),
            _ => None,
        };
        if is_answered && nothing.is_some() && notice.refusal() == nothing {
            Ok(None)
        } else if !reply.status.is_success() {
            Err(notice.failure(step, reply.status))
        } else if notice.success == Some(true) {
            Ok(Some(reply))
        } else {
            step.body::<IgnoredAny>(&reply).and(Err(step.unreadable()))
        }
    }

    pub(super) async fn read<T: DeserializeOwned>(
        &self,
        step: Step,
        route: [&str; 2],
        query: &[(&str, Option<String>)],
    ) -> Result<Option<T>, ToolError> {
        let reply = self.get(step, route, query).await?;
        reply.map(|reply| content(&reply).ok_or_else(|| step.unreadable())).transpose()
    }

    /// What `read` makes of each item of a list. An item that it cannot read makes the list unreadable.
    pub(super) async fn list<T: DeserializeOwned, U>(
        &self,
        step: Step,
        route: [&str; 2],
        query: &[(&str, Option<String>)],
        read: impl Fn(T) -> Option<U>,
    ) -> Result<Vec<U>, ToolError> {
        let items = self.read(step, route, query).await?.map_or_else(Vec::new, |List(items)| items);
        items.into_iter().map(read).collect::<Option<_>>().ok_or_else(|| step.unreadable())
    }

    pub(super) async fn post<T: DeserializeOwned>(
        &self,
        step: Step,
        route: [&str; 2],
        body: Value,
    ) -> Result<Posted<T>, ToolError> {
        let request = Request::new(Method::POST, &self.settings.base_url, &route, &[]).json(without_nulls(body));
        let reply = self.send(step, request).await?;
        let notice = Notice::of(&reply);
        match (notice.success, notice.refusal()) {
            _ if !reply.status.is_success() => Err(notice.failure(step, reply.status)),
            (Some(false), Some((code, what))) => Err(step.refused(code, what)),
            (Some(false), None) => Ok(Posted::Denied),
            (Some(true), _) => Ok(content(&reply).map_or(Posted::UnknownShape, Posted::Taken)),
            (None, _) => Ok(Posted::UnknownShape),
        }
    }
}

pub(super) fn content<T: DeserializeOwned>(reply: &Reply) -> Option<T> {
    reply.parse().map(|Success { content }| content)
}
