//! Google's errors.

use http::StatusCode;
use serde_json::json;

use crate::wire::{self, Reply};

/// A status and its `reason`.
#[derive(Clone, Copy)]
pub(super) struct Refusal(pub(super) StatusCode, pub(super) &'static str);

pub(super) const INVALID: Refusal = Refusal(StatusCode::BAD_REQUEST, "invalid");
pub(super) const EMPTY_RANGE: Refusal = Refusal(StatusCode::BAD_REQUEST, "timeRangeEmpty");
pub(super) const NOT_FOUND: Refusal = Refusal(StatusCode::NOT_FOUND, "notFound");

pub(super) fn forbidden(reason: &'static str) -> Refusal {
    Refusal(StatusCode::FORBIDDEN, reason)
}

impl Refusal {
    pub(super) fn reply(self) -> Reply {
        let Self(status, reason) = self;
        let message = status.canonical_reason();
        let errors = json!([{"domain": "global", "reason": reason, "message": message}]);
        wire::json(status, &json!({"error": {"code": status.as_u16(), "message": message, "errors": errors}}))
    }
}
