//! `consultar_horarios`. Slots are never cached.

use std::{collections::BTreeSet, ops::RangeInclusive};

use agenda_domain::{
    Answer, Code, Slot, SlotSearch, ToolError,
    catalog::{CatalogItem, ProfessionalName},
    values::Zone,
};
use jiff::civil::Date;

use super::{
    CatalogKind, ChartSystem, catalog,
    catalog::code_for,
    requests::{Plan, SearchRequest},
};

/// A search that is soon full does not read the rest.
const WINDOW_DAYS: i32 = 15;

/// A search in the system's own codes.
#[derive(Default)]
pub(crate) struct SlotFilter {
    pub specialty: Option<String>,
    pub exam: Option<String>,
    pub visit: Option<String>,
    pub professional_id: Option<String>,
    /// The slots will be sifted by their professional's name.
    pub needs_names: bool,
    pub plan: Option<u64>,
    pub born: Option<Date>,
    pub sex: Option<&'static str>,
}

/// Takes the slots that a system lists, and drops those that it was not asked for.
pub(crate) struct FoundSlots<'a> {
    search: SlotSearch<'a>,
    days: RangeInclusive<Date>,
    visit: Option<&'a str>,
    zone: &'a Zone,
}

impl FoundSlots<'_> {
    pub(crate) fn add(&mut self, slot: Slot) {
        let is_that_visit = self.visit.is_none() || slot.specialty_id.as_deref() == self.visit;
        if is_that_visit && self.days.contains(&self.zone.date(slot.start)) {
            self.search.sift(slot);
        }
    }

    /// Whether later days need not be read.
    pub(crate) fn is_full(&self) -> bool {
        self.search.is_full()
    }
}

pub(crate) fn slots_unreadable(system: &dyn ChartSystem) -> ToolError {
    let what = "não é possível ler os horários desta clínica, o que não quer dizer que faltem. Encaminhe o paciente à recepção.";
    system.refused("busca de horários", (Code::SlotMappingUnavailable, what))
}

pub(crate) async fn search(system: &dyn ChartSystem, request: SearchRequest) -> Result<Answer, ToolError> {
    let (scope, filter) = (system.scope(), filter_for(system, &request).await?);
    let (query, zone) = (scope.within_rules(request.query), scope.zone);
    let search = SlotSearch::new(&query, request.professional.as_ref().filter(|_| filter.needs_names), zone);
    let mut found = FoundSlots { search, days: Date::MIN..=Date::MAX, visit: filter.visit.as_deref(), zone };
    for (first, last) in query.windows(WINDOW_DAYS) {
        found.days = first..=last;
        system.slots(&filter, first..=last, &mut found).await?;
        if found.is_full() {
            break;
        }
    }
    // Copied into `remarcar`, a slot with no plan would keep the insurer's.
    let plan_id = request.plan.map(|_| filter.plan.map_or(Plan::SELF_PAY.to_owned(), |id| id.to_string()));
    let mut answer = found.search.answer(plan_id)?;
    if let Answer::Slots { slots, .. } = &mut answer {
        name_procedures(system, &filter, slots).await;
    }
    Ok(answer)
}

/// The slots are true without these names, so a catalogue that cannot be read does not hold them back.
async fn name_procedures(system: &dyn ChartSystem, filter: &SlotFilter, slots: &mut [Slot]) {
    if slots.iter().all(|slot| slot.procedure.is_some() || slot.specialty_id.is_none()) {
        return;
    }
    let kind = filter.specialty.as_deref().map_or(CatalogKind::Exams, CatalogKind::Visits);
    let procedures = catalog(system, kind).await.unwrap_or_default();
    for slot in slots {
        let procedure = procedures.iter().find(|item| item.code() == slot.specialty_id.as_deref());
        slot.procedure = procedure.map(|item| item.name.clone());
    }
}

async fn filter_for(system: &dyn ChartSystem, request: &SearchRequest) -> Result<SlotFilter, ToolError> {
    let plan = request.plan.and_then(|plan| plan.id().or(system.self_pay_plan()));
    let mut filter = SlotFilter { plan, born: request.born, sex: request.sex, ..SlotFilter::default() };
    match (&request.specialty, &request.exam, &request.professional) {
        (Some(specialty), ..) => filter.specialty = Some(code_for(system, CatalogKind::Specialties, specialty).await?),
        (_, Some(exam), _) => filter.exam = Some(code_for(system, CatalogKind::Exams, exam).await?),
        (.., Some(named)) if system.capabilities().searches_by_professional => {
            filter.professional_id = professional_id(system, named).await?;
        }
        (.., Some(named)) => filter.specialty = Some(specialty_of(system, named).await?),
        _ => {}
    }
    if let Some((specialty, visit)) = filter.specialty.as_ref().zip(request.visit.as_ref()) {
        filter.visit = Some(code_for(system, CatalogKind::Visits(specialty), visit).await?);
    }
    filter.needs_names = request.professional.is_some() && filter.professional_id.is_none();
    Ok(filter)
}

/// `None` when the name fits several, as it does for a doctor with two specialties.
async fn professional_id(system: &dyn ChartSystem, named: &ProfessionalName) -> Result<Option<String>, ToolError> {
    let catalog = catalog(system, CatalogKind::Professionals).await?;
    if catalog.iter().filter(|item| named.matches(&item.name)).count() > 1 {
        return Ok(None);
    }
    Ok(named.pick(&catalog)?.professional_id.clone())
}

/// The code of the one specialty that the catalogue tells of this professional.
async fn specialty_of(system: &dyn ChartSystem, named: &ProfessionalName) -> Result<String, ToolError> {
    let catalog = catalog(system, CatalogKind::ProfessionalsSpecialties).await?;
    let theirs = catalog.iter().filter(|item| named.matches(&item.name));
    let mut specialties = BTreeSet::from_iter(theirs.filter_map(CatalogItem::code));
    match specialties.pop_first() {
        Some(only) if specialties.is_empty() => code_for(system, CatalogKind::Specialties, only).await,
        _ => Err(ToolError::unchanged(
            Code::ValidationError,
            "A clínica não informa a especialidade desse profissional. Chame de novo com specialty, além de professional.",
        )),
    }
}
