//! Google Calendar as a [`Clinic`].

use std::collections::BTreeMap;

use http::{Request, Response, header};
use jiff::{SignedDuration, Timestamp, fmt::rfc2822::DateTimePrinter};
use serde_json::{Value, json};

use super::{
    account::key_file,
    agenda::{CALENDAR_ID, Google},
    api::{BASE_PATH, Target},
    controls, view,
};
use crate::{
    clinic::{Clinic, OTHER_ROUTE},
    page::Page,
    staff,
    switch::Switches,
};

impl Clinic for Google {
    const ROUTES: &'static [&'static str] = &["token", "list", "get", "insert", "patch", "delete"];

    fn route(request: &Request<Vec<u8>>) -> &'static str {
        Target::of(request).map_or(OTHER_ROUTE, |target| target.route)
    }

    fn settings(url: &str) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("PROVIDER".into(), "google".into()),
            ("GOOGLE_BASE_URL".into(), format!("{url}{BASE_PATH}")),
            ("GOOGLE_CALENDAR_ID".into(), CALENDAR_ID.into()),
            ("GOOGLE_SERVICE_ACCOUNT".into(), key_file(url)),
        ])
    }

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        let (mut response, clock) =
            (self.handle(request, now), now + SignedDuration::from_secs(self.clock_skew_seconds.into()));
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&clock).expect("a year of four digits");
        response.headers_mut().insert(header::DATE, date.parse().expect("a date is plain text"));
        response
    }

    fn agenda(&self, _now: Timestamp) -> Value {
        let events = self.events().map(|event| {
            let mut resource = event.resource();
            resource["calendar"] = event.calendar.as_str().into();
            resource
        });
        json!({"events": Vec::from_iter(events)})
    }

    fn page(&self) -> Page {
        view::page(self)
    }

    fn switches(&mut self) -> Switches<'_> {
        controls::switches(self)
    }

    fn act(&mut self, action: &str, arguments: Value, now: Timestamp) -> Result<Value, String> {
        controls::act(self, staff::read(action, arguments)?, now)
    }
}
