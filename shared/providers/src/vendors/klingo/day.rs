//! Klingo's confirmation routes. They take the clinic's key alone, and check no patient.

use agenda_domain::{
    Appointment, Code, ToolError,
    reminders::Attendance,
    values::{Name, Phone, Zone, fold},
};
use http::{Method, StatusCode};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::api::{ATTENDANCE, DAY_LIST, Klingo, successful};
use crate::{
    charts::Row,
    http::{
        Reply, Request, Step,
        wire::{List, NumberOrText, as_number},
    },
};

/// The CPF and the procedure are never read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WireAttendance {
    id_marcacao: NumberOrText,
    nome: NumberOrText,
    celular: NumberOrText,
    telefone: NumberOrText,
    data: NumberOrText,
    hora: NumberOrText,
    medico: NumberOrText,
    unidade: NumberOrText,
    status: NumberOrText,
    status_confirmacao: NumberOrText,
    instrucao: NumberOrText,
}

impl WireAttendance {
    /// Here `C` is cancelled and `B` is blocked, and a word may stand for either.
    fn stands(&self) -> bool {
        let status = fold(self.status.get().unwrap_or_default());
        !(["c", "b"].contains(&&*status) || status.starts_with("cancel") || status.starts_with("bloq"))
    }

    fn read(self, zone: &Zone) -> Option<Attendance> {
        let date = self.data.get()?;
        let appointment = Appointment {
            id: Some(self.id_marcacao.label()?),
            status: "confirmed".to_owned(),
            start: Some(zone.parse_date_and_time(date.get(..10).unwrap_or(date), self.hora.get()?)?),
            professional: self.medico.label(),
            unit: self.unidade.label(),
            instructions: self.instrucao.owned(),
            ..Appointment::default()
        };
        Some(Attendance {
            appointment,
            name: self.nome.get().and_then(|name| Name::parse(name).ok()?.shortened()),
            clash: None,
            phone: [&self.celular, &self.telefone].into_iter().find_map(|phone| Phone::parse_stored(phone.get()?)),
            confirmed: fold(self.status_confirmacao.get().unwrap_or_default()).starts_with("confirmad"),
        })
    }
}

impl Klingo<'_> {
    pub(super) async fn attendances(self, date: Date) -> Result<Vec<Attendance>, ToolError> {
        let reply = self
            .ask_if_on(DAY_LIST, self.request(Method::GET, &["telefonia", "lista", &date.to_string()], &[]))
            .await?;
        let read = |List::<WireAttendance>(entries)| {
            entries.into_iter().filter(WireAttendance::stands).map(|entry| entry.read(self.scope.zone)).collect()
        };
        DAY_LIST.body(&reply)?.and_then(read).ok_or_else(|| DAY_LIST.unreadable())
    }

    /// Vouchers do not show confirmation, so the day's list is asked.
    pub(super) async fn is_listed_as_confirmed(self, row: &Row) -> Result<bool, ToolError> {
        let attendances = self.attendances(self.scope.zone.date(row.start)).await?;
        Ok(attendances.iter().any(|attendance| attendance.appointment.id == row.appointment.id && attendance.confirmed))
    }

    /// Only for a voucher that was seen to be the patient's own. Here `C` confirms, and `N` would cancel.
    pub(super) async fn send_confirmation(self, id: &str) -> Result<(), ToolError> {
        let body =
            json!({"id_marcacao": as_number(id), "status": "C", "obs": "Confirmado pelo paciente via MCP Server"});
        let reply =
            self.ask_if_on(ATTENDANCE, self.request(Method::POST, &["telefonia", "confirmar"], &[]).json(body)).await?;
        let says_ok = reply.body.is_ok_and(|body| [&b"OK"[..], b"\"OK\""].contains(&body.trim_ascii()));
        if says_ok { Ok(()) } else { Err(ATTENDANCE.not_shown()) }
    }

    async fn ask_if_on(&self, step: Step, request: Request) -> Result<Reply, ToolError> {
        let reply = self.send(step, request).await?;
        if reply.status == StatusCode::NOT_FOUND {
            return Err(step.refused(
                Code::NotSupported,
                "a confirmação não está ativada nesta clínica. Encaminhe o paciente à recepção.",
            ));
        }
        successful(step, reply)
    }
}
