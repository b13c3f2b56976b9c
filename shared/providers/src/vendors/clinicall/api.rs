//! ClinicAll's session, and how its replies say that something failed.

use std::{sync::atomic::AtomicBool, time::Duration};

use agenda_domain::{Code, ToolError, values::fold};
use http::{HeaderName, Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::{sync::Mutex, time::timeout};

use super::settings::{CLINICALL, ClinicallSettings};
use crate::{
    charts::{CatalogCache, TAKEN},
    http::{Effect, LoginPause, Patience, Reply, Request, Step, wire::NumberOrText},
    scope::Scope,
};

const fn read(name: &'static str) -> Step {
    Step { vendor: &CLINICALL, name, effect: Effect::Read, on_429: Patience::Twice }
}

const LOGIN: Step = read("login");
pub(super) const ROWS: Step = read("leitura da agenda");
pub(super) const IDENTIFY: Step = read("identificação");
pub(super) const CATALOG: Step = read("leitura do catálogo");
pub(super) const BOOK: Step =
    Step { vendor: &CLINICALL, name: "gravação na agenda", effect: Effect::Write, on_429: Patience::None };

const BAD_FORM: (Code, &str) =
    (Code::ValidationError, "os dados foram recusados. Confira planId e procedureId, e chame de novo.");
const BAD_LOGIN: (Code, &str) = (
    Code::AuthenticationError,
    "o login foi recusado. Encaminhe o paciente à recepção; o responsável técnico deve rever a senha.",
);
const SESSION_HEADER: HeaderName = HeaderName::from_static("x-auth-token");
/// A timeout with less than this left was the call's own, not the request's.
const NO_TIME_LEFT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(crate) struct Memory {
    /// A new login may end the last, so calls share one.
    session: Mutex<Option<SecretString>>,
    login_pause: LoginPause,
    pub(super) catalogs: CatalogCache,
    /// Keeps the doctor from trying a wrong password once for each probe, which might lock the account.
    pub(super) login_probe_failed: AtomicBool,
}

/// One call's way to a clinic's ClinicAll.
#[derive(Clone, Copy)]
pub(super) struct Clinicall<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a ClinicallSettings,
    pub memory: &'a Memory,
}

/// What any reply may carry beside its data.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Notice {
    code: Option<NumberOrText>,
    message: NumberOrText,
}

impl Notice {
    fn of(reply: &Reply) -> Self {
        reply.parse().filter(|_| reply.is_an_object()).unwrap_or_default()
    }

    /// One that cannot be read is still a code, and not `INFO`.
    fn code(&self) -> Option<&str> {
        self.code.as_ref().map(|code| code.get().unwrap_or_default())
    }

    fn refusal(&self) -> Option<(Code, &'static str)> {
        let message = fold(self.message.get()?);
        if message.contains("ja esta ocupado") {
            Some(TAKEN)
        } else {
            ["formulario invalido", "nao informado"].iter().any(|words| message.contains(words)).then_some(BAD_FORM)
        }
    }
}

impl Clinicall<'_> {
    /// A reply that is a success, or the error for one that is not. A 2xx may hold a failure.
    pub(super) async fn ask(&self, step: Step, method: Method, path: &[&str], body: Value) -> Result<Reply, ToolError> {
        let request = self.request(method, &[&["partners"], path].concat()).json(body);
        let send = |session: &SecretString| {
            self.scope.upstream.send(
                step,
                request.clone().credential(SESSION_HEADER, session.expose_secret()),
                self.scope.call,
            )
        };
        let session = self.session(None).await?;
        let mut reply = send(&session).await?;
        // The request was refused, so sending it again is no second write.
        if reply.status == StatusCode::UNAUTHORIZED {
            reply = send(&self.session(Some(&session)).await?).await?;
        }
        let notice = Notice::of(&reply);
        match (reply.status.is_success(), notice.code(), notice.refusal()) {
            (true, None | Some("INFO"), _) => Ok(reply),
            (true, _, Some((code, what))) => Err(step.refused(code, what)),
            (true, ..) if step.effect == Effect::Write => Err(step.not_shown()),
            (true, ..) => Err(step.unreadable()),
            (false, Some("APPLICATION_EXCEPTION"), None) if reply.status == StatusCode::FORBIDDEN => {
                Err(step.failure(reply.status, Some(BAD_FORM)))
            }
            (false, _, refusal) => Err(step.failure(reply.status, refusal)),
        }
    }

    /// For a failure partway through a read of many requests, which would run out of time again.
    pub(super) fn too_slow_if_late(&self, error: ToolError) -> ToolError {
        let is_late = matches!(error.code, Code::Timeout(_)) && self.scope.call.time_left_for_provider() < NO_TIME_LEFT;
        if is_late { ToolError::too_slow(error.code) } else { error }
    }

    fn request(&self, method: Method, path: &[&str]) -> Request {
        Request::new(method, &self.settings.base_url, path, &[])
            .credential(HeaderName::from_static("x-tenantid"), &self.settings.tenant)
    }

    /// Logs in only if there is no session but the `dead` one, which another call may have replaced already.
    pub(super) async fn session(&self, dead: Option<&SecretString>) -> Result<SecretString, ToolError> {
        // The call that is logging in may have more time left than this one.
        let turn = timeout(self.scope.call.time_left_for_provider(), self.memory.session.lock()).await;
        let mut session = turn.map_err(|_| LOGIN.out_of_time())?;
        session.take_if(|known| dead.is_some_and(|dead| dead.expose_secret() == known.expose_secret()));
        if let Some(known) = &*session {
            return Ok(known.clone());
        }
        let password = self.scope.upstream.token(self.scope.call).await?;
        let opened = self.memory.login_pause.attempt(&password, self.scope.call, self.log_in(&password)).await?;
        Ok(session.insert(opened).clone())
    }

    async fn log_in(&self, password: &SecretString) -> Result<SecretString, ToolError> {
        let (upstream, call) = (self.scope.upstream, self.scope.call);
        let body = json!({"login": self.settings.login, "password": password.expose_secret()});
        let reply = upstream.send(LOGIN, self.request(Method::POST, &["authenticate"]).json(body), call).await?;
        if !reply.status.is_success() {
            return Err(LOGIN
                .failure(reply.status, matches!(reply.status.as_u16(), 400 | 401 | 403 | 422).then_some(BAD_LOGIN)));
        }
        let token = reply
            .headers
            .get(SESSION_HEADER)
            .and_then(|token| token.to_str().ok())
            .filter(|token| !token.trim().is_empty());
        token.map(SecretString::from).ok_or_else(|| LOGIN.refused(BAD_LOGIN.0, BAD_LOGIN.1))
    }
}
