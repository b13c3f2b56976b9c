use agenda_domain::{
    Appointment,
    values::{Zone, fold},
};
use serde::Deserialize;

use crate::{
    charts::{Chart, Row, RowState},
    http::wire::{Lenient, NumberOrText},
};

/// A voucher, or a hold, which has the same core.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct WireVoucher {
    id: NumberOrText,
    data: NumberOrText,
    hora: NumberOrText,
    status: NumberOrText,
    id_externo: NumberOrText,
    realizador: Option<Lenient<Named>>,
    profissional: Lenient<Named>,
    procedimento: Lenient<Procedure>,
    especialidade: Lenient<Specialty>,
    unidade: Lenient<Named>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Procedure {
    id: NumberOrText,
    descr: NumberOrText,
    especialidade: Lenient<Specialty>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Specialty {
    pub nome: NumberOrText,
    pub cbos: NumberOrText,
}

/// A doctor or a unit.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub id: NumberOrText,
    pub nome: NumberOrText,
}

impl WireVoucher {
    pub(super) fn read(self, chart: &Chart, zone: &Zone) -> Option<Row> {
        let (id, start) = (self.id.owned()?, zone.parse_date_and_time(self.data.get()?, self.hora.get()?)?);
        let Lenient(doctor) = self.realizador.unwrap_or(self.profissional);
        let appointment = Appointment {
            id: Some(id.clone()),
            status: "confirmed".to_owned(),
            start: Some(start),
            professional: doctor.nome.label(),
            professional_id: doctor.id.owned(),
            unit: self.unidade.0.nome.label(),
            specialty_id: self.procedimento.0.id.label(),
            procedure: self.procedimento.0.descr.label(),
            specialty: self.especialidade.0.cbos.label().or_else(|| self.procedimento.0.especialidade.0.cbos.label()),
            ..Appointment::default()
        };
        let state = match fold(self.status.get().unwrap_or_default()).as_str() {
            status if status.starts_with("cancelad") => RowState::Cancelled,
            "atendido" => RowState::Attended,
            _ => RowState::Booked,
        };
        Some(Row {
            id,
            chart: chart.id.clone(),
            start,
            end: None,
            state,
            is_confirmed: None,
            reference: self.id_externo.owned(),
            appointment,
        })
    }
}
