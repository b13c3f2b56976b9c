//! `consultar_horarios` on Klingo. Slots are never cached.

use std::collections::BTreeMap;

use agenda_domain::{
    Answer, Arguments, Code, KlingoFlow, Slot, SlotQuery, ToolError,
    values::{Zone, fold, is_digits},
};
use http::Method;
use jiff::{ToSpan, civil::Date};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;

use super::{
    CatalogKind, Klingo,
    api::SEARCH,
    catalog::has_words,
    voucher::{Detail, instant},
};
use crate::wire::{Text, text};

#[derive(Deserialize)]
struct Schedules {
    horarios: Vec<DoctorDay>,
}

/// The fields are optional only because a walk-in schedule, which is left out, need not have them.
#[derive(Deserialize)]
struct DoctorDay {
    data: Option<String>,
    procedimento: Option<Text>,
    horarios: Option<Times>,
    #[serde(default)]
    ordem_chegada: Value,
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

impl DoctorDay {
    /// `None` for a shape that we do not know.
    fn slots(self, zone: &Zone) -> Option<Vec<Slot>> {
        if self.ordem_chegada == true || self.ordem_chegada == 1 || self.ordem_chegada == "1" {
            return Some(Vec::new());
        }
        let times = match self.horarios? {
            Times::BySlotId(times) => times,
            Times::List(list) => return list.is_empty().then(Vec::new),
        };
        let (date, procedure) = (self.data?, text(&self.procedimento)?);
        let slot = |(id, time): (String, String)| {
            Some(Slot {
                start: instant(&date, &time, zone)?,
                slot_id: Some(id),
                specialty_id: Some(procedure.clone()),
                professional: Detail::id_and_name(self.profissional.as_ref()).1,
                unit: Detail::id_and_name(self.unidade.as_ref()).1,
                ..Slot::default()
            })
        };
        times.into_iter().map(slot).collect()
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
        let mut found = Vec::new();
        for (first, last) in query.windows() {
            let mut slots = self.slots(&filters, first, last).await?;
            slots.retain(|slot| {
                (first..=last).contains(&zone.date(slot.start))
                    && query.wants(slot.start, zone)
                    && (professional.is_empty()
                        || slot.professional.as_ref().is_some_and(|name| has_words(name, &professional)))
            });
            slots.sort_unstable_by(|a, b| (a.start, &a.slot_id).cmp(&(b.start, &b.slot_id)));
            slots.dedup_by(|a, b| a.slot_id == b.slot_id);
            found.extend(slots.into_iter().take(query.limit() + 1).map(|slot| Slot { plan_id: plan.clone(), ..slot }));
            if found.len() > query.limit() {
                break;
            }
        }
        Ok(query.answer(found))
    }

    /// Asked with the clinic's key alone: a search with a patient's bearer may release their holds.
    async fn slots(&self, filters: &[(&str, &str)], first: Date, last: Date) -> Result<Vec<Slot>, ToolError> {
        let (first, last) = (first.to_string(), last.to_string());
        let query = [filters, &[("inicio", &first), ("fim", &last)]].concat();
        let reply = self.ask(SEARCH, self.request(Method::GET, &["agenda", "horarios"], &query)).await?;
        let mut slots = Vec::new();
        for day in SEARCH.body::<Schedules>(&reply)?.ok_or_else(unmapped)?.horarios {
            slots.extend(day.slots(self.scope.zone).ok_or_else(unmapped)?);
        }
        Ok(slots)
    }

    /// Searches the first few specialties until one has slots. `None` when there is no specialty.
    pub(crate) async fn count_some_slots(&self) -> Result<Option<usize>, ToolError> {
        let today = self.scope.zone.date(self.scope.call.now());
        let mut count = None;
        for (_, code) in
            self.catalog(CatalogKind::Specialties).await?.iter().filter_map(|item| item.code.as_ref()).take(3)
        {
            if count.unwrap_or(0) == 0 {
                count = Some(self.slots(&[("especialidade", code)], today, today + 14.days()).await?.len());
            }
        }
        Ok(count)
    }
}
