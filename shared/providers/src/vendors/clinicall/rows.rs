//! The rows of ClinicAll's agenda. Of a row's patient, only the id is read.

use agenda_domain::{Appointment, values::Zone};
use serde::Deserialize;

use super::slot_id::RowAddress;
use crate::{
    charts::{Occupant, SlotRow},
    http::wire::{Lenient, NumberOrText},
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WireRow {
    id: NumberOrText,
    date: NumberOrText,
    hour: NumberOrText,
    schedule_status: NumberOrText,
    patient_status: NumberOrText,
    /// Its `person.id` may be another patient's `id`, and is never read.
    patient: Option<Lenient<Named>>,
    performer: Lenient<Performer>,
    company: Lenient<Named>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    id: NumberOrText,
    name: NumberOrText,
    alias: NumberOrText,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Performer {
    id: NumberOrText,
    name: NumberOrText,
    professional: Lenient<Professional>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Professional {
    person: Lenient<Named>,
}

impl WireRow {
    /// `None` for a shape that we do not know.
    pub(super) fn read(self, zone: &Zone) -> Option<SlotRow> {
        let occupant = match &self.patient {
            None if self.schedule_status.get()? == "A" => Occupant::Free,
            Some(Lenient(patient)) if self.patient_status.get() != Some("B") => {
                patient.id.owned().map_or(Occupant::Unavailable, Occupant::Patient)
            }
            _ => Occupant::Unavailable,
        };
        let (Lenient(performer), Lenient(company), date) = (self.performer, self.company, self.date.get()?);
        let address = RowAddress {
            id: self.id.get()?.parse().ok()?,
            start: zone.parse_date_and_time(date.get(..10).unwrap_or(date), self.hour.get()?)?,
            performer: performer.id.get().and_then(|id| id.parse().ok()),
        };
        let appointment = Appointment {
            id: Some(address.id.to_string()),
            status: "confirmed".to_owned(),
            start: Some(address.start),
            professional: performer.professional.0.person.0.name.label().or_else(|| performer.name.label()),
            professional_id: address.performer.map(|id| id.to_string()),
            unit: company.name.label().or_else(|| company.alias.label()),
            slot_id: Some(address.to_string()),
            ..Appointment::default()
        };
        Some(SlotRow { occupant, appointment })
    }
}
