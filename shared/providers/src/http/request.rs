use http::{HeaderName, HeaderValue, Method, header};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::Url;

#[derive(Clone)]
pub(crate) struct Request(pub(super) http::Request<Vec<u8>>);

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

    pub(crate) fn json(mut self, body: Value) -> Self {
        self.0.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        *self.0.body_mut() = body.to_string().into_bytes();
        self
    }

    pub(crate) fn form(mut self, fields: &[(&str, &str)]) -> Self {
        self.0
            .headers_mut()
            .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/x-www-form-urlencoded"));
        *self.0.body_mut() =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish().into_bytes();
        self
    }

    /// `None` for a value, such as one that a reply gave, which no header can hold.
    pub(crate) fn header(mut self, name: HeaderName, value: &str) -> Option<Self> {
        self.0.headers_mut().insert(name, HeaderValue::from_str(value).ok()?);
        Some(self)
    }

    pub(crate) fn bearer(self, token: &SecretString) -> Self {
        self.credential(header::AUTHORIZATION, &format!("Bearer {}", token.expose_secret()))
    }

    pub(crate) fn credential(mut self, name: HeaderName, token: &str) -> Self {
        let mut value = HeaderValue::from_str(token).expect("tokens and settings are checked to be visible ASCII");
        value.set_sensitive(true);
        self.0.headers_mut().insert(name, value);
        self
    }
}

/// Leaves out the fields that have no value, for a route to which `null` would mean something.
pub(crate) fn without_nulls(mut body: Value) -> Value {
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    body
}
