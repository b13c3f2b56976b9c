//! Booking. Neither the professional's hours nor an overlap is checked, only an equal start.

use jiff::civil::{Date, DateTime};
use serde_json::json;

use super::{
    agenda::Feegow,
    catalogue::{INSURER, Professional},
    fields::Fields,
    refusal::{Answer, Refusal, SLOT_TAKEN},
    row::Row,
};

impl Feegow {
    pub(super) fn book(&mut self, fields: &Fields, now: DateTime) -> Answer {
        let procedure =
            self.procedure(fields.required_id("procedimento_id")?).ok_or(Refusal::Invalid("procedimento_id"))?;
        let insurer_id = match fields.required_id("plano")? {
            0 => None,
            1 => Some(fields.required_id("convenio_id")?),
            _ => return Err(Refusal::Invalid("plano")),
        };
        let row = Row {
            patient_id: fields.required_id("paciente_id")?,
            professional_id: fields.required_id("profissional_id")?,
            procedure_id: procedure.id,
            specialty_id: fields.required_id("especialidade_id")?,
            room_id: fields.required_id("local_id")?,
            start: fields.start(now)?,
            minutes: procedure.minutes,
            price: fields.required_id("valor")?,
            insurer_id,
            plan_id: insurer_id.and(fields.id("convenio_plano_id")),
            channel_id: fields.id("canal_id"),
            notes: fields.text("notas").unwrap_or_default().into(),
            ..Row::default()
        };
        self.admit(&row, now)?;
        Ok(json!({"agendamento_id": self.store(row)}))
    }

    fn admit(&self, row: &Row, now: DateTime) -> Result<(), Refusal> {
        let patient = self.patients.get(&row.patient_id).ok_or(Refusal::Conflict("Paciente não encontrado"))?;
        let professional = self.professional(row.professional_id).ok_or(Refusal::Invalid("profissional_id"))?;
        let is_patients = |other: &Row| {
            (other.patient_id, other.professional_id) == (row.patient_id, row.professional_id) && other.start > now
        };
        if self.one_booking_per_professional && self.standing().any(is_patients) {
            return Err(Refusal::Conflict("Esse paciente já possui um agendamento nessa agenda."));
        }
        self.check_start(row)?;
        if row.insurer_id.is_some_and(|id| id != INSURER || !professional.takes_insurance) {
            return Err(Refusal::Conflict("Esse profissional não atende o convênio informado"));
        }
        if patient.birth_date.is_some_and(|born| !sees(professional, born, row.start.date())) {
            return Err(Refusal::Conflict("Idade do paciente fora da faixa que o profissional atende"));
        }
        Ok(())
    }

    pub(super) fn check_start(&self, row: &Row) -> Result<(), Refusal> {
        let clashes = |other: &Row| {
            other.id != row.id && (other.professional_id, other.start) == (row.professional_id, row.start)
        };
        if self.standing().any(clashes) { Err(SLOT_TAKEN) } else { Ok(()) }
    }
}

fn sees(professional: &Professional, born: Date, day: Date) -> bool {
    let age = day.year() - born.year() - i16::from((day.month(), day.day()) < (born.month(), born.day()));
    let (youngest, oldest) = professional.ages;
    youngest.is_none_or(|youngest| age >= youngest.into()) && oldest.is_none_or(|oldest| age <= oldest.into())
}
