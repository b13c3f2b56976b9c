//! How a failed call to a provider is classed: its code, its outcome and its message.

use std::time::Duration;

use agenda_domain::{Code, ToolError};
use http::StatusCode;
use serde::Deserialize;

use super::transport::{Fault, Reply};
use crate::Vendor;

/// With less than this left, a write could only end as unknown.
const TIME_FOR_A_WRITE: Duration = Duration::from_secs(1);

/// One kind of call, as messages name it.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub vendor: &'static Vendor,
    pub name: &'static str,
    pub effect: Effect,
    pub on_429: Patience,
}

/// How often a request that the provider's rate limit refused is sent again. A 429 refuses a request unread, so that
/// is no second write.
#[derive(Clone, Copy)]
pub(crate) enum Patience {
    None,
    Twice,
    /// Until only this much of the call's time is left, for the steps that follow.
    Keeping(Duration),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Read,
    /// Sent once, but cannot change the agenda.
    Preparation,
    Write,
}

impl Step {
    pub(crate) fn api_error(&self) -> Code {
        Code::ApiError(self.vendor.id)
    }

    /// It is not sent with only this much of the call's time left.
    pub(super) fn least_time(&self) -> Duration {
        if self.effect == Effect::Write { TIME_FOR_A_WRITE } else { Duration::ZERO }
    }

    pub(crate) fn says(&self, what: &str) -> String {
        self.vendor.says(self.name, what)
    }

    pub(crate) fn refused(&self, code: Code, what: &str) -> ToolError {
        ToolError::unchanged(code, self.says(what))
    }

    pub(crate) fn unreadable(&self) -> ToolError {
        ToolError::transient(self.api_error(), &self.says("a resposta veio incompleta ou em formato desconhecido."))
    }

    /// For a 2xx to a change. Only a booking is a success whatever its reply says.
    pub(crate) fn not_shown(&self) -> ToolError {
        ToolError::unknown(self.api_error(), &self.says("a resposta não mostra a alteração."))
    }

    /// For a request that there was no time left to send.
    pub(crate) fn out_of_time(&self) -> ToolError {
        self.fault(Fault::ConnectTimeout)
    }

    /// The body of a 2xx to a read. `None` when it came whole, in another shape.
    pub(crate) fn body<'a, T: Deserialize<'a>>(&self, reply: &'a Reply) -> Result<Option<T>, ToolError> {
        reply.body.as_ref().map(|_| reply.parse()).map_err(|fault| self.fault(*fault))
    }

    pub(super) fn fault(&self, fault: Fault) -> ToolError {
        let (code, what, sent) = match fault {
            Fault::NoConnection => (self.api_error(), "não foi possível conectar.", false),
            Fault::ConnectTimeout => (Code::Timeout(self.vendor.id), "o tempo acabou antes do envio.", false),
            Fault::Broken => (self.api_error(), "a conexão caiu.", true),
            Fault::Timeout => (Code::Timeout(self.vendor.id), "a resposta não veio a tempo.", true),
            Fault::TooLarge => (self.api_error(), "a resposta passou de 8 MiB.", true),
        };
        let error = if sent && self.effect == Effect::Write { ToolError::unknown } else { ToolError::transient };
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
                ToolError::unknown(known.map_or(self.api_error(), |(code, _)| code), &cause)
            }
            Some((code, what)) => self.refused(code, what),
            None => ToolError::transient(self.api_error(), &cause),
        }
    }
}
