use agenda_domain::{
    Appointment,
    values::{Zone, fold, parse_date, parse_time_of_day},
};
use jiff::Timestamp;
use serde::Deserialize;

use crate::wire::{Text, label, text};

/// A voucher, or a hold, which has the same core.
#[derive(Deserialize)]
pub(super) struct WireVoucher {
    id: Text,
    data: String,
    hora: String,
    status: Option<Text>,
    id_externo: Option<Text>,
    realizador: Option<Detail>,
    profissional: Option<Detail>,
    procedimento: Option<Detail>,
    unidade: Option<Detail>,
}

/// A part that only adorns its parent, which stays readable whatever shape this has.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Detail {
    Known { id: Option<Text>, nome: Option<Text> },
    Other(serde::de::IgnoredAny),
}

impl Detail {
    pub(super) fn id_and_name(detail: Option<&Self>) -> (Option<String>, Option<String>) {
        match detail {
            Some(Self::Known { id, nome }) => (text(id), label(nome)),
            _ => (None, None),
        }
    }
}

pub(crate) struct Voucher {
    pub(super) id: String,
    pub(super) start: Timestamp,
    pub(super) professional_id: Option<String>,
    /// The ledger's reference, where Klingo shows it.
    pub(super) reference: Option<String>,
    pub(super) appointment: Appointment,
    status: String,
}

/// Klingo's dates and times are the clinic's.
pub(super) fn instant(date: &str, time: &str, zone: &Zone) -> Option<Timestamp> {
    Some(zone.instant(parse_date(date).ok()?, parse_time_of_day(time)?))
}

impl WireVoucher {
    pub(super) fn read(self, status: &str, zone: &Zone) -> Option<Voucher> {
        let (id, start) = (self.id.get()?.to_owned(), instant(&self.data, &self.hora, zone)?);
        let (professional_id, professional) = Detail::id_and_name(self.realizador.or(self.profissional).as_ref());
        let appointment = Appointment {
            id: Some(id.clone()),
            status: status.to_owned(),
            start: Some(start),
            professional,
            unit: Detail::id_and_name(self.unidade.as_ref()).1,
            specialty_id: Detail::id_and_name(self.procedimento.as_ref()).0,
            ..Appointment::default()
        };
        let status = fold(&text(&self.status).unwrap_or_default());
        Some(Voucher { id, start, professional_id, reference: text(&self.id_externo), appointment, status })
    }
}

impl Voucher {
    pub(super) fn is_cancelled(&self) -> bool {
        self.status.starts_with("cancelad")
    }

    pub(super) fn was_attended(&self) -> bool {
        self.status == "atendido"
    }
}
