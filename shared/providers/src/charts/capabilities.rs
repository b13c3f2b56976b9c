use agenda_domain::values::{Phone, Problem, Zone};

use super::records::SlotAddress;

/// What a chart system can do under one clinic's settings. The tools and their arguments follow from it, so the router
/// reads it too, and it must lead to no wire code.
#[derive(Clone, Copy)]
pub(crate) struct Capabilities {
    /// `agendar` only holds a slot for a while, and nothing can be searched or looked up.
    pub only_holds: bool,
    /// Patients are searched by name. Otherwise the phone finds them.
    pub finds_by_name: bool,
    /// Whether it may be asked about this phone with no risk of opening another's chart.
    pub takes_phone: fn(&Phone) -> bool,
    pub registers: bool,
    /// Its agenda is made of rows, free or with a patient in them, and cannot be asked for by patient.
    pub slots_are_rows: bool,
    /// A specialty has kinds of visit, with prices and age limits, and each slot is for one. Otherwise a booking may
    /// name any procedure.
    pub has_visits: bool,
    pub has_exams: bool,
    /// Some professionals see patients of one sex only.
    pub has_sex_rules: bool,
    /// A search needs no specialty.
    pub searches_by_professional: bool,
    pub parse_slot_id: fn(&str, &Zone) -> Result<SlotAddress, Problem>,
}
