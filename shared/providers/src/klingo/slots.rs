//! `consultar_horarios` on Klingo. Slots are never cached.

use std::{collections::BTreeMap, ops::RangeInclusive};

use agenda_domain::{
    Answer, Arguments, Code, KlingoFlow, Slot, SlotQuery, ToolError,
    values::{Zone, fold, is_digits},
};
use http::Method;
use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::value::RawValue;

use super::{
    CatalogKind, Klingo,
    api::SEARCH,
    catalog::has_words,
    voucher::{Detail, instant},
};
use crate::wire::{Text, text};

/// Far more than a slot for every minute.
const MAX_DAY_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct Schedules {
    horarios: Vec<DoctorDay>,
}

/// The fields are optional only because a walk-in schedule, which is left out, need not have them.
#[derive(Deserialize)]
struct DoctorDay {
    data: Option<String>,
    procedimento: Option<Text>,
    /// [`Times`], parsed one day at a time to spare memory.
    horarios: Option<Box<RawValue>>,
    ordem_chegada: Option<Flag>,
    profissional: Option<Detail>,
    unidade: Option<Detail>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Times {
    BySlotId(BTreeMap<String, String>),
    /// An empty map comes as `[]`.
    List(Vec<IgnoredAny>),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Flag {
    Boolean(bool),
    Digit(Text),
    Other(IgnoredAny),
}

impl DoctorDay {
    fn is_walk_in(&self) -> bool {
        match &self.ordem_chegada {
            Some(Flag::Boolean(set)) => *set,
            Some(Flag::Digit(digit)) => digit.get() == Some("1"),
            Some(Flag::Other(_)) | None => false,
        }
    }

    /// `None` for a shape that we do not know.
    fn for_each_slot(self, zone: &Zone, mut visit: impl FnMut(Slot)) -> Option<()> {
        if self.is_walk_in() {
            return Some(());
        }
        let times = self.horarios.filter(|times| times.get().len() <= MAX_DAY_BYTES)?;
        let times = match serde_json::from_str(times.get()).ok()? {
            Times::BySlotId(times) => times,
            Times::List(list) => return list.is_empty().then_some(()),
        };
        let date = self.data?;
        let common = Slot {
            specialty_id: Some(text(&self.procedimento)?),
            professional: Detail::id_and_name(self.profissional.as_ref()).1,
            unit: Detail::id_and_name(self.unidade.as_ref()).1,
            ..Slot::default()
        };
        for (id, time) in times {
            visit(Slot { start: instant(&date, &time, zone)?, slot_id: Some(id), ..common.clone() });
        }
        Some(())
    }
}

/// A doctor's name without the title that patients put before it.
fn professional_words(text: &str) -> String {
    let name = fold(&text.replace('.', " "));
    name.split(' ').filter(|word| !["dr", "dra", "doutor", "doutora"].contains(word)).collect::<Vec<_>>().join(" ")
}

fn unmapped() -> ToolError {
    let what = "não é possível ler os horários desta clínica, o que não quer dizer que faltem. Encaminhe o paciente à recepção.";
    SEARCH.refused(Code::SlotMappingUnavailable, what)
}

impl Klingo<'_> {
    pub(super) async fn search(self, mut arguments: Arguments) -> Result<Answer, ToolError> {
        if self.settings.flow == KlingoFlow::Hold {
            return Err(unmapped());
        }
        let zone = self.scope.zone;
        let query = SlotQuery::read(&mut arguments, zone, self.scope.call.now());
        let (argument, kind, parameter) = match (arguments.has("specialty"), arguments.has("exam")) {
            (false, true) => ("exam", CatalogKind::Exams, "exame"),
            (has_specialty, has_exam) => {
                if has_specialty == has_exam {
                    arguments.refuse("specialty", "ou exam deve ser informado, e só um dos dois");
                }
                ("specialty", CatalogKind::Specialties, "especialidade")
            }
        };
        let subject = arguments.optional(argument, Arguments::text);
        let plan = arguments.optional("planId", Arguments::integer).map(|plan| plan.to_string());
        let professional = professional_words(&arguments.optional("professional", Arguments::text).unwrap_or_default());
        let subject = arguments.finish(subject)?;

        // A CBOS code is often written as 2251-20.
        let code = match subject.replace(['-', '.'], "") {
            code if is_digits(&code) => code,
            _ => self.code_for(kind, argument, &subject).await?,
        };
        let filters =
            Vec::from_iter([(parameter, &*code)].into_iter().chain(plan.as_deref().map(|plan| ("plano", plan))));
        // Only the earliest are kept, so that memory does not grow with the reply.
        let mut earliest = BTreeMap::new();
        for (first, last) in query.windows() {
            let keep = |slot: Slot| {
                let is_wanted = (first..=last).contains(&zone.date(slot.start))
                    && query.wants(slot.start, zone)
                    && (professional.is_empty()
                        || slot.professional.as_ref().is_some_and(|name| has_words(name, &professional)));
                if is_wanted {
                    earliest.entry((slot.start, slot.slot_id.clone())).or_insert(slot);
                }
                if earliest.len() > query.limit() + 1 {
                    earliest.pop_last();
                }
            };
            self.for_each_slot(&filters, first..=last, keep).await?;
            if earliest.len() > query.limit() {
                break;
            }
        }
        Ok(query.answer(earliest.into_values().map(|slot| Slot { plan_id: plan.clone(), ..slot }).collect()))
    }

    /// Asked with the clinic's key alone: a search with a patient's bearer may release their holds.
    async fn for_each_slot(
        &self,
        filters: &[(&str, &str)],
        days: RangeInclusive<Date>,
        mut visit: impl FnMut(Slot),
    ) -> Result<(), ToolError> {
        let (first, last) = (days.start().to_string(), days.end().to_string());
        let query = [filters, &[("inicio", &first), ("fim", &last)]].concat();
        let reply = self.ask(SEARCH, self.request(Method::GET, &["agenda", "horarios"], &query)).await?;
        let schedules = SEARCH.body::<Schedules>(&reply)?.ok_or_else(unmapped)?.horarios;
        schedules.into_iter().try_for_each(|day| day.for_each_slot(self.scope.zone, &mut visit)).ok_or_else(unmapped)
    }

    /// Searches the first few specialties until one has slots. `None` when there is no specialty.
    pub(crate) async fn count_some_slots(&self) -> Result<Option<usize>, ToolError> {
        let today = self.scope.zone.date(self.scope.call.now());
        let mut count = None;
        for (_, code) in
            self.catalog(CatalogKind::Specialties).await?.iter().filter_map(|item| item.code.as_ref()).take(3)
        {
            if count.unwrap_or(0) == 0 {
                let count = count.insert(0);
                self.for_each_slot(&[("especialidade", code)], today..=today + 14.days(), |_| *count += 1).await?;
            }
        }
        Ok(count)
    }
}
