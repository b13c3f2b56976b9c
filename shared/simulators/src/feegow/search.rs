//! The search for appointments, which includes the cancelled ones.

use serde_json::{Value, json};

use super::{
    agenda::Feegow,
    catalogue::unit_of,
    fields::{DATE_FORMAT, Fields},
    refusal::{Answer, NO_SUCH_APPOINTMENT},
    row::Row,
};

impl Feegow {
    pub(super) fn search(&self, fields: &Fields) -> Answer {
        let rows = match fields.id("agendamento_id") {
            Some(id) => Vec::from_iter(self.appointment(id)),
            None => {
                let days = fields.days()?;
                self.appointments().filter(|row| days.contains(&row.start.date())).collect()
            }
        };
        let passes = |row: &&Row| {
            let own = [
                ("paciente_id", row.patient_id),
                ("profissional_id", row.professional_id),
                ("unidade_id", unit_of(row.room_id)),
            ];
            self.ignores_row_filters || own.iter().all(|(name, id)| fields.id(name).is_none_or(|asked| asked == *id))
        };
        let paging = |name| fields.count(name).filter(|_| fields.id("list_procedures") == Some(1));
        let page = rows
            .into_iter()
            .filter(passes)
            .skip(paging("start").unwrap_or(0))
            .take(paging("offset").unwrap_or(usize::MAX));
        self.found(page.map(|row| self.record(row)).collect(), NO_SUCH_APPOINTMENT)
    }

    fn record(&self, row: &Row) -> Value {
        let mut record = json!({
            "agendamento_id": row.id, "data": row.start.strftime(DATE_FORMAT).to_string(), "horario": row.start.time(),
            "paciente_id": row.patient_id, "profissional_id": row.professional_id, "procedimento_id": row.procedure_id,
            "status_id": row.status_id, "local_id": row.room_id, "unidade_id": unit_of(row.room_id), "duracao": 0,
        });
        if self.shows_details {
            record["especialidade_id"] = row.specialty_id.into();
            record["duracao"] = row.minutes.into();
            record["notas"] = row.notes.as_str().into();
        }
        record
    }
}
