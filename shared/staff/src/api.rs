//! The routes for workflows, in JSON.

use std::error::Error;

use agenda_domain::{
    Call,
    ledger::{Resolution, ResolveError, StoreError},
    values::parse_integer,
};
use agenda_endpoint::{json_response, refusal_for_staff};
use agenda_reception::{CloseError, Month};
use http::{Method, Response, StatusCode, request::Parts};
use http_body::Body;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Staff,
    request::{ApiRoute, Fields, read_body},
};

const NOT_A_CLOSING: &str = r#"send no body, or a JSON object such as {"key": "…", "booked": true}"#;

/// A misspelt field must not close an item with its booking left unsettled.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Closing {
    key: Option<String>,
    booked: Option<bool>,
    /// For a registration that stands.
    patient_id: Option<String>,
}

struct Failure(StatusCode, String);

impl Staff {
    pub(crate) async fn serve_api(
        &self,
        route: Option<ApiRoute<'_>>,
        request: &Parts,
        body: impl Body<Error: Into<Box<dyn Error + Send + Sync>>>,
        call: &Call,
    ) -> Response<Vec<u8>> {
        let method = match route {
            Some(ApiRoute::Close(_)) => Method::POST,
            Some(_) => Method::GET,
            None => request.method.clone(),
        };
        if let Some(refusal) = refusal_for_staff(request, &self.tokens, method).await {
            return refusal;
        }
        let answer = match route {
            Some(ApiRoute::Inbox) => self.inbox(call).await,
            Some(ApiRoute::Close(id)) => self.close(id, read_body(body).await.as_deref(), call).await,
            Some(ApiRoute::Report) => self.report(Fields::of_query(request).get("month"), call).await,
            None => Err(Failure(StatusCode::NOT_FOUND, "there is no such route".to_owned())),
        };
        answer.map_or_else(Failure::respond, |answer| json_response(StatusCode::OK, &answer))
    }

    async fn inbox(&self, call: &Call) -> Result<Value, Failure> {
        Ok(self.reception.open_items(call).await?.to_json(&self.settings.zone))
    }

    async fn close(&self, id: &str, body: Option<&[u8]>, call: &Call) -> Result<Value, Failure> {
        let Closing { key, booked, patient_id } = match body.map(<[u8]>::trim_ascii) {
            Some([]) => Closing::default(),
            body => body.and_then(|json| serde_json::from_slice(json).ok()).ok_or_else(|| bad(NOT_A_CLOSING))?,
        };
        let patient_id = patient_id.as_deref().map(parse_integer).transpose();
        let patient_id = patient_id.map_err(|_| bad("patientId must be digits only"))?;
        self.reception.close(id, key.as_deref(), booked.map(|booked| resolution(booked, patient_id)), call).await?;
        Ok(json!({"success": true}))
    }

    async fn report(&self, month: Option<&str>, call: &Call) -> Result<Value, Failure> {
        let month = Month::read(month, &self.settings.zone, call.now());
        let month = month.ok_or_else(|| bad("month must look like 2040-03"))?;
        Ok(self.reception.report(month, call.now()).await?.to_json())
    }
}

pub(crate) fn resolution(booked: bool, patient_id: Option<u64>) -> Resolution {
    match booked {
        true => Resolution::Stands { appointment_id: patient_id.map(|id| id.to_string()) },
        false => Resolution::NeverLanded,
    }
}

pub(crate) fn log_failure(error: &impl Error) {
    tracing::error!(cause = %error, "reception's store failed");
}

fn bad(message: &str) -> Failure {
    Failure(StatusCode::BAD_REQUEST, message.to_owned())
}

fn unavailable(error: &impl Error) -> Failure {
    log_failure(error);
    Failure(StatusCode::SERVICE_UNAVAILABLE, "the store failed; try again, and see the logs if it goes on".to_owned())
}

impl Failure {
    fn respond(self) -> Response<Vec<u8>> {
        let code = match self.0 {
            StatusCode::BAD_REQUEST => "VALIDATION_ERROR",
            StatusCode::NOT_FOUND => "NOT_FOUND",
            StatusCode::CONFLICT => "CONFLICT",
            _ => "SERVICE_UNAVAILABLE",
        };
        json_response(self.0, &json!({"success": false, "error": {"code": code, "message": self.1}}))
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        unavailable(&error)
    }
}

impl From<CloseError> for Failure {
    fn from(error: CloseError) -> Self {
        let conflict = |message: &str| Self(StatusCode::CONFLICT, message.to_owned());
        match error {
            CloseError::Unknown => Self(StatusCode::NOT_FOUND, error.to_string()),
            CloseError::Stale | CloseError::Unresolved(ResolveError::NotSettled(_)) => conflict(&error.to_string()),
            CloseError::Unresolved(ResolveError::NotPending) => {
                conflict("the ledger has nothing pending under this item's reference; close it without booked")
            }
            CloseError::Unresolved(ResolveError::NoPatientId) => {
                conflict("that is a registration; give patientId, the patient's id in the clinic's system")
            }
            CloseError::Unresolved(_) | CloseError::Store(_) => unavailable(&error),
        }
    }
}
