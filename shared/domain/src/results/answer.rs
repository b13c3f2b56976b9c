use jiff::civil::Date;

use super::own_appointments::OwnAppointments;
use crate::{Appointment, Slot, catalog::CatalogItem, ledger::Action, reminders::DayList, values::Zone};

pub enum Answer {
    Written(Box<Written>),
    /// `horizon` is the clinic's last day, when the search asked for more.
    Slots {
        slots: Vec<Slot>,
        has_more: bool,
        horizon: Option<Date>,
    },
    /// A search whose days are all closed, with the words for that.
    NoOpenDay(String),
    Catalog {
        items: Vec<CatalogItem>,
        has_more: bool,
        /// For an empty list: what there is.
        message: Option<String>,
    },
    Appointments(OwnAppointments),
    DayList(DayList),
    HandedOver {
        duplicate: bool,
        reference: String,
        message: String,
    },
    Registered {
        duplicate: bool,
    },
}

/// A write that stands.
#[derive(Clone, Debug)]
pub struct Written {
    pub action: Action,
    pub appointment: Appointment,
    pub duplicate: bool,
    /// The ledger's reference, when the provider took the write with a reply that we cannot read.
    pub mapping_pending: Option<String>,
    /// `None` when the call gave no notes.
    pub notes_saved: Option<bool>,
    /// What else the agent should know.
    pub remarks: Vec<String>,
}

impl From<Written> for Answer {
    fn from(written: Written) -> Self {
        Self::Written(Box::new(written))
    }
}

impl Written {
    pub(super) fn message(&self, zone: &Zone) -> String {
        let when = self.appointment.start.map(|start| format!(": {}", zone.spoken(start))).unwrap_or_default();
        if self.mapping_pending.is_some() {
            let message = format!(
                "A clínica recebeu o pedido e ainda não confirmou o horário{when}. Diga isso ao paciente, sem dar o \
                 horário como garantido, e não faça o pedido de novo."
            );
            return [&[message], &self.remarks[..]].concat().join(" ");
        }
        let mut message = format!("{}{when}.", what_happened(self.action, self.duplicate));
        if self.action == Action::Hold {
            message += " Ainda não é um agendamento: a reserva expira em dez minutos. Encaminhe o paciente à recepção, que o conclui.";
        }
        [&[message], &self.remarks[..]].concat().join(" ")
    }
}

pub(super) fn what_happened(action: Action, duplicate: bool) -> &'static str {
    match (action, duplicate) {
        (Action::Book, false) => "Agendamento feito",
        (Action::Book, true) => "Este agendamento já existia, e nenhum outro foi criado",
        (Action::Hold, false) => "Horário reservado",
        (Action::Hold, true) => "Este horário já estava reservado para o paciente",
        (Action::Cancel, false) => "Agendamento cancelado",
        (Action::Cancel, true) => "Este agendamento já estava cancelado",
        (Action::Move, false) => "Agendamento remarcado",
        (Action::Move, true) => "O agendamento já estava no horário pedido",
        (Action::Confirm, false) => "Presença confirmada",
        (Action::Confirm, true) => "A presença já estava confirmada",
        (Action::Register, false) => "Cadastro feito",
        (Action::Register, true) => "Este paciente já tinha cadastro, e nenhum outro foi criado",
    }
}
