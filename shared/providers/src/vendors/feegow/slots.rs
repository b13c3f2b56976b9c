//! Feegow's free times. It may ignore any filter, so the catalogues say whose times count.

use std::{collections::BTreeMap, ops::RangeInclusive};

use agenda_domain::{
    Code, Slot, ToolError,
    values::{parse_date, parse_integer, parse_time_of_day},
};
use futures_util::future::{join, try_join};
use jiff::civil::{Date, DateTime};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::{
    api::{Feegow, SEARCH, agenda_date, content},
    catalog::{Procedure, insurer_and_plan, no_such_visit},
    slot_id::SlotId,
};
use crate::{
    charts::{CatalogKind, FoundSlots, SlotChoice, SlotFilter, catalog, slots_unreadable},
    http::wire::{List, NumberOrText},
};

/// Far more than a slot for every five minutes of 15 days.
const MAX_PROFESSIONAL_BYTES: usize = 256 << 10;

#[derive(Deserialize)]
struct WireSchedules {
    profissional_id: Box<RawValue>,
}

#[derive(Deserialize)]
struct WireSchedule {
    local_id: Box<RawValue>,
    age_restriction: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AgeLimits {
    age_from: NumberOrText,
    age_to: NumberOrText,
}

pub(super) struct Search<'a> {
    pub specialty: u64,
    pub visit: &'a Procedure,
    pub plan: Option<u64>,
    pub professional: Option<u64>,
}

pub(super) struct FreeTime<'a> {
    professional: u64,
    room: u64,
    start: DateTime,
    ages: &'a AgeLimits,
}

impl FreeTime<'_> {
    fn admits(&self, born: Option<Date>) -> bool {
        let age = born.and_then(|born| self.start.date().since((jiff::Unit::Year, born)).ok());
        let oldest = self.ages.age_to.number().filter(|age| *age != 0).unwrap_or(u64::MAX);
        let ages = self.ages.age_from.number().unwrap_or(0)..=oldest;
        age.is_none_or(|age| ages.contains(&age.get_years().unsigned_abs().into()))
    }
}

/// An object by ids. One whose only id is 0, or that is empty, comes as an array.
fn by_id<T: DeserializeOwned>(json: &RawValue) -> Option<Vec<(u64, T)>> {
    if let Ok(List(items)) = serde_json::from_str(json.get()) {
        return Some((0..).zip(items).collect());
    }
    let items: BTreeMap<String, T> = serde_json::from_str(json.get()).ok()?;
    items.into_iter().map(|(id, item)| Some((parse_integer(&id).ok()?, item))).collect()
}

fn is_empty(json: &RawValue) -> bool {
    serde_json::from_str::<[(); 0]>(json.get()).is_ok()
}

/// `None` for a shape that we do not know.
fn for_each_time(schedules: &RawValue, mut visit: impl FnMut(FreeTime)) -> Option<()> {
    if is_empty(schedules) {
        return Some(());
    }
    let WireSchedules { profissional_id } = serde_json::from_str(schedules.get()).ok()?;
    for (professional, schedule) in by_id::<WireSchedule>(&profissional_id)? {
        let ages = &schedule
            .age_restriction
            .map_or(Some(AgeLimits::default()), |ages| serde_json::from_str(ages.get()).ok())?;
        let rooms = Some(&schedule.local_id).filter(|rooms| rooms.get().len() <= MAX_PROFESSIONAL_BYTES)?;
        for (room, days) in by_id::<Box<RawValue>>(rooms)?.into_iter().filter(|(_, days)| !is_empty(days)) {
            for (date, times) in serde_json::from_str::<BTreeMap<String, Vec<String>>>(days.get()).ok()? {
                for time in times {
                    let start = parse_date(&date).ok()?.to_datetime(parse_time_of_day(&time)?);
                    visit(FreeTime { professional, room, start, ages });
                }
            }
        }
    }
    Some(())
}

