//! Reading a request: its route, its body and its fields.

use std::error::Error;

use bytes::Bytes;
use http::request::Parts;
use http_body::Body;
use http_body_util::{BodyExt, Limited};
use url::form_urlencoded;

const MAX_BODY_BYTES: usize = 4 << 10;

pub(crate) enum Route<'a> {
    Api(ApiRoute<'a>),
    Page(PageRoute),
}

pub(crate) enum ApiRoute<'a> {
    Inbox,
    Close(&'a str),
    Report,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PageRoute {
    View,
    /// With a slash at its end, under which the page's relative links would lead astray.
    Folder,
    SignIn,
    SignOut,
    Close,
}

impl<'a> Route<'a> {
    pub(crate) fn of(path: &'a str) -> Option<Self> {
        Some(match Vec::from_iter(path.split('/'))[..] {
            [.., "inbox", id, "close"] | [.., "inbox", id, "close", ""] => Self::Api(ApiRoute::Close(id)),
            [.., "inbox"] | [.., "inbox", ""] => Self::Api(ApiRoute::Inbox),
            [.., "report"] | [.., "report", ""] => Self::Api(ApiRoute::Report),
            [.., "recepcao"] => Self::Page(PageRoute::View),
            [.., "recepcao", ""] => Self::Page(PageRoute::Folder),
            [.., "recepcao", "entrar"] => Self::Page(PageRoute::SignIn),
            [.., "recepcao", "sair"] => Self::Page(PageRoute::SignOut),
            [.., "recepcao", "concluir"] => Self::Page(PageRoute::Close),
            _ => return None,
        })
    }
}

/// `None` for a body that is too long, or breaks off.
pub(crate) async fn read_body(body: impl Body<Error: Into<Box<dyn Error + Send + Sync>>>) -> Option<Bytes> {
    Some(Limited::new(body, MAX_BODY_BYTES).collect().await.ok()?.to_bytes())
}

/// Those of a query or a form.
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    pub(crate) fn of_query(request: &Parts) -> Self {
        Self::parse(request.uri.query().unwrap_or_default().as_bytes())
    }

    pub(crate) fn parse(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().collect())
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(given, _)| given.eq_ignore_ascii_case(name))?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }
}
