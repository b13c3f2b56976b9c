use std::{error::Error, sync::Arc};

use agenda_domain::{Call, Secret, Settings, reminders::DayLister};
use agenda_reception::Reception;
use http::{HeaderValue, Request, Response, header};
use http_body::Body;
use jiff::Timestamp;

use crate::request::Route;

/// What one clinic's staff can reach with the staff token.
pub struct Staff {
    pub(crate) settings: Settings,
    pub(crate) tokens: Secret,
    pub reception: Reception,
    /// `None` with reminders off.
    pub(crate) days: Option<Arc<dyn DayLister>>,
    pub(crate) banner: Option<&'static str>,
}

impl Staff {
    /// `days` is used only with reminders on.
    pub fn new(settings: &Settings, tokens: Secret, reception: Reception, days: Arc<dyn DayLister>) -> Self {
        Self { settings: settings.clone(), tokens, reception, days: settings.reminders.then_some(days), banner: None }
    }

    /// Puts a line at the top of every page.
    pub fn with_banner(self, banner: &'static str) -> Self {
        Self { banner: Some(banner), ..self }
    }

    /// Whether a path ends in one of these routes. What comes before is a clinic's name, a stage or a proxy's prefix.
    pub fn serves(path: &str) -> bool {
        Route::of(path).is_some()
    }

    pub async fn handle<B>(&self, request: Request<B>, request_id: Option<String>) -> Response<Vec<u8>>
    where
        B: Body<Error: Into<Box<dyn Error + Send + Sync>>>,
    {
        let (parts, body) = request.into_parts();
        let call = Call::start(request_id, Timestamp::now());
        let mut response = match Route::of(parts.uri.path()) {
            Some(Route::Page(route)) => self.serve_page(route, &parts, body, &call).await,
            Some(Route::Api(route)) => self.serve_api(Some(route), &parts, body, &call).await,
            None => self.serve_api(None, &parts, body, &call).await,
        };
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }
}
