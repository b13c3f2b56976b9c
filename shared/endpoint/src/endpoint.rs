//! The MCP endpoint: authenticate, speak MCP, list the tools, dispatch.

use std::{convert::Infallible, error::Error, sync::Arc};

use agenda_domain::{Context, Dispatch, Secret, Settings, ToolDefinition};
use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Method, Request, Response, StatusCode, header};
use http_body::Body;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};
use serde_json::{Value, json};

use crate::{
    Reminders,
    auth::{self, MCP, Origins},
    refusal::{Refusal, refuse_discovery},
    server::Server,
};

const MAX_REQUEST_BYTES: usize = 64 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Endpoint {
    mcp: StreamableHttpService<Server, NeverSessionManager>,
    tokens: Secret,
    origins: Origins,
    reminders: Option<Reminders>,
}

impl Endpoint {
    pub fn new(
        settings: Settings,
        tools: &[ToolDefinition],
        tokens: Secret,
        dispatch: impl Dispatch + 'static,
        origins: Origins,
    ) -> Self {
        let server = Server::new(settings, tools, dispatch);
        // Any Host is served: gateways and custom domains vary, and the token and the Origin check stop DNS rebinding.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts()
            .disable_allowed_origins();
        let mcp = StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config);
        Self { mcp, tokens, origins, reminders: None }
    }

    /// Serves the day's list too, which in a stack is another function's work.
    pub fn with_reminders(self, reminders: Option<Reminders>) -> Self {
        Self { reminders, ..self }
    }

    pub async fn handle<B>(&self, request: Request<B>, request_id: Option<String>) -> Response<Vec<u8>>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        if let Some(reminders) =
            self.reminders.as_ref().filter(|_| request.uri().path().trim_end_matches('/').ends_with("/reminders"))
        {
            return reminders.handle(&request.into_parts().0, request_id).await;
        }
        let request = match self.admit(request, request_id).await {
            Ok(request) => request,
            Err(refusal) => return refusal.respond("POST"),
        };
        let (parts, body) = self.mcp.handle(request).await.into_parts();
        let body = body.collect().await.unwrap_or_else(|never: Infallible| match never {});
        Response::from_parts(parts, body.to_bytes().into())
    }

    async fn admit<B>(&self, request: Request<B>, request_id: Option<String>) -> Result<Request<Full<Bytes>>, Refusal>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let (mut parts, body) = request.into_parts();
        refuse_discovery(&parts)?;
        auth::authenticate(&parts.headers, &self.tokens, &MCP).await?;
        if !parts.uri.path().trim_end_matches('/').ends_with("/mcp") {
            return Err(Refusal(StatusCode::NOT_FOUND, "The endpoint is /mcp."));
        }
        if parts.method != Method::POST {
            return Err(Refusal(
                StatusCode::METHOD_NOT_ALLOWED,
                "Use POST: in n8n, the transport \"HTTP Streamable\".",
            ));
        }
        if !auth::origin_is_allowed(&parts.headers, self.origins) {
            return Err(Refusal(
                StatusCode::FORBIDDEN,
                "Requests from a browser page (with an Origin header) are refused.",
            ));
        }
        let body = match Limited::new(body, MAX_REQUEST_BYTES).collect().await {
            Ok(body) => body.to_bytes(),
            Err(error) if error.is::<LengthLimitError>() => {
                return Err(Refusal(StatusCode::PAYLOAD_TOO_LARGE, "A request may have 64 KiB at most."));
            }
            Err(_) => return Err(Refusal(StatusCode::BAD_REQUEST, "The request's body broke off.")),
        };
        // rmcp insists on both types, though it is set to answer only in JSON.
        parts.headers.insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
        let [patient_phone, sender_id] =
            ["x-patient-phone", "x-sender-id"].map(|name| header_text(&parts.headers, name));
        parts.extensions.insert(Context { request_id, patient_phone, sender_id });
        let json = body.slice_ref(body.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&body));
        Ok(Request::from_parts(parts, Full::new(with_tidy_arguments(&json).unwrap_or(json))))
    }
}

/// rmcp refuses arguments that are `null` or a string of JSON, with an error that quotes them.
fn with_tidy_arguments(json: &[u8]) -> Option<Bytes> {
    let mut message: Value = serde_json::from_slice(json).ok()?;
    let arguments = message.pointer_mut("/params/arguments").filter(|arguments| !arguments.is_object())?;
    *arguments = match arguments.take() {
        Value::Null => json!({}),
        // `false` is still refused, and quotes nobody.
        other => other.as_str().and_then(|text| serde_json::from_str(text).ok()).map_or(json!(false), Value::Object),
    };
    Some(message.to_string().into())
}

/// Repeated headers are joined, as the gateway joins them, which leaves them unreadable as a phone.
fn header_text(headers: &HeaderMap, name: &str) -> Option<String> {
    // Node writes headers in Latin-1. Losing those letters would make two senders one.
    let text = |bytes: &[u8]| {
        str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), str::to_owned)
    };
    headers.get_all(name).into_iter().map(|value| text(value.as_bytes())).reduce(|all, next| format!("{all},{next}"))
}
