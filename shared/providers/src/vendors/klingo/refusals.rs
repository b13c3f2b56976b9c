//! Klingo answers 403 for most business refusals, so the body's words go before the status.
//! A body may repeat a CPF or list other patients: none of it is passed on.

use agenda_domain::{Code, values::fold};
use serde_json::Value;

use crate::{
    Reply,
    charts::{PLAN_NOT_ACCEPTED, SEVERAL_PATIENTS, TAKEN},
};

const NO_PATIENT: (Code, &str) = (
    Code::PatientNotFound,
    "nenhum cadastro tem esses dados. Confira-os com o paciente; se ele ainda não tem cadastro, encaminhe-o à recepção.",
);
const BAD_FIELD: (Code, &str) = (
    Code::ValidationError,
    "os dados foram recusados. Confira os argumentos, copiando os ids como vieram, e chame de novo.",
);

/// Only the start of a body is read: a refusal is short, and a parsed flood of JSON would not fit in memory.
const MAX_REFUSAL_BYTES: usize = 256 << 10;

/// The body as JSON, and its words without case, accents or escapes.
fn read(reply: &Reply) -> (Value, String) {
    let body = reply.body.as_deref().unwrap_or_default();
    let body = &body[..body.len().min(MAX_REFUSAL_BYTES)];
    let json = serde_json::from_slice(body).unwrap_or_else(|_| Value::from(String::from_utf8_lossy(body)));
    let words = fold(&json.to_string());
    (json, words)
}

pub(super) fn recognise(reply: &Reply) -> Option<(Code, &'static str)> {
    let (json, words) = read(reply);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let is_validation_map = json.as_object().is_some_and(|map| !map.is_empty() && map.values().all(Value::is_array));
    if says(&["paciente_nao_identificado"]) {
        Some(if json["lista"].as_array().is_some_and(|others| !others.is_empty()) {
            SEVERAL_PATIENTS
        } else {
            NO_PATIENT
        })
    } else if says(&["horario ja ocupado"]) {
        Some(TAKEN)
    } else if json["plano"].is_array()
        || says(&["plano"]) && says(&["inativo", "inativado"])
        || says(&["atendimento suspenso", "nenhum medico credenciado"])
    {
        Some(PLAN_NOT_ACCEPTED)
    } else if is_validation_map && reply.status == 403 || says(&["periodo excedido", "procedimento nao identificado"]) {
        Some(BAD_FIELD)
    } else {
        None
    }
}

pub(super) fn says_already_cancelled(reply: &Reply) -> bool {
    reply.status.is_client_error() && read(reply).1.contains("ja cancelado")
}
