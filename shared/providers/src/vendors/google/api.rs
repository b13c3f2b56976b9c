//! Requests to a clinic's calendars, and how Google says that one failed.

use std::time::Duration;

use agenda_domain::{Code, ToolError, practice::Practice};
use http::{Method, StatusCode};
use serde::Deserialize;

use super::{
    event::Event,
    grant::TokenCache,
    settings::{GOOGLE, GoogleSettings},
};
use crate::{
    calendar::{read_step, write_step},
    http::{Effect, Reply, Request, Step, wire::List},
    scope::Scope,
};

pub(super) const READ: Step = read_step(&GOOGLE);
pub(super) const WRITE: Step = write_step(&GOOGLE);
const NO_ACCESS: (Code, &str) = (
    Code::AuthenticationError,
    "uma agenda não está compartilhada para edição com a conta de serviço. Encaminhe o paciente à recepção.",
);
const PAUSE_AFTER_RATE_LIMIT: Duration = Duration::from_secs(1);

/// One call's way to a clinic's Google Calendar.
#[derive(Clone, Copy)]
pub(super) struct Google<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a GoogleSettings,
    pub practice: &'a Practice,
    pub tokens: &'a TokenCache,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Page {
    pub items: List<Event>,
    pub next_page_token: Option<String>,
    pub access_role: Option<String>,
}

#[derive(Deserialize)]
struct Refusal {
    error: Causes,
}

#[derive(Deserialize)]
struct Causes {
    errors: List<Cause>,
}

#[derive(Deserialize)]
struct Cause {
    reason: String,
}

pub(super) fn has_reason(reply: &Reply, reasons: &[&str]) -> bool {
    reply.parse().is_some_and(|Refusal { error }| error.errors.0.iter().any(|cause| reasons.contains(&&*cause.reason)))
}

fn is_rate_limited(reply: &Reply) -> bool {
    reply.status == StatusCode::FORBIDDEN && has_reason(reply, &["rateLimitExceeded", "userRateLimitExceeded"])
}

/// For a reply that is not 2xx. A 404 that gets here is about the calendar, and not one event.
pub(super) fn failure(step: Step, reply: &Reply) -> ToolError {
    match reply.status {
        _ if is_rate_limited(reply) => step.failure(StatusCode::TOO_MANY_REQUESTS, None),
        StatusCode::FORBIDDEN if has_reason(reply, &["quotaExceeded"]) => step
            .refused(step.api_error(), "a cota de uso acabou. Repetir não adianta: encaminhe o paciente à recepção."),
        StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => step.failure(reply.status, Some(NO_ACCESS)),
        status => step.failure(status, None),
    }
}

impl<'a> Google<'a> {
    /// The clinic's, and then each professional's own.
    pub(super) fn calendars(&self) -> Vec<&'a str> {
        let mut calendars = vec![&*self.settings.calendar];
        for own in self.practice.professionals().iter().filter_map(|professional| professional.calendar.as_deref()) {
            calendars.extend((!calendars.contains(&own)).then_some(own));
        }
        calendars
    }

    pub(super) fn request(
        &self,
        method: Method,
        calendar: &str,
        event: Option<&str>,
        query: &[(&str, &str)],
    ) -> Request {
        let path = Vec::from_iter(["calendars", calendar, "events"].into_iter().chain(event));
        Request::new(method, &self.settings.base_url, &path, query)
    }

    /// A request that a 401 refused was not carried out, so sending it again is no second write.
    pub(super) async fn send(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        let (upstream, call) = (self.scope.upstream, self.scope.call);
        let (mut token, mut was_renewed, mut pauses) = (self.token(None).await?, false, 0);
        loop {
            let reply = upstream.send(step, request.clone().bearer(&token), call).await?;
            if reply.status == StatusCode::UNAUTHORIZED && !was_renewed {
                (token, was_renewed) = (self.token(Some(&token)).await?, true);
            } else if is_rate_limited(&reply) && step.effect == Effect::Read && pauses < 2 {
                pauses += 1;
                let pause = PAUSE_AFTER_RATE_LIMIT + call.jitter(PAUSE_AFTER_RATE_LIMIT);
                tokio::time::sleep(pause.min(call.time_left_for_provider())).await;
            } else {
                return Ok(reply);
            }
        }
    }

    pub(super) async fn page(&self, calendar: &str, query: &[(&str, &str)]) -> Result<Page, ToolError> {
        let reply = self.send(READ, self.request(Method::GET, calendar, None, query)).await?;
        if !reply.status.is_success() {
            return Err(failure(READ, &reply));
        }
        match READ.body::<Page>(&reply)?.filter(|_| reply.is_an_object()) {
            Some(page) if page.access_role.as_deref() == Some("none") => Err(READ.refused(NO_ACCESS.0, NO_ACCESS.1)),
            page => page.ok_or_else(|| READ.unreadable()),
        }
    }
}
