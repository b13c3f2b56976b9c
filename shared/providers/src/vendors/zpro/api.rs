//! Z-PRO's routes for one appointment.

use std::sync::atomic::AtomicBool;

use agenda_domain::{ToolError, practice::Practice};
use http::{Method, StatusCode};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{
    row::WireRow,
    settings::{ZPRO, ZproSettings},
};
use crate::{
    calendar::{Row, WriteReply, read_step, write_step},
    http::{Reply, Request, Step},
    scope::Scope,
};

pub(super) const READ: Step = read_step(&ZPRO);
const WRITE: Step = write_step(&ZPRO);

/// One call's way to a clinic's Z-PRO.
#[derive(Clone, Copy)]
pub(super) struct Zpro<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a ZproSettings,
    pub practice: &'a Practice,
    /// Set once the server has refused the largest pages.
    pub needs_small_pages: &'a AtomicBool,
}

#[derive(Deserialize)]
struct OneRow {
    success: bool,
    data: WireRow,
}

#[derive(Deserialize)]
struct Success {
    success: bool,
}

#[derive(Deserialize)]
struct Refusal {
    error: String,
}

impl OneRow {
    fn row(self) -> Option<Row> {
        self.data.read().filter(|_| self.success)
    }
}

/// The one form that every version of Z-PRO reads alike.
pub(super) fn utc(instant: Timestamp) -> String {
    format!("{instant:.3}")
}

/// Any other 404 may be an older server that lacks the route, and proves nothing.
fn says_no_such_appointment(reply: &Reply) -> bool {
    reply.status == StatusCode::NOT_FOUND
        && reply.parse().is_some_and(|refusal: Refusal| refusal.error == "ERR_APPOINTMENT_NOT_FOUND")
}

pub(super) fn failure(step: Step, reply: &Reply) -> ToolError {
    let blocked = "a conta da clínica está bloqueada, ou seu plano não inclui a agenda. Repetir não adianta: encaminhe o \
                   paciente à recepção.";
    step.failure(reply.status, (reply.status == StatusCode::PAYMENT_REQUIRED).then_some((step.api_error(), blocked)))
}

impl Zpro<'_> {
    pub(super) fn request(&self, method: Method, action: &[&str], query: &[(&str, &str)]) -> Request {
        let path = [&["v2", "api", "external", &self.settings.api_id], action].concat();
        Request::new(method, &self.settings.base_url, &path, query)
    }

    pub(super) async fn send(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        let (upstream, call) = (self.scope.upstream, self.scope.call);
        upstream.send(step, request.bearer(&upstream.token(call).await?), call).await
    }

    /// `None` when Z-PRO says that there is no such appointment.
    pub(super) async fn show(&self, id: &str) -> Result<Option<Row>, ToolError> {
        let reply = self.send(READ, self.request(Method::GET, &["appointment", "show", id], &[])).await?;
        if says_no_such_appointment(&reply) {
            return Ok(None);
        }
        if !reply.status.is_success() {
            return Err(failure(READ, &reply));
        }
        let row = READ.body(&reply)?.and_then(OneRow::row).filter(|row| row.id == id);
        row.map(Some).ok_or_else(|| READ.unreadable())
    }

    pub(super) async fn write(&self, action: &[&str], body: Value) -> Result<WriteReply, ToolError> {
        let reply = self.send(WRITE, self.request(Method::POST, action, &[]).json(body)).await?;
        match reply.status.is_success() {
            true if reply.parse().is_some_and(|Success { success }| !success) => Ok(WriteReply::Denial),
            true => Ok(reply
                .parse()
                .and_then(OneRow::row)
                .map_or(WriteReply::UnknownShape, |row| WriteReply::Row(Box::new(row)))),
            false if action.contains(&"update") && says_no_such_appointment(&reply) => {
                Err(ToolError::appointment_not_found())
            }
            false => Err(failure(WRITE, &reply)),
        }
    }
}
