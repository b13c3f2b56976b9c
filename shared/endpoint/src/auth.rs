use agenda_domain::{Secret, SecretError};
use http::{HeaderMap, Method, Response, StatusCode, header, request::Parts};
use jiff::{SignedDuration, Timestamp};
use secrecy::{ExposeSecret, SecretString};
use subtle::ConstantTimeEq;
use url::Url;

use crate::refusal::Refusal;

/// Which browser pages may call. n8n is no browser, and sends no `Origin`.
#[derive(Clone, Copy, PartialEq)]
pub enum Origins {
    None,
    Loopback,
}

/// How a route's refusals name its token.
pub(crate) struct Wording {
    missing: &'static str,
    unreadable: &'static str,
}

pub(crate) const MCP: Wording = Wording {
    missing: "Send the header Authorization: Bearer <MCP token>.",
    unreadable: "The server cannot read its MCP token.",
};
const STAFF: Wording = Wording {
    missing: "Send the header Authorization: Bearer <staff token>.",
    unreadable: "The server cannot read its staff token.",
};

/// A known token is trusted for the first span, so a removed one stops within five minutes. An unknown one is looked
/// up after the second, so a new one works within ten seconds, and a flood of wrong ones costs one read in that time.
const MAX_AGES: [SignedDuration; 2] = [SignedDuration::from_mins(4), SignedDuration::from_secs(5)];

pub(crate) async fn authenticate(headers: &HeaderMap, tokens: &Secret, wording: &Wording) -> Result<(), Refusal> {
    let presented = bearer(headers).ok_or_else(|| unauthorized(headers, wording))?;
    let found = find_token(tokens, |token| is_token(token, presented)).await;
    let found = found.map_err(|_| Refusal(StatusCode::SERVICE_UNAVAILABLE, wording.unreadable))?;
    found.map(drop).ok_or(unauthorized(headers, wording))
}

/// The valid token that `fits` what a request presents.
pub async fn find_token(
    tokens: &Secret,
    fits: impl Fn(&SecretString) -> bool,
) -> Result<Option<SecretString>, SecretError> {
    for max_age in MAX_AGES {
        if let Some(token) = tokens.tokens(max_age, Timestamp::now()).await?.iter().find(|token| fits(token)) {
            return Ok(Some(token.clone()));
        }
    }
    Ok(None)
}

pub fn is_token(token: &SecretString, presented: &str) -> bool {
    token.expose_secret().as_bytes().ct_eq(presented.as_bytes()).into()
}

/// The answer of a staff route to a request that lacks the staff token, or uses another method than `allowed`.
pub async fn refusal_for_staff(request: &Parts, tokens: &Secret, allowed: Method) -> Option<Response<Vec<u8>>> {
    let (name, advice) = if allowed == Method::POST { ("POST", "Use POST.") } else { ("GET", "Use GET.") };
    let refusal = authenticate(&request.headers, tokens, &STAFF).await.err();
    let refusal = refusal.or((request.method != allowed).then_some(Refusal(StatusCode::METHOD_NOT_ALLOWED, advice)));
    refusal.map(|refusal| refusal.respond(name))
}

pub(crate) fn unauthorized(headers: &HeaderMap, wording: &Wording) -> Refusal {
    Refusal(StatusCode::UNAUTHORIZED, bearer(headers).map_or(wording.missing, |_| "The bearer token is wrong."))
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

pub(crate) fn origin_is_allowed(headers: &HeaderMap, origins: Origins) -> bool {
    headers.get_all(header::ORIGIN).iter().all(|origin| {
        let url = origin.to_str().ok().and_then(|origin| Url::parse(origin).ok());
        origins == Origins::Loopback && url.as_ref().is_some_and(agenda_domain::is_loopback)
    })
}
