//! Templates into responses.

use std::sync::LazyLock;

use aws_lc_rs::digest::{SHA256, digest};
use base64::{Engine, prelude::BASE64_STANDARD};
use http::{Response, StatusCode, header};
use minijinja::{Environment, value::Serde};
use serde::Serialize;
use serde_json::Value;

use crate::Staff;

/// A view's template, with the frame around it.
macro_rules! framed {
    ($file:literal) => {
        concat!(
            include_str!("templates/head.html"),
            "{% raw %}<style>",
            include_str!("templates/page.css"),
            "</style>{% endraw %}",
            include_str!("templates/header.html"),
            include_str!(concat!("templates/", $file)),
            "</main></body></html>\n"
        )
    };
}

/// No script, and no style but the page's own.
static POLICY: LazyLock<String> = LazyLock::new(|| {
    let style = BASE64_STANDARD.encode(digest(&SHA256, include_bytes!("templates/page.css")));
    format!(
        "default-src 'none'; style-src 'sha256-{style}'; img-src data:; form-action 'self'; base-uri 'none'; \
         frame-ancestors 'none'"
    )
});

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum View {
    SignIn,
    /// Says only that something went wrong.
    Trouble,
    Inbox,
    Days,
    Numbers,
}

#[derive(Serialize)]
pub(super) struct Page {
    pub view: View,
    pub title: String,
    /// What the view's own template reads.
    pub content: Value,
    /// After how many seconds the browser goes where.
    pub refresh: Option<(u32, String)>,
    /// Whether it answers a form, whose address is one folder below the page's.
    pub is_nested: bool,
    #[serde(skip)]
    pub status: StatusCode,
}

#[derive(Serialize)]
struct Context<'a> {
    page: &'a Page,
    clinic: &'a str,
    has_days: bool,
    banner: Option<&'a str>,
}

impl Page {
    pub(super) fn new(view: View, title: impl Into<String>, content: Value) -> Self {
        Self { view, title: title.into(), content, refresh: None, is_nested: false, status: StatusCode::OK }
    }

    pub(super) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}

impl Staff {
    pub(super) fn render(&self, page: &Page) -> Response<Vec<u8>> {
        let template = match page.view {
            View::SignIn => framed!("sign_in.html"),
            View::Trouble => framed!("trouble.html"),
            View::Inbox => framed!("inbox.html"),
            View::Days => framed!("days.html"),
            View::Numbers => framed!("numbers.html"),
        };
        let context =
            Context { page, clinic: &self.settings.clinic_id, has_days: self.days.is_some(), banner: self.banner };
        // The name's extension is what turns escaping on.
        let html = Environment::new().render_named_str("page.html", template, Serde(&context));
        let response = Response::builder()
            .status(page.status)
            .header(header::CONTENT_TYPE, "text/html; charset=utf-8")
            .header(header::CONTENT_SECURITY_POLICY, POLICY.as_str())
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            // With no-referrer, a browser would send its forms with the Origin null.
            .header(header::REFERRER_POLICY, "same-origin");
        response.body(html.expect("the templates are part of the crate").into_bytes()).expect("the headers are valid")
    }
}

/// From a form's address back to the page, so that reloading it sends nothing again. `query` is our own text.
pub(super) fn back_to_page(query: &str, cookie: Option<String>) -> Response<Vec<u8>> {
    let response = Response::builder().status(StatusCode::SEE_OTHER);
    let response = response.header(header::LOCATION, format!("../recepcao{query}"));
    let response = cookie.into_iter().fold(response, |response, cookie| response.header(header::SET_COOKIE, cookie));
    response.body(Vec::new()).expect("the headers are valid")
}
