//! Feegow's charts and agenda, and what staff can do to them.

use std::collections::BTreeMap;

use jiff::civil::DateTime;
use serde::Deserialize;

use super::{
    catalogue::{self, Procedure, Professional},
    people::{PATIENTS, Patient},
    row::{BOOKED, CANCELLED, MOVED, Row},
};

/// What a move leaves behind. Integrators disagree.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum MoveStyle {
    /// The row has the new time, and status 1.
    KeepsId,
    /// The row has the new time, and status 15.
    KeepsIdAsMoved,
    /// The row keeps its time with status 15, and a new one stands.
    NewRow,
}

impl MoveStyle {
    pub const ALL: [Self; 3] = [Self::KeepsId, Self::KeepsIdAsMoved, Self::NewRow];
}

#[derive(Clone, Debug)]
pub struct Feegow {
    pub move_style: MoveStyle,
    /// Whether a patient who has a booking ahead with a professional is refused another.
    pub one_booking_per_professional: bool,
    /// Whether a search that finds no appointment or patient answers 409 instead of `[]`.
    pub empty_is_conflict: bool,
    /// Whether what would be a 409 comes with status 200.
    pub refuses_in_200: bool,
    /// Whether the search for free times gives every professional, whatever was asked for.
    pub ignores_slot_filters: bool,
    /// Whether the search for appointments ignores the patient, the professional and the unit.
    pub ignores_row_filters: bool,
    /// Whether the list of patients ignores the phone and the CPF.
    pub ignores_patient_filters: bool,
    /// Whether the search for free times also gives those that are taken.
    pub offers_taken_times: bool,
    /// Whether an appointment shows its specialty, its notes and a length other than 0.
    pub shows_details: bool,
    /// Whether every id in a reply is a string.
    pub ids_as_text: bool,
    /// The most patients in a page.
    pub page_cap: usize,
    pub professionals: Vec<Professional>,
    pub procedures: Vec<Procedure>,
    pub(super) patients: BTreeMap<u64, Patient>,
    pub(super) rows: BTreeMap<u64, Row>,
    last_id: u64,
}

impl Default for Feegow {
    fn default() -> Self {
        Self {
            move_style: MoveStyle::KeepsIdAsMoved,
            one_booking_per_professional: true,
            empty_is_conflict: true,
            refuses_in_200: false,
            ignores_slot_filters: false,
            ignores_row_filters: false,
            ignores_patient_filters: false,
            offers_taken_times: false,
            shows_details: true,
            ids_as_text: false,
            page_cap: 500,
            professionals: catalogue::professionals(),
            procedures: catalogue::procedures(),
            patients: PATIENTS.into_iter().map(|patient| (patient.id, patient)).collect(),
            rows: BTreeMap::new(),
            last_id: 55_000,
        }
    }
}

/// An action gives false or `None` when there is no such row, patient or professional.
impl Feegow {
    pub fn patients(&self) -> impl Iterator<Item = &Patient> {
        self.patients.values()
    }

    /// Replaces a chart that has the same id.
    pub fn add_patient(&mut self, patient: Patient) {
        self.patients.insert(patient.id, patient);
    }

    /// Every row, oldest first.
    pub fn appointments(&self) -> impl DoubleEndedIterator<Item = &Row> {
        self.rows.values()
    }

    pub fn standing(&self) -> impl Iterator<Item = &Row> {
        self.appointments().filter(|row| row.stands())
    }

    pub fn appointment(&self, id: u64) -> Option<&Row> {
        self.rows.get(&id)
    }

    /// Books the first procedure of the professional's specialty, at any time. Returns the row's id.
    pub fn add(&mut self, patient_id: u64, professional_id: u64, start: DateTime) -> Option<u64> {
        let professional = self.professional(professional_id).filter(|_| self.patients.contains_key(&patient_id))?;
        let procedure = self.procedures.iter().find(|procedure| procedure.specialty_id == professional.specialty_id)?;
        Some(self.store(Row {
            patient_id,
            professional_id,
            procedure_id: procedure.id,
            specialty_id: professional.specialty_id,
            room_id: professional.room_id,
            start,
            minutes: procedure.minutes,
            price: procedure.price,
            ..Row::default()
        }))
    }

    pub fn edit(&mut self, id: u64, change: impl FnOnce(&mut Row)) -> bool {
        self.rows.get_mut(&id).map(change).is_some()
    }

    pub fn cancel(&mut self, id: u64) -> bool {
        self.set_status(id, CANCELLED)
    }

    pub fn set_status(&mut self, id: u64, status_id: u64) -> bool {
        self.edit(id, |row| (row.status_id, row.replaced_by) = (status_id, None))
    }

    pub fn reassign(&mut self, id: u64, patient_id: u64) -> bool {
        self.patients.contains_key(&patient_id) && self.edit(id, |row| row.patient_id = patient_id)
    }

    /// Moves it by [`Self::move_style`], even if it was cancelled. Returns the id of the row that stands.
    pub fn move_to(&mut self, id: u64, start: DateTime) -> Option<u64> {
        let moved = Row { start, replaced_by: None, ..self.rows.get(&id)?.clone() };
        let status_id = match self.move_style {
            MoveStyle::KeepsId => BOOKED,
            MoveStyle::KeepsIdAsMoved => MOVED,
            MoveStyle::NewRow => {
                let new = self.store(moved);
                self.edit(id, |row| (row.status_id, row.replaced_by) = (MOVED, Some(new)));
                return Some(new);
            }
        };
        self.rows.insert(id, Row { status_id, ..moved });
        Some(id)
    }

    pub fn remove(&mut self, id: u64) -> Option<Row> {
        self.rows.remove(&id)
    }

    pub(super) fn professional(&self, id: u64) -> Option<&Professional> {
        self.professionals.iter().find(|professional| professional.id == id)
    }

    pub(super) fn procedure(&self, id: u64) -> Option<&Procedure> {
        self.procedures.iter().find(|procedure| procedure.id == id)
    }

    pub(super) fn store(&mut self, row: Row) -> u64 {
        self.last_id += 1;
        self.rows.insert(self.last_id, Row { id: self.last_id, status_id: BOOKED, ..row });
        self.last_id
    }
}
