//! Feegow's switches and staff actions, as scripts name them.

use jiff::civil::DateTime;
use serde::Deserialize;
use serde_json::Value;

use super::{agenda::Feegow, people::Patient};
use crate::{
    staff::{done, made},
    switch::Switches,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "snake_case", rename_all_fields = "camelCase")]
pub(super) enum Action {
    Add { patient_id: u64, professional_id: u64, start: DateTime },
    Cancel { id: u64 },
    Remove { id: u64 },
    SetStatus { id: u64, status_id: u64 },
    MoveTo { id: u64, start: DateTime },
    Reassign { id: u64, patient_id: u64 },
    AddPatient(Patient),
}

pub(super) fn switches(clinic: &mut Feegow) -> Switches<'_> {
    vec![
        ("moveStyle", &mut clinic.move_style),
        ("oneBookingPerProfessional", &mut clinic.one_booking_per_professional),
        ("emptyIsConflict", &mut clinic.empty_is_conflict),
        ("refusesIn200", &mut clinic.refuses_in_200),
        ("ignoresSlotFilters", &mut clinic.ignores_slot_filters),
        ("ignoresRowFilters", &mut clinic.ignores_row_filters),
        ("ignoresPatientFilters", &mut clinic.ignores_patient_filters),
        ("offersTakenTimes", &mut clinic.offers_taken_times),
        ("showsDetails", &mut clinic.shows_details),
        ("idsAsText", &mut clinic.ids_as_text),
        ("pageCap", &mut clinic.page_cap),
    ]
}

pub(super) fn act(clinic: &mut Feegow, action: Action) -> Result<Value, String> {
    match action {
        Action::Add { patient_id, professional_id, start } => made(clinic.add(patient_id, professional_id, start)),
        Action::Cancel { id } => done(clinic.cancel(id)),
        Action::Remove { id } => done(clinic.remove(id).is_some()),
        Action::SetStatus { id, status_id } => done(clinic.set_status(id, status_id)),
        Action::MoveTo { id, start } => made(clinic.move_to(id, start)),
        Action::Reassign { id, patient_id } => done(clinic.reassign(id, patient_id)),
        Action::AddPatient(patient) => {
            clinic.add_patient(patient);
            done(true)
        }
    }
}
