//! What a chart system tells of its patients and its agenda.

use agenda_domain::{
    Appointment,
    values::{Name, Problem},
};
use jiff::{Timestamp, civil::Date};
use secrecy::SecretString;

/// A patient's record. It lives for one tool call, and is never stored or logged.
pub(crate) struct Chart {
    /// Also who the patient is to the ledger, so its form belongs to the stored format.
    pub id: String,
    pub name: Option<Name>,
    pub born: Option<Date>,
    /// In eleven digits.
    pub cpf: Option<String>,
    /// Whether the phone found it, with no CPF to overrule that.
    pub found_by_phone: bool,
    /// Whether the system itself found it by the birth date or the CPF that it was given, which it may not show.
    pub was_matched: bool,
    /// Where the system acts for a patient only in their own session.
    pub session: Option<SecretString>,
}

impl Chart {
    /// One that the phone found, and that shows nothing but its id.
    pub(crate) fn of(id: String) -> Self {
        Self { id, name: None, born: None, cpf: None, found_by_phone: true, was_matched: false, session: None }
    }
}

/// One of a patient's appointments.
#[derive(Clone)]
pub(crate) struct Row {
    pub id: String,
    /// The id of the chart under which it stands.
    pub chart: String,
    pub start: Timestamp,
    /// Where the system tells how long it lasts.
    pub end: Option<Timestamp>,
    pub state: RowState,
    /// Whether the patient has said that they will come, where the row shows that.
    pub is_confirmed: Option<bool>,
    /// The ledger's reference, where the system shows it.
    pub reference: Option<String>,
    pub appointment: Appointment,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RowState {
    Booked,
    Attended,
    Cancelled,
    /// The old half of a move that made a new row.
    Replaced,
}

impl Row {
    pub(super) fn stands(&self) -> bool {
        matches!(self.state, RowState::Booked | RowState::Attended)
    }

    /// With no length on either side, only an equal start is known to overlap.
    pub(super) fn overlaps(&self, slot: &SlotAddress) -> bool {
        let begins_during = |start: Timestamp, other: Timestamp, end: Option<Timestamp>| {
            start == other || other < start && Some(start) < end
        };
        slot.start.is_some_and(|start| {
            begins_during(start, self.start, self.end) || begins_during(self.start, start, slot.end)
        })
    }

    pub(crate) fn cancelled(&self) -> Appointment {
        Appointment { status: "cancelled".to_owned(), ..self.appointment.clone() }
    }

    /// What has begun, or was attended, is the clinic's history.
    pub(super) fn is_upcoming(&self, now: Timestamp) -> bool {
        self.start > now && self.state == RowState::Booked
    }
}

/// What a `slotId` tells.
#[derive(Clone, Default)]
pub(crate) struct SlotAddress {
    pub id: String,
    pub start: Option<Timestamp>,
    /// Where a slot takes only a stretch of its `place`.
    pub end: Option<Timestamp>,
    pub professional_id: Option<String>,
    /// The part of the agenda that it takes, where the system may not refuse two bookings of that at once.
    pub place: Option<String>,
}

/// A row of an agenda whose slots are rows.
#[derive(Clone)]
pub(crate) struct SlotRow {
    pub occupant: Occupant,
    /// As it is, or would be, once a patient is in it.
    pub appointment: Appointment,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Occupant {
    Free,
    /// The id of their chart.
    Patient(String),
    /// Blocked, cancelled, or given to somebody with no id.
    Unavailable,
}

impl SlotAddress {
    pub(crate) const NOT_OURS: Problem = "deve ser o de um horário de consultar_horarios, copiado sem alterar";
}
