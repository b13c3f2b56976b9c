//! Moving, cancelling and confirming. None names a patient, and none looks at the row's status.

use jiff::civil::DateTime;
use serde_json::json;

use super::{
    agenda::Feegow,
    fields::Fields,
    refusal::{Answer, NO_SUCH_APPOINTMENT, Refusal},
    row::{CANCELLED, CANCELLED_BY_DOCTOR, CONFIRMED, Row},
};

const DOCTORS_REQUEST: u64 = 2;
const NOT_FOUND: Refusal = Refusal::Conflict("Agendamento não encontrado");

impl Feegow {
    pub(super) fn reschedule(&mut self, fields: &Fields, now: DateTime) -> Answer {
        let (id, start) = (fields.required_id("agendamento_id")?, fields.start(now)?);
        fields.required_id("motivo_id")?;
        self.check_start(&Row { start, ..self.appointment(id).ok_or(NO_SUCH_APPOINTMENT)?.clone() })?;
        self.move_to(id, start);
        Ok(json!("Agendamento remarcado"))
    }

    pub(super) fn cancel_for_a_reason(&mut self, fields: &Fields) -> Answer {
        let status = if fields.required_id("motivo_id")? == DOCTORS_REQUEST { CANCELLED_BY_DOCTOR } else { CANCELLED };
        fields.required_text("obs")?;
        let found = self.set_status(fields.required_id("agendamento_id")?, status);
        found.then(|| json!("Agendamento cancelado")).ok_or(NO_SUCH_APPOINTMENT)
    }

    pub(super) fn update_status(&mut self, fields: &Fields) -> Answer {
        let found = self.set_status(fields.required_id("AgendamentoID")?, fields.required_id("StatusID")?);
        found.then(|| json!({"msg": "Agendamento alterado com sucesso"})).ok_or(NOT_FOUND)
    }

    pub(super) fn confirm(&mut self, fields: &Fields) -> Answer {
        let found = self.set_status(fields.required_id("agendamento_id")?, CONFIRMED);
        found.then(|| json!("Agendamento confirmado com sucesso")).ok_or(NOT_FOUND)
    }
}
