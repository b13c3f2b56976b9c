//! Booking, moving, cancelling and confirming. No reply shows the row, so each write is read back.

use agenda_domain::{
    Appointment, Code, ToolError,
    ledger::{Claim, Sent},
};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    api::{BOOK, CANCEL, CONFIRM, Feegow, Posted, agenda_date},
    catalog::insurer_and_plan,
    rows::{CONFIRMED, REFERENCE_LABEL},
    slot_id::SlotId,
    slots::slot_id,
};
use crate::{
    charts::{Chart, Row, SlotChoice},
    http::{
        Step,
        wire::{NumberOrText, as_number},
    },
};

const AT_THE_PATIENTS_REQUEST: u64 = 1;
const REMARK: &str = "A pedido do paciente, pelo assistente.";

#[derive(Deserialize)]
struct Booked {
    agendamento_id: NumberOrText,
}

fn time_of(slot: SlotId) -> String {
    slot.start.strftime("%H:%M:%S").to_string()
}

impl Feegow<'_> {
    pub(super) async fn new_row(
        &self,
        chart: &Chart,
        slot: &SlotChoice,
        notes: Option<&str>,
        claim: &Claim,
    ) -> Result<Sent, ToolError> {
        let (id, procedure) = (slot_id(slot)?, slot.procedure.as_deref().unwrap_or_default());
        let (insurer, plan) = slot.plan.map(insurer_and_plan).unzip();
        let centavos = if insurer.is_some() {
            0
        } else {
            let unit = self.unit_of(id).await.unwrap_or_default().map(|unit| unit.to_string());
            let whose = [
                ("profissional_id", Some(id.professional.to_string())),
                ("unidade_id", unit),
                ("paciente_id", Some(chart.id.clone())),
            ];
            self.centavos(procedure, &whose).await?
        };
        let reference = format!("{REFERENCE_LABEL} {}", claim.reference);
        let body = json!({
            "paciente_id": as_number(&chart.id),
            "profissional_id": id.professional,
            "especialidade_id": id.specialty,
            "procedimento_id": as_number(procedure),
            "local_id": id.room,
            "data": agenda_date(id.start.date()),
            "horario": time_of(id),
            "valor": centavos,
            "plano": u8::from(insurer.is_some()),
            "convenio_id": insurer,
            "convenio_plano_id": plan.flatten(),
            "canal_id": self.settings.channel,
            "notas": notes.map_or(reference.clone(), |notes| format!("{reference}\n{notes}")),
        });
        let row_id = match self.post::<Booked>(BOOK, ["appoints", "new-appoint"], body).await? {
            Posted::Taken(booked) => booked.agendamento_id.number().filter(|id| *id != 0),
            Posted::Denied => return Ok(Sent::Denied(BOOK.not_shown())),
            Posted::UnknownShape => None,
        };
        let Some(row_id) = row_id.map(|id| id.to_string()) else { return Ok(Sent::MappingPending) };
        Ok(match self.row(&row_id).await {
            Ok(Some(row)) if row.patient.to_string() == chart.id && !row.is_cancelled() => {
                Sent::Done(row.named(&self.names().await, &[]).appointment)
            }
            Ok(_) => Sent::MappingPending,
            // Feegow named the new row, and nothing says otherwise.
            Err(_) => Sent::Done(Appointment { id: Some(row_id), end: None, ..claim.intent.appointment("confirmed") }),
        })
    }

    /// The route takes no room, so the row stays in its unit.
    pub(super) async fn move_row(&self, row: &Row, to: &SlotChoice) -> Result<Sent, ToolError> {
        let (id, unit) = (slot_id(to)?, self.row(&row.id).await?.and_then(|row| row.unit));
        if unit.zip(self.unit_of(id).await?).is_some_and(|(now, wanted)| now != wanted) {
            let what = "não é possível remarcar para outra unidade. Agende o novo horário com additional true e depois \
                        cancele o antigo, ou encaminhe o paciente à recepção.";
            return Err(BOOK.refused(Code::NotSupported, what));
        }
        let body = json!({
            "agendamento_id": as_number(&row.id),
            "motivo_id": AT_THE_PATIENTS_REQUEST,
            "data": agenda_date(id.start.date()),
            "horario": time_of(id),
            "obs": REMARK,
        });
        self.change(BOOK, "reschedule", body).await
    }

    pub(super) async fn cancel_row(&self, row: &Row) -> Result<Sent, ToolError> {
        let body = json!({"agendamento_id": as_number(&row.id), "motivo_id": AT_THE_PATIENTS_REQUEST, "obs": REMARK});
        self.change(CANCEL, "cancel-appoint", body).await
    }

    pub(super) async fn confirm_row(&self, row: &Row) -> Result<Sent, ToolError> {
        let body = json!({"AgendamentoID": as_number(&row.id), "StatusID": CONFIRMED, "Obs": REMARK});
        self.change(CONFIRM, "statusUpdate", body).await
    }

    async fn change(&self, step: Step, route: &str, body: Value) -> Result<Sent, ToolError> {
        match self.post::<IgnoredAny>(step, ["appoints", route], body).await? {
            Posted::Denied => Ok(Sent::Denied(step.not_shown())),
            Posted::Taken(_) | Posted::UnknownShape => Err(step.not_shown()),
        }
    }

    async fn unit_of(&self, slot: SlotId) -> Result<Option<u64>, ToolError> {
        Ok(self.rooms().await?.iter().find(|room| room.id == slot.room).map(|room| room.unit))
    }
}
