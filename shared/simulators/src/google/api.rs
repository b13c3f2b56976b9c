//! Google's routes.

use http::{Request, Response, StatusCode};
use jiff::Timestamp;
use serde_json::Value;

use super::{
    agenda::{Google, Role},
    event::Event,
    fields::{changed, is_an_id},
    refusal::{INVALID, NOT_FOUND, Refusal, forbidden},
};
use crate::wire::{self, Reply};

pub(super) const BASE_PATH: &str = "/calendar/v3";

pub(super) struct Target {
    pub(super) route: &'static str,
    calendar: String,
    id: String,
}

impl Target {
    pub(super) fn of(request: &Request<Vec<u8>>) -> Option<Self> {
        let path = request.uri().path();
        let parts = Vec::from_iter(path.strip_prefix(BASE_PATH).unwrap_or_default().split('/'));
        let (route, calendar, id) = match (request.method().as_str(), parts.as_slice()) {
            ("POST", _) if path == "/token" => ("token", "", ""),
            ("GET", ["", "calendars", calendar, "events"]) => ("list", *calendar, ""),
            ("POST", ["", "calendars", calendar, "events"]) => ("insert", *calendar, ""),
            ("GET", ["", "calendars", calendar, "events", id]) => ("get", *calendar, *id),
            ("PATCH", ["", "calendars", calendar, "events", id]) => ("patch", *calendar, *id),
            ("DELETE", ["", "calendars", calendar, "events", id]) => ("delete", *calendar, *id),
            _ => return None,
        };
        Some(Self { route, calendar: decoded(calendar), id: decoded(id) })
    }
}

fn decoded(segment: &str) -> String {
    let as_a_key = segment.replace('+', "%2B").replace('=', "%3D").replace('&', "%26");
    url::form_urlencoded::parse(as_a_key.as_bytes()).map(|(key, _)| key).collect()
}

impl Google {
    /// Answers one request.
    pub fn handle(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        match Target::of(request) {
            None => wire::html(StatusCode::NOT_FOUND, "Not Found"),
            Some(Target { route: "token", .. }) => self.grant(request, now),
            Some(target) => self.serve(&target, request, now).unwrap_or_else(Refusal::reply),
        }
    }

    fn serve(&mut self, target: &Target, request: &Request<Vec<u8>>, now: Timestamp) -> Result<Reply, Refusal> {
        self.authorize(request, now)?;
        let role = *self.calendars.get(&target.calendar).ok_or(NOT_FOUND)?;
        let index = match target.route {
            "list" => return self.list(&target.calendar, role, &wire::query(request), now),
            "get" => self.position(&target.calendar, &target.id).ok_or(NOT_FOUND)?,
            _ if role < Role::WriterWithoutPrivateAccess => return Err(forbidden("requiredAccessLevel")),
            "insert" => self.insert(&target.calendar, &wire::body(request), now)?,
            "patch" => self.patch(target, request, now)?,
            _ => return self.delete(target, request, now),
        };
        Ok(wire::json(StatusCode::OK, &self.shown(&self.events[index], role)))
    }

    fn authorize(&self, request: &Request<Vec<u8>>, now: Timestamp) -> Result<(), Refusal> {
        let access = wire::bearer(request).and_then(|token| self.tokens.get(token));
        match access.filter(|access| now.as_second() < access.ends_at_second) {
            None => Err(Refusal(StatusCode::UNAUTHORIZED, "authError")),
            Some(_) if !self.api_enabled => Err(forbidden("accessNotConfigured")),
            Some(access) if !access.covers_events => Err(forbidden("insufficientPermissions")),
            Some(_) => Ok(()),
        }
    }

    fn position(&self, calendar: &str, id: &str) -> Option<usize> {
        self.events.iter().position(|event| event.id == id && event.calendar == calendar)
    }

    /// The event as the API shows it to this role.
    pub(super) fn shown(&self, event: &Event, role: Role) -> Value {
        let mut resource = event.resource();
        let kept: &[&str] = if event.is_cancelled() && !self.deleted_keep_details {
            &["kind", "id", "etag", "status"]
        } else if role == Role::FreeBusyReader || event.is_private && role < Role::Writer {
            &["kind", "id", "etag", "status", "start", "end", "transparency", "visibility"]
        } else {
            return resource;
        };
        if let Some(fields) = resource.as_object_mut() {
            fields.retain(|key, _| kept.contains(&key.as_str()));
        }
        resource
    }

    fn insert(&mut self, calendar: &str, fields: &Value, now: Timestamp) -> Result<usize, Refusal> {
        if fields["start"].is_null() || fields["end"].is_null() {
            return Err(Refusal(StatusCode::BAD_REQUEST, "required"));
        }
        let id = match &fields["id"] {
            Value::Null => "",
            id => id.as_str().filter(|id| is_an_id(id)).ok_or(INVALID)?,
        };
        let event = changed(Event::between(now, now).on(calendar), fields)?;
        if self.position(calendar, id).is_some() {
            return Err(Refusal(StatusCode::CONFLICT, "duplicate"));
        }
        self.add(Event { id: id.into(), inserted_at: Some(now), ..event });
        Ok(self.events.len() - 1)
    }

    /// A deleted event can be patched too, and stands again if it is given another status.
    fn patch(&mut self, target: &Target, request: &Request<Vec<u8>>, now: Timestamp) -> Result<usize, Refusal> {
        let index = self.position(&target.calendar, &target.id).ok_or(NOT_FOUND)?;
        let fields = wire::body(request);
        self.write(index, request, now, |event| changed(event, &fields))?;
        Ok(index)
    }

    fn delete(&mut self, target: &Target, request: &Request<Vec<u8>>, now: Timestamp) -> Result<Reply, Refusal> {
        let index = self.position(&target.calendar, &target.id).ok_or(NOT_FOUND)?;
        if self.events[index].is_cancelled() {
            return Err(Refusal(StatusCode::GONE, "deleted"));
        }
        self.write(index, request, now, |event| Ok(Event { status: "cancelled".into(), ..event }))?;
        Ok(wire::html(StatusCode::NO_CONTENT, ""))
    }

    /// Changes the event, its standing copies on other calendars and, if it stands for a series, every instance.
    fn write(
        &mut self,
        index: usize,
        request: &Request<Vec<u8>>,
        now: Timestamp,
        change: impl Fn(Event) -> Result<Event, Refusal>,
    ) -> Result<(), Refusal> {
        let named = self.events[index].clone();
        if wire::header(request, "if-match").is_some_and(|etag| etag != "*" && etag != named.etag()) {
            return Err(Refusal(StatusCode::PRECONDITION_FAILED, "conditionNotMet"));
        }
        change(named.clone())?;
        self.before_changes.extend((self.change_lag_ms > 0).then(|| (now, named.clone())));
        let version = self.next_number();
        for event in &mut self.events {
            let follows = event.id == named.id || event.series.as_ref() == Some(&named.id);
            if event.number == named.number || follows && !event.is_cancelled() && !named.is_cancelled() {
                *event = Event { version, ..change(event.clone())? };
            }
        }
        Ok(())
    }
}
