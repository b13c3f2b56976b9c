//! What is common to every call to a provider: the token, the time allowed, and how a failure is classed.

use std::{sync::Arc, time::Duration};

use agenda_domain::{Call, Code, Secret, ToolError};
use http::{HeaderName, HeaderValue, Method, StatusCode, header};
use jiff::SignedDuration;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use crate::{Connection, Fault, Reply, Transport};

/// Renewing a Z-PRO token kills the old one at once, and a new one must work within ten seconds.
const TOKEN_MAX_AGE: SignedDuration = SignedDuration::from_secs(8);
const PAUSES_AFTER_429: [Duration; 2] = [Duration::from_secs(1), Duration::from_millis(1_500)];
/// With less than this left, a write could only end as unknown.
const TIME_FOR_A_WRITE: Duration = Duration::from_secs(1);
/// Real replies of 8 MiB stay below this. One like `[0,0,0,...` would not fit in a function's 128 MB.
const MAX_PARSED_BYTES: usize = 48 << 20;

pub(crate) struct Upstream {
    pub transport: Arc<dyn Transport>,
    pub token: Secret,
    pub timeout: Duration,
}

pub(crate) struct Vendor {
    pub name: &'static str,
    pub api_error: Code,
    pub timeout: Code,
    pub bad_credentials: &'static [u16],
}

/// One kind of call, as messages name it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub vendor: &'static Vendor,
    pub name: &'static str,
    pub effect: Effect,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Read,
    /// Sent once, but cannot change the agenda.
    Preparation,
    Write,
}

pub(crate) struct Request(http::Request<Vec<u8>>);

impl Request {
    pub(crate) fn new(method: Method, base: &Url, path: &[&str], query: &[(&str, &str)]) -> Self {
        let mut url = base.clone();
        url.path_segments_mut().expect("settings take only http URLs").pop_if_empty().extend(path);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        let mut request = http::Request::new(Vec::new());
        *request.method_mut() = method;
        // An address too long to be a URI fails in the transport, as never sent.
        *request.uri_mut() = url.as_str().parse().unwrap_or_default();
        request.headers_mut().insert(header::ACCEPT, HeaderValue::from_static("application/json"));
        Self(request)
    }

    pub(crate) fn json(mut self, mut body: Value) -> Self {
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        self.0.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        *self.0.body_mut() = body.to_string().into_bytes();
        self
    }

    pub(crate) fn bearer(self, token: &SecretString) -> Self {
        self.credential(header::AUTHORIZATION, &format!("Bearer {}", token.expose_secret()))
    }

    pub(crate) fn credential(mut self, name: HeaderName, token: &str) -> Self {
        let mut value = HeaderValue::from_str(token).expect("parse_tokens lets only visible ASCII through");
        value.set_sensitive(true);
        self.0.headers_mut().insert(name, value);
        self
    }
}

impl Upstream {
    pub(crate) async fn token(&self, call: &Call) -> Result<SecretString, ToolError> {
        Ok(self.token.token(TOKEN_MAX_AGE, call.now()).await?)
    }

    /// Fails only when no status came. Only a read is ever sent again.
    pub(crate) async fn send(&self, step: Step, request: Request, call: &Call) -> Result<Reply, ToolError> {
        let (connection, least_time) = match step.effect {
            Effect::Write => (Connection::Fresh, TIME_FOR_A_WRITE),
            _ => (Connection::Pooled, Duration::ZERO),
        };
        let mut pauses = PAUSES_AFTER_429.into_iter().filter(|_| step.effect == Effect::Read);
        loop {
            if call.time_left_for_provider() <= least_time {
                return Err(step.fault(Fault::ConnectTimeout));
            }
            let timeout = self.timeout.min(call.time_left_for_provider());
            let sent = call.time_provider(self.transport.send(request.0.clone(), connection, timeout)).await;
            let reply = sent.map_err(|fault| step.fault(fault))?;
            match pauses.next() {
                Some(pause)
                    if reply.status == StatusCode::TOO_MANY_REQUESTS && pause < call.time_left_for_provider() =>
                {
                    tokio::time::sleep(pause).await;
                }
                _ => return Ok(reply),
            }
        }
    }
}

impl Reply {
    /// serde's error is dropped: it quotes the body.
    pub(crate) fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        let body = self.body.as_ref().ok().filter(|body| estimated_parsed_bytes(body) <= MAX_PARSED_BYTES)?;
        serde_json::from_slice(body).ok()
    }
}

/// Once parsed, each value and each container takes memory, however short its text.
fn estimated_parsed_bytes(json: &[u8]) -> usize {
    let cost = |byte: &u8| match byte {
        b',' => 64,
        b'[' | b'{' => 256,
        _ => 0,
    };
    json.iter().map(cost).sum()
}

impl Step {
    pub(crate) fn says(&self, what: &str) -> String {
        format!("{}, etapa de {}: {what}", self.vendor.name, self.name)
    }

    pub(crate) fn refused(&self, code: Code, what: &str) -> ToolError {
        ToolError::unchanged(code, self.says(what))
    }

    pub(crate) fn unreadable(&self) -> ToolError {
        ToolError::passing(self.vendor.api_error, &self.says("a resposta veio incompleta ou em formato desconhecido."))
    }

    /// The body of a 2xx to a read. `None` when it came whole, in another shape.
    pub(crate) fn body<T: DeserializeOwned>(&self, reply: &Reply) -> Result<Option<T>, ToolError> {
        reply.body.as_ref().map(|_| reply.parse()).map_err(|fault| self.fault(*fault))
    }

    fn fault(&self, fault: Fault) -> ToolError {
        let (code, what, sent) = match fault {
            Fault::NoConnection => (self.vendor.api_error, "não foi possível conectar.", false),
            Fault::ConnectTimeout => (self.vendor.timeout, "o tempo acabou antes do envio.", false),
            Fault::Broken => (self.vendor.api_error, "a conexão caiu.", true),
            Fault::Timeout => (self.vendor.timeout, "a resposta não veio a tempo.", true),
            Fault::TooLarge => (self.vendor.api_error, "a resposta passou de 8 MiB.", true),
        };
        let error = if sent && self.effect == Effect::Write { ToolError::unknown } else { ToolError::passing };
        error(code, &self.says(what))
    }

    /// The error for a status that is not 2xx. `recognised` is what the body said, if we know its words.
    pub(crate) fn failure(&self, status: StatusCode, recognised: Option<(Code, &str)>) -> ToolError {
        let by_status = match status.as_u16() {
            400 | 422 => {
                Some((Code::ValidationError, "os dados foram recusados. Confira os argumentos e chame de novo."))
            }
            404 => Some((
                Code::NotFound,
                "um dos ids enviados, ou o endereço configurado, não existe. Confira os ids ou encaminhe o paciente à recepção.",
            )),
            status if self.vendor.bad_credentials.contains(&status) => Some((
                Code::AuthenticationError,
                "as credenciais foram recusadas. Encaminhe o paciente à recepção; o responsável técnico deve rever o token.",
            )),
            _ => None,
        };
        let cause = self.says(&format!("a resposta foi HTTP {}.", status.as_u16()));
        let proves_refusal = status.is_client_error() && status != StatusCode::REQUEST_TIMEOUT;
        match recognised.or(by_status) {
            known if self.effect == Effect::Write && !proves_refusal => {
                ToolError::unknown(known.map_or(self.vendor.api_error, |(code, _)| code), &cause)
            }
            Some((code, what)) => self.refused(code, what),
            None => ToolError::passing(self.vendor.api_error, &cause),
        }
    }
}
