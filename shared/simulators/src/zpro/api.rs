//! Z-PRO's routes.

use http::{Request, Response, StatusCode};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    agenda::Zpro,
    appointment::Appointment,
    fields::{Refusal, changed, invalid},
};
use crate::wire::{self, Reply};

pub const API_ID: &str = "api-simulada";
pub const TOKEN: &str = "zpro-token-simulado";

const NO_SUCH_APPOINTMENT: Refusal = Refusal(StatusCode::NOT_FOUND, "ERR_APPOINTMENT_NOT_FOUND");

pub(super) struct Target<'a> {
    pub(super) route: &'static str,
    api_id: &'a str,
    id: Option<u64>,
}

impl<'a> Target<'a> {
    pub(super) fn of(request: &'a Request<Vec<u8>>) -> Option<Self> {
        let (api_id, action) = request.uri().path().strip_prefix("/v2/api/external/")?.split_once('/')?;
        let (route, id) = match (request.method().as_str(), action.split('/').collect::<Vec<_>>().as_slice()) {
            ("POST", ["appointment", "create"]) => ("create", None),
            ("GET", ["appointment", "list"]) => ("list", None),
            ("GET", ["appointment", "show", id]) => ("show", Some(*id)),
            ("POST", ["appointment", "update", id]) => ("update", Some(*id)),
            ("POST", ["appointment", "delete", id]) => ("delete", Some(*id)),
            ("POST", ["contacts", "search"]) => ("contacts", None),
            ("GET", ["scheduleReminder", "list"]) => ("reminders", None),
            _ => return None,
        };
        Some(Self { route, api_id, id: id.and_then(|id| id.parse().ok()) })
    }
}

impl Zpro {
    /// Answers one request. Nothing that Z-PRO does depends on the time.
    pub fn handle(&mut self, request: &Request<Vec<u8>>, _now: Timestamp) -> Response<Vec<u8>> {
        let Some(target) = Target::of(request).filter(|target| self.has_show || target.route != "show") else {
            return wire::html(StatusCode::NOT_FOUND, "<pre>Cannot find this route</pre>");
        };
        self.serve(&target, request).unwrap_or_else(|Refusal(status, code)| wire::json(status, &json!({"error": code})))
    }

    fn serve(&mut self, target: &Target, request: &Request<Vec<u8>>) -> Result<Reply, Refusal> {
        if wire::bearer(request) != Some(TOKEN) {
            return Err(Refusal(StatusCode::FORBIDDEN, "ERR_SESSION_NOT_AUTH_TOKEN"));
        }
        if target.api_id != API_ID {
            return Err(Refusal(StatusCode::NOT_FOUND, "ERR_API_CONFIG_NOT_FOUND"));
        }
        let existing = || target.id.and_then(|id| self.appointment(id)).cloned().ok_or(NO_SUCH_APPOINTMENT);
        let (status, record) = match target.route {
            "list" => return self.list(&wire::query(request)),
            "contacts" => return Ok(wire::json(StatusCode::OK, &self.search_contacts(&wire::body(request)))),
            "reminders" => (StatusCode::OK, json!(self.reminder_rules)),
            "create" => (StatusCode::CREATED, self.create(self.known_fields(request)?)?),
            "update" => (StatusCode::OK, self.update(existing()?, self.known_fields(request)?)?),
            route => {
                let row = existing()?;
                let record = self.record(&row);
                if route == "delete" {
                    self.remove(row.id);
                }
                (StatusCode::OK, record)
            }
        };
        Ok(wire::json(status, &json!({"success": true, "data": record})))
    }

    /// The body, with `userId` checked, or dropped by a server that does not know it.
    fn known_fields(&self, request: &Request<Vec<u8>>) -> Result<Value, Refusal> {
        let mut fields = wire::body(request);
        if let Some(fields) = fields.as_object_mut().filter(|_| !self.keeps_user_id) {
            fields.remove("userId");
        }
        let user_id = fields["userId"].as_u64();
        let is_a_stranger = self.professionals.iter().all(|professional| professional.user_id != user_id);
        if user_id.is_some() && !self.professionals.is_empty() && is_a_stranger {
            return Err(Refusal(StatusCode::NOT_FOUND, "ERR_USER_NOT_FOUND"));
        }
        Ok(fields)
    }

    pub(super) fn changed_and_linked(&self, row: Appointment, fields: &Value) -> Result<Appointment, Refusal> {
        let mut row = changed(row, fields)?;
        if let Some(id) = fields["contactId"].as_u64() {
            row.contact = self.contact_to_link(id)?;
        }
        Ok(row)
    }

    fn create(&mut self, fields: Value) -> Result<Value, Refusal> {
        if fields["title"].is_null() || fields["startAt"].is_null() {
            return Err(invalid("ERR_MISSING_FIELDS"));
        }
        let id = self.add(self.changed_and_linked(Appointment::at(Timestamp::UNIX_EPOCH), &fields)?);
        Ok(self.record(&self.rows[&id]))
    }

    fn update(&mut self, row: Appointment, fields: Value) -> Result<Value, Refusal> {
        let (id, updated) = (row.id, self.changed_and_linked(row, &fields)?);
        self.edit(id, |row| *row = updated);
        if let Some(odd) = self.odd_fields.get_mut(&id) {
            odd.retain(|key, _| fields.get(key).is_none());
        }
        Ok(self.record(&self.rows[&id]))
    }
}
