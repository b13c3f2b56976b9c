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
    /// Given a CPF, it may ignore the phone and open anybody's chart.
    pub cpf_overrules_phone: bool,
    pub registers: bool,
    /// It may never find again a patient whom we registered, so the ledger keeps their ids.
    pub pre_registers: bool,
    /// Its agenda is made of rows, free or with a patient in them, and cannot be asked for by patient.
    pub slots_are_rows: bool,
    /// A patient's appointments are listed for the coming year, and further ahead only on the days asked for.
    pub lists_the_coming_year: bool,
    /// A move changes only the time, and may keep the id. Otherwise it is a new booking that cancels the old.
    pub moves_in_place: bool,
    pub takes_notes: bool,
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

impl Capabilities {
    /// Those of a system that finds a patient by any phone, and searches and books a specialty's slots.
    pub(crate) const fn least(parse_slot_id: fn(&str, &Zone) -> Result<SlotAddress, Problem>) -> Self {
        Self {
            only_holds: false,
            finds_by_name: false,
            takes_phone: |_| true,
            cpf_overrules_phone: false,
            registers: false,
            pre_registers: false,
            slots_are_rows: false,
            lists_the_coming_year: false,
            moves_in_place: false,
            takes_notes: false,
            has_visits: false,
            has_exams: false,
            has_sex_rules: false,
            searches_by_professional: false,
            parse_slot_id,
        }
    }
}
