use http::{HeaderValue, Response, StatusCode, header, request::Parts};
use serde_json::{Value, json};

use crate::auth::{MCP, unauthorized};

/// A request that is turned away before anything runs, and why.
#[derive(Clone, Copy)]
pub(crate) struct Refusal(pub StatusCode, pub &'static str);

impl Refusal {
    /// `allowed` is the one method of the route.
    pub(crate) fn respond(self, allowed: &'static str) -> Response<Vec<u8>> {
        let mut response = json_response(self.0, &json!({"error": self.1}));
        let headers = response.headers_mut();
        match self.0 {
            StatusCode::UNAUTHORIZED => headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")),
            StatusCode::METHOD_NOT_ALLOWED => headers.insert(header::ALLOW, HeaderValue::from_static(allowed)),
            _ => None,
        };
        response
    }
}

/// The very answer of a clinic's MCP endpoint to a wrong token.
pub fn no_such_clinic(request: &Parts) -> Response<Vec<u8>> {
    refuse_discovery(request).err().unwrap_or_else(|| unauthorized(&request.headers, &MCP)).respond("POST")
}

pub fn unavailable_clinic() -> Response<Vec<u8>> {
    let cause = "This clinic's files are wrong. `agenda status` and the server's log give the cause.";
    Refusal(StatusCode::SERVICE_UNAVAILABLE, cause).respond("POST")
}

/// A client that looks for OAuth takes a 401 there as a reason to sign in, and a 404 as a reason to use its token.
pub(crate) fn refuse_discovery(request: &Parts) -> Result<(), Refusal> {
    if request.uri.path().contains("/.well-known/") {
        return Err(Refusal(StatusCode::NOT_FOUND, "There is no OAuth here: send the MCP token as a bearer token."));
    }
    Ok(())
}

pub fn json_response(status: StatusCode, body: &Value) -> Response<Vec<u8>> {
    let mut response = Response::new(body.to_string().into_bytes());
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