impl Feegow<'_> {
    pub(super) async fn find_slots(
        &self,
        filter: &SlotFilter,
        days: RangeInclusive<Date>,
        found: &mut FoundSlots<'_>,
    ) -> Result<(), ToolError> {
        let specialties = self.specialties().await?;
        let specialty = specialties.iter().find(|it| Some(it.id.to_string()) == filter.specialty);
        let specialty = specialty.ok_or_else(|| slots_unreadable(self))?;
        let asked = filter.visit.as_deref().and_then(|id| id.parse().ok());
        let visit = self.visit(asked.or(self.usual_visit(specialty))).await?.ok_or_else(|| {
            let what = "a clínica não diz qual é a consulta dessa especialidade. Veja os tipos com consultar_catalogo, \
                        kind consultas, e chame de novo com visit.";
            SEARCH.refused(Code::ValidationError, what)
        })?;
        let search = Search { specialty: specialty.id, visit: &visit, plan: filter.plan, professional: None };
        self.for_each_slot(search, days, |slot, time| {
            if time.admits(filter.born) {
                found.add(slot);
            }
        })
        .await
    }

    /// Feegow books any time that has no row of the same start, and has been seen to list taken times as free.
    pub(super) async fn still_offers(&self, slot: &SlotChoice, born: Option<Date>) -> Result<bool, ToolError> {
        let (id, procedure) = (slot_id(slot)?, slot.procedure.as_deref().and_then(|id| id.parse().ok()));
        let (visit, day) = (self.visit(procedure).await?.ok_or_else(no_such_visit)?, id.start.date());
        let search =
            Search { specialty: id.specialty, visit: &visit, plan: slot.plan, professional: Some(id.professional) };
        let mut admits = None;
        let listed = self.for_each_slot(search, day..=day, |_, time| {
            if (time.professional, time.room, time.start) == (id.professional, id.room, id.start) {
                admits = Some(time.admits(born));
            }
        });
        let read = try_join(listed, self.rows_between((day, day), Some(("profissional_id", id.professional)))).await;
        // Only a search has a code of its own for an unknown shape.
        let ((), rows) =
            read.map_err(|error| if error.code == Code::SlotMappingUnavailable { SEARCH.unreadable() } else { error })?;
        if admits == Some(false) {
            let what = "esse profissional não atende pacientes dessa idade. Busque outro horário com patientBirthDate.";
            return Err(SEARCH.refused(Code::ValidationError, what));
        }
        let start = self.scope.zone.instant(day, id.start.time());
        Ok(admits.is_some() && !rows.iter().any(|row| row.occupies(id.professional, start)))
    }

    pub(super) async fn for_each_slot(
        &self,
        Search { specialty, visit, plan, professional }: Search<'_>,
        days: RangeInclusive<Date>,
        mut take: impl FnMut(Slot, FreeTime),
    ) -> Result<(), ToolError> {
        if let Some(plan) = plan
            && !catalog(self, CatalogKind::Plans).await?.iter().any(|item| item.plan_id == Some(plan.to_string()))
        {
            let message = "planId deve ser um dos de consultar_catalogo, kind convenios. Omita-o se for particular.";
            return Err(ToolError::unchanged(Code::ValidationError, message));
        }
        let (professionals, (rooms, units)) = (self.professionals().await?, join(self.rooms(), self.units()).await);
        // With no unit to keep to, the rooms only give a slot its unit's name.
        let rooms = if self.settings.unit.is_some() { rooms? } else { rooms.unwrap_or_default() };
        let units = units.unwrap_or_default();
        let filters = [
            ("profissional_id", professional),
            ("convenio_id", plan.map(|plan| insurer_and_plan(plan).0)),
            ("unidade_id", self.settings.unit),
        ];
        let keep = |time: FreeTime| {
            let unit = rooms.iter().find(|room| room.id == time.room).map(|room| room.unit);
            let is_elsewhere = self.settings.unit.zip(unit).is_some_and(|(wanted, unit)| wanted != unit);
            let able =
                professionals.iter().find(|it| it.id == time.professional && it.specialties.contains(&specialty));
            let Some(professional) = able.filter(|_| !is_elsewhere) else { return };
            let id = SlotId {
                start: time.start,
                professional: professional.id,
                specialty,
                room: time.room,
                minutes: visit.minutes,
            };
            let slot = Slot {
                start: self.scope.zone.instant(time.start.date(), time.start.time()),
                slot_id: Some(id.to_string()),
                specialty_id: Some(visit.id.to_string()),
                procedure: Some(visit.name.clone()),
                professional: Some(professional.name.clone()),
                unit: units.iter().find(|(id, _)| Some(*id) == unit).map(|(_, name)| name.clone()),
                ..Slot::default()
            };
            take(slot, time);
        };
        self.read_times(visit.id, &filters, days, keep).await?.ok_or_else(|| slots_unreadable(self))
    }

    pub(super) async fn lists_time(
        &self,
        professional: u64,
        procedure: u64,
        start: DateTime,
    ) -> Result<bool, ToolError> {
        let (filters, mut is_listed) = ([("profissional_id", Some(professional))], false);
        let look = |time: FreeTime| is_listed |= (time.professional, time.start) == (professional, start);
        self.read_times(procedure, &filters, start.date()..=start.date(), look)
            .await?
            .ok_or_else(|| SEARCH.unreadable())?;
        Ok(is_listed)
    }

    /// `None` for a shape that we do not know.
    async fn read_times(
        &self,
        procedure: u64,
        filters: &[(&str, Option<u64>)],
        days: RangeInclusive<Date>,
        visit: impl FnMut(FreeTime),
    ) -> Result<Option<()>, ToolError> {
        let mut query = vec![
            ("tipo", Some("P".to_owned())),
            ("procedimento_id", Some(procedure.to_string())),
            ("data_start", Some(agenda_date(*days.start()))),
            ("data_end", Some(agenda_date(*days.end()))),
        ];
        query.extend(filters.iter().map(|(name, id)| (*name, id.map(|id| id.to_string()))));
        let reply = self.get(SEARCH, ["appoints", "available-schedule"], &query).await?;
        Ok(reply.as_ref().and_then(content::<Box<RawValue>>).and_then(|schedules| for_each_time(&schedules, visit)))
    }
}

pub(super) fn slot_id(slot: &SlotChoice) -> Result<SlotId, ToolError> {
    SlotId::parse(&slot.address.id).ok_or_else(|| SEARCH.unreadable())
}
