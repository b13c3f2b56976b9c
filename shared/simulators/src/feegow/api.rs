//! Feegow's routes. One token opens every record.

use http::{Request, Response, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    agenda::Feegow,
    fields::Fields,
    refusal::{Answer, Refusal},
};
use crate::{calendar::time_zone, clinic::OTHER_ROUTE, wire};

pub const TOKEN: &str = "feegow-token-simulado";
pub(super) const BASE_PATH: &str = "/v1/api";

const CATALOGUES: [&str; 10] = [
    "/specialties/list",
    "/professional/list",
    "/procedures/list",
    "/insurance/list",
    "/professional/insurance",
    "/company/list-unity",
    "/company/list-local",
    "/appoints/list-channel",
    "/appoints/motives",
    "/appoints/status",
];

fn path(request: &Request<Vec<u8>>) -> &str {
    request.uri().path().strip_prefix(BASE_PATH).unwrap_or_default()
}

pub(super) fn route(request: &Request<Vec<u8>>) -> &'static str {
    match (request.method().as_str(), path(request)) {
        ("GET", "/patient/list") => "patients",
        ("GET", "/patient/search") => "patient",
        ("POST", "/patient/create") => "register",
        ("GET", "/appoints/available-schedule") => "slots",
        ("GET", "/appoints/search") => "rows",
        ("POST", "/appoints/new-appoint") => "book",
        ("POST", "/appoints/reschedule") => "move",
        ("POST", "/appoints/cancel-appoint") => "cancel",
        ("POST", "/appoints/statusUpdate") => "status",
        ("POST", "/appoints/confirm") => "confirm",
        ("GET", path) if CATALOGUES.contains(&path) => "catalogue",
        _ => OTHER_ROUTE,
    }
}

impl Feegow {
    /// Answers one request.
    pub fn handle(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        let refuse = |status, text| wire::json(status, &json!({"success": false, "content": text}));
        match wire::header(request, "x-access-token") {
            None => return refuse(StatusCode::UNAUTHORIZED, "Chave da API não informada"),
            Some(token) if token != TOKEN => return refuse(StatusCode::FORBIDDEN, "Chave da API inativa"),
            Some(_) => {}
        }
        match self.serve(request, now) {
            Ok(mut content) => {
                if self.ids_as_text {
                    quote_ids(&mut content);
                }
                wire::json(StatusCode::OK, &json!({"success": true, "content": content}))
            }
            Err(refusal) => refusal.reply(self.refuses_in_200),
        }
    }

    fn serve(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Answer {
        let (fields, now) = (&Fields::of(request), time_zone().to_datetime(now));
        match route(request) {
            "patients" => self.list_patients(fields),
            "patient" => self.show_patient(fields),
            "register" => self.register(fields),
            "slots" => self.free_times(fields, now),
            "rows" => self.search(fields),
            "book" => self.book(fields, now),
            "move" => self.reschedule(fields, now),
            "cancel" => self.cancel_for_a_reason(fields),
            "status" => self.update_status(fields),
            "confirm" => self.confirm(fields),
            "catalogue" => self.catalogue(path(request), fields),
            _ => Err(Refusal::UnknownRoute),
        }
    }

    /// A list, or the refusal that may stand for an empty one.
    pub(super) fn found(&self, items: Vec<Value>, none: Refusal) -> Answer {
        if items.is_empty() && self.empty_is_conflict { Err(none) } else { Ok(items.into()) }
    }
}

fn quote_ids(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(quote_ids),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value {
            Value::Number(id) if key == "id" || key.ends_with("_id") => *value = id.to_string().into(),
            _ => quote_ids(value),
        }),
        _ => {}
    }
}
