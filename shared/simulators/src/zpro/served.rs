//! Z-PRO as a [`Clinic`].

use std::collections::BTreeMap;

use http::{Request, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    agenda::Zpro,
    api::{self, API_ID, TOKEN},
    controls, view,
};
use crate::{
    clinic::{Clinic, OTHER_ROUTE},
    page::Page,
    staff,
    switch::Switches,
};

impl Clinic for Zpro {
    const ROUTES: &'static [&'static str] = &["create", "list", "show", "update", "delete", "contacts", "reminders"];

    fn route(request: &Request<Vec<u8>>) -> &'static str {
        api::Target::of(request).map_or(OTHER_ROUTE, |target| target.route)
    }

    fn settings(url: &str) -> BTreeMap<String, String> {
        let pairs = [("PROVIDER", "zpro"), ("ZPRO_BASE_URL", url), ("ZPRO_API_ID", API_ID), ("ZPRO_API_TOKEN", TOKEN)];
        pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.handle(request, now)
    }

    fn agenda(&self, _now: Timestamp) -> Value {
        json!({"appointments": self.appointments().collect::<Vec<_>>()})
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
