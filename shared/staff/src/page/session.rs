//! Who is signed in, and whether a form was sent from this page.

use agenda_domain::ledger::Keys;
use cookie::{Cookie, SameSite, time::Duration};
use http::{header, request::Parts};
use jiff::Timestamp;
use secrecy::SecretString;
use subtle::ConstantTimeEq;
use url::Url;

const COOKIE: &str = "recepcao";
const LASTS: Duration = Duration::days(30);

/// When it ends, and a digest of that and the clinic under the token. So it opens no other clinic, and dies with the token.
fn pass(token: &SecretString, clinic: &str, ends: i64) -> String {
    format!("{ends}.{}", Keys::new(token).digest(&["reception-page", clinic, &ends.to_string()]).as_str())
}

pub(super) fn opening_cookie(token: &SecretString, clinic: &str, request: &Parts, now: Timestamp) -> String {
    set_cookie(pass(token, clinic, now.as_second() + LASTS.whole_seconds()), LASTS, request)
}

pub(super) fn closing_cookie(request: &Parts) -> String {
    set_cookie(String::new(), Duration::ZERO, request)
}

/// With no `Path`, a browser keeps it for the folder of `…/recepcao/entrar` as it sees it, which only the browser knows.
fn set_cookie(value: String, lasts: Duration, request: &Parts) -> String {
    let cookie = Cookie::build((COOKIE, value)).http_only(true).same_site(SameSite::Strict).max_age(lasts);
    cookie.secure(is_over_tls(request)).to_string()
}

/// The passes that the request brings, and that have not ended.
pub(super) struct Passes(Vec<(i64, String)>);

impl Passes {
    pub(super) fn of(request: &Parts, now: Timestamp) -> Option<Self> {
        let headers = request.headers.get_all(header::COOKIE).iter();
        let cookies = headers.flat_map(|header| Cookie::split_parse(String::from_utf8_lossy(header.as_bytes())));
        let passes = Vec::from_iter(cookies.flatten().filter(|cookie| cookie.name() == COOKIE).filter_map(|cookie| {
            let ends = cookie.value().split_once('.')?.0.parse().ok().filter(|ends| now.as_second() < *ends)?;
            Some((ends, cookie.value().to_owned()))
        }));
        (!passes.is_empty()).then_some(Self(passes))
    }

    pub(super) fn has_one_of(&self, token: &SecretString, clinic: &str) -> bool {
        self.0.iter().any(|(ends, given)| pass(token, clinic, *ends).as_bytes().ct_eq(given.as_bytes()).into())
    }
}

/// A browser says so itself, where it can. Otherwise its `Origin` must name the host that it asked for.
pub(super) fn is_from_this_page(request: &Parts) -> bool {
    match (first_value(request, "sec-fetch-site"), first_value(request, "origin")) {
        (Some(site), _) => site == "same-origin" || site == "none",
        (None, Some(origin)) => Url::parse(origin).is_ok_and(|origin| {
            let hosts = ["host", "x-forwarded-host"].into_iter().filter_map(|name| first_value(request, name));
            let mut ours = hosts.filter_map(|host| Url::parse(&format!("{}://{host}", origin.scheme())).ok());
            ours.any(|ours| ours.origin() == origin.origin())
        }),
        (None, None) => !request.headers.contains_key(header::ORIGIN),
    }
}

/// A link on another site, such as WhatsApp Web, comes without the cookie even when the browser has one.
pub(super) fn may_have_withheld_its_cookie(request: &Parts) -> bool {
    first_value(request, "sec-fetch-site") == Some("cross-site")
}

fn is_over_tls(request: &Parts) -> bool {
    let scheme = first_value(request, "x-forwarded-proto").or(request.uri.scheme_str());
    scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case("https"))
        || first_value(request, "origin").is_some_and(|origin| origin.starts_with("https://"))
}

/// Each proxy on the way may add its own after a comma.
fn first_value<'a>(request: &'a Parts, name: &str) -> Option<&'a str> {
    request.headers.get(name)?.to_str().ok()?.split(',').next().map(str::trim)
}
