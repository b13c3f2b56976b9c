//! `GET /reminders`, for a workflow that has the staff's token. No model may reach it.

use std::sync::Arc;

use agenda_domain::{
    Code, Secret,
    reminders::{DayLister, read_date},
    values::Zone,
};
use http::{HeaderValue, Method, Response, StatusCode, header, request::Parts};
use jiff::Timestamp;
use url::form_urlencoded;

use crate::{json_response, refusal_for_staff};

pub struct Reminders {
    zone: Zone,
    tokens: Secret,
    lister: Arc<dyn DayLister>,
}

impl Reminders {
    pub fn new(zone: Zone, tokens: Secret, lister: Arc<dyn DayLister>) -> Self {
        Self { zone, tokens, lister }
    }

    pub async fn handle(&self, request: &Parts, request_id: Option<String>) -> Response<Vec<u8>> {
        let mut response = match refusal_for_staff(request, &self.tokens, Method::GET).await {
            Some(refusal) => refusal,
            None => self.answer(request, request_id).await,
        };
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }

    async fn answer(&self, request: &Parts, request_id: Option<String>) -> Response<Vec<u8>> {
        let mut query = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
        let given = query.find(|(name, _)| name.eq_ignore_ascii_case("date")).map(|(_, date)| date);
        let result = match read_date(given.as_deref(), &self.zone, Timestamp::now()) {
            Ok(date) => self.lister.list_day(date, request_id).await,
            Err(bad_date) => return json_response(StatusCode::BAD_REQUEST, &bad_date.to_json(&self.zone)),
        };
        let status = match result["error"]["code"].as_str() {
            None => StatusCode::OK,
            Some(code) if code == Code::ServiceUnavailable.name() => StatusCode::SERVICE_UNAVAILABLE,
            Some(_) => StatusCode::BAD_GATEWAY,
        };
        json_response(status, &result)
    }
}
