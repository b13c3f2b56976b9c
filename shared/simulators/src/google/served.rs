//! Google Calendar as a [`Clinic`].

use std::collections::BTreeMap;

use http::{Request, Response};
use jiff::Timestamp;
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
        self.handle(request, now)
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
