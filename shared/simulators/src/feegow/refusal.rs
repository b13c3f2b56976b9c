//! Feegow's errors, most of which differ only in their text.

use http::StatusCode;
use serde_json::{Value, json};

use crate::wire::{self, Reply};

pub(super) type Answer = Result<Value, Refusal>;

#[derive(Clone, Copy)]
pub(super) enum Refusal {
    Conflict(&'static str),
    /// The field that is missing or wrong.
    Invalid(&'static str),
    UnknownRoute,
}

pub(super) const SLOT_TAKEN: Refusal = Refusal::Conflict("Já existe um agendamento para esse horario e profissional");
pub(super) const NO_SUCH_APPOINTMENT: Refusal = Refusal::Conflict("Agendamento não existe");
pub(super) const NO_SUCH_PATIENT: Refusal = Refusal::Conflict("Paciente não existe");

impl Refusal {
    pub(super) fn reply(self, in_a_200: bool) -> Reply {
        let unprocessable = |body| wire::json(StatusCode::UNPROCESSABLE_ENTITY, &body);
        match self {
            Self::Conflict(text) => {
                let status = if in_a_200 { StatusCode::OK } else { StatusCode::CONFLICT };
                wire::json(status, &json!({"success": false, "content": text}))
            }
            Self::Invalid(field) => {
                unprocessable(json!({field: [format!("O campo {field} é obrigatório ou inválido.")]}))
            }
            Self::UnknownRoute => unprocessable(json!({"success": false, "cod_erro": 0, "message": ""})),
        }
    }
}
