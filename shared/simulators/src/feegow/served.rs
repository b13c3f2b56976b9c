//! Feegow as a [`Clinic`].

use std::collections::BTreeMap;

use http::{Request, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    agenda::Feegow,
    api::{self, BASE_PATH, TOKEN},
    controls, view,
};
use crate::{clinic::Clinic, page::Page, staff, switch::Switches};

impl Clinic for Feegow {
    const ROUTES: &'static [&'static str] = &[
        "patients",
        "patient",
        "register",
        "slots",
        "rows",
        "book",
        "move",
        "cancel",
        "status",
        "confirm",
        "catalogue",
    ];

    fn route(request: &Request<Vec<u8>>) -> &'static str {
        api::route(request)
    }

    fn settings(url: &str) -> BTreeMap<String, String> {
        BTreeMap::from([
            ("PROVIDER".into(), "feegow".into()),
            ("FEEGOW_BASE_URL".into(), format!("{url}{BASE_PATH}")),
            ("FEEGOW_TOKEN".into(), TOKEN.into()),
        ])
    }

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.handle(request, now)
    }

    fn agenda(&self, _now: Timestamp) -> Value {
        json!({"appointments": Vec::from_iter(self.appointments()), "patients": Vec::from_iter(self.patients())})
    }

    fn page(&self) -> Page {
        view::page(self)
    }

    fn switches(&mut self) -> Switches<'_> {
        controls::switches(self)
    }

    fn act(&mut self, action: &str, arguments: Value, _now: Timestamp) -> Result<Value, String> {
        controls::act(self, staff::read(action, arguments)?)
    }
}
