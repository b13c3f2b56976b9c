//! Klingo's free times.

use std::{collections::BTreeMap, ops::RangeInclusive};

use agenda_domain::{Slot, ToolError, values::Zone};
use http::Method;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    api::{Klingo, SEARCH},
    voucher::Named,
};
use crate::{
    charts::{SlotFilter, slots_unreadable},
    http::wire::{Lenient, List, NumberOrText},
};

/// Far more than a slot for every minute.
const MAX_DAY_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Schedules {
    horarios: List<DoctorDay>,
}

/// The fields may be missing only because a walk-in schedule, which is left out, need not have them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DoctorDay {
    data: NumberOrText,
    procedimento: NumberOrText,
    /// Times by slot id, parsed one day at a time to spare memory. An empty map comes as `[]`.
    horarios: Option<Box<RawValue>>,
    ordem_chegada: Option<Box<RawValue>>,
    profissional: Lenient<Named>,
    unidade: Lenient<Named>,
}

impl DoctorDay {
    fn is_walk_in(&self) -> bool {
        self.ordem_chegada.as_ref().is_some_and(|flag| ["true", "1", "\"1\""].contains(&flag.get()))
    }

    /// `None` for a shape that we do not know.
    fn for_each_slot(self, zone: &Zone, mut visit: impl FnMut(Slot)) -> Option<()> {
        if self.is_walk_in() {
            return Some(());
        }
        let times = self.horarios.filter(|times| times.get().len() <= MAX_DAY_BYTES)?;
        if serde_json::from_str::<[(); 0]>(times.get()).is_ok() {
            return Some(());
        }
        let times: BTreeMap<String, String> = serde_json::from_str(times.get()).ok()?;
        let common = Slot {
            specialty_id: Some(self.procedimento.label()?),
            professional: self.profissional.0.nome.label(),
            unit: self.unidade.0.nome.label(),
            ..Slot::default()
        };
        for (id, time) in times {
            visit(Slot {
                start: zone.parse_date_and_time(self.data.get()?, &time)?,
                slot_id: Some(id),
                ..common.clone()
            });
        }
        Some(())
    }
}

impl Klingo<'_> {
    /// Asked with the clinic's key alone: a search with a patient's bearer may release their holds.
    pub(super) async fn for_each_slot(
        &self,
        filter: &SlotFilter,
        days: RangeInclusive<Date>,
        mut visit: impl FnMut(Slot),
    ) -> Result<(), ToolError> {
        let query = [
            ("especialidade", filter.specialty.clone()),
            ("exame", filter.exam.clone().or(filter.visit.clone())),
            ("plano", filter.plan.map(|plan| plan.to_string())),
            ("nascimento", filter.born.map(|born| born.to_string())),
            ("sexo", filter.sex.map(str::to_owned)),
            ("inicio", Some(days.start().to_string())),
            ("fim", Some(days.end().to_string())),
        ];
        let query = Vec::from_iter(query.iter().filter_map(|(name, value)| Some((*name, value.as_deref()?))));
        let reply = self.ask(SEARCH, self.request(Method::GET, &["agenda", "horarios"], &query)).await?;
        let read = |Schedules { horarios: List(days) }| {
            days.into_iter().try_for_each(|day| day.for_each_slot(self.scope.zone, &mut visit))
        };
        SEARCH.body(&reply)?.and_then(read).ok_or_else(|| slots_unreadable(self))
    }
}
