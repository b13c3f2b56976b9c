//! What `consultar_agendamentos` lists.

use jiff::{SignedDuration, Timestamp};

use crate::{Appointment, ledger::Claim};

const CANCELLED_WITHIN: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Default)]
pub struct OwnAppointments {
    pub upcoming: Vec<Appointment>,
    pub underway: Vec<Appointment>,
    pub cancelled: Vec<Appointment>,
    pub unsettled: Vec<Unsettled>,
    /// What else the agent should know.
    pub remark: Option<&'static str>,
}

/// A booking that may or may not have been made.
pub struct Unsettled {
    pub start: Option<Timestamp>,
    pub reference: String,
}

impl OwnAppointments {
    /// For how long after its start a patient may still be on the way.
    pub const UNDERWAY_FOR: SignedDuration = SignedDuration::from_hours(2);

    /// Puts an appointment in its list, in order, or in none.
    pub fn add(&mut self, appointment: Appointment, now: Timestamp) {
        let list = match appointment.start {
            Some(start) if appointment.status.eq_ignore_ascii_case("cancelled") => {
                Some(&mut self.cancelled).filter(|_| (now..=now + CANCELLED_WITHIN).contains(&start))
            }
            Some(start) if start < now => Some(&mut self.underway).filter(|_| start >= now - Self::UNDERWAY_FOR),
            _ => Some(&mut self.upcoming),
        };
        if let Some(list) = list {
            list.insert(list.partition_point(|other| other.start <= appointment.start), appointment);
        }
    }

    /// For a booking with no result that was not found, and may stand all the same.
    pub fn add_unsettled(&mut self, claim: &Claim, now: Timestamp) {
        let is_new = self.unsettled.iter().all(|other| other.reference != claim.reference);
        if is_new && claim.start().is_none_or(|start| start > now) {
            self.unsettled.push(Unsettled { start: claim.start(), reference: claim.reference.clone() });
            self.unsettled.sort_by_key(|unsettled| unsettled.start);
        }
    }

    pub(super) fn message(&self) -> String {
        let sentences = [
            (
                !self.upcoming.is_empty(),
                "Próximos agendamentos em appointments. Para alterar um, use o id como appointmentId.",
            ),
            (
                self.upcoming.iter().any(|appointment| appointment.clash),
                "Com clash true, não haverá atendimento nesse dia: avise o paciente e ofereça outro horário.",
            ),
            (
                !self.underway.is_empty(),
                "Os de underway já começaram e não podem ser alterados por aqui: em caso de atraso, encaminhe o paciente à \
                 recepção.",
            ),
            (
                !self.cancelled.is_empty(),
                "Os de cancelled foram cancelados: se o paciente fala de um deles, diga isso, e não confirme outro no lugar.",
            ),
            (
                !self.unsettled.is_empty(),
                "Os pedidos de unsettled ainda não foram confirmados pela clínica: não os dê como feitos nem agende outro \
                 horário no lugar. Consulte de novo em alguns minutos, ou encaminhe o paciente à recepção.",
            ),
        ];
        let mut sentences = Vec::from_iter(sentences.into_iter().filter(|(holds, _)| *holds).map(|(_, text)| text));
        if sentences.is_empty() {
            sentences.push(
                "Nenhum agendamento futuro foi encontrado. Se o paciente diz que tem um, encaminhe-o à recepção.",
            );
        }
        sentences.extend(self.remark);
        sentences.join(" ")
    }
}
