//! Klingo's catalogues.

use agenda_domain::{ToolError, catalog::CatalogItem};
use http::Method;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    api::{CATALOG, Klingo},
    voucher::Specialty,
};
use crate::{
    charts::CatalogKind,
    http::wire::{Lenient, List, NumberOrText},
};

/// Entries hold lists, so a reply can give far more items than fit in memory. This is some 30,000 of ordinary names.
const MAX_CATALOG_BYTES: usize = 4 << 20;
/// What an item counts for besides its name.
const ITEM_BYTES: usize = 100;

/// Only these fields are read: a professional's entry may hold a CPF.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WireItem {
    id: NumberOrText,
    nome: NumberOrText,
    descr: NumberOrText,
    cbos: NumberOrText,
    planos: Option<List<Plan>>,
    especialidade: Lenient<Specialty>,
    especialidades: Lenient<Option<List<Specialty>>>,
}

#[derive(Deserialize)]
struct Plan {
    id: NumberOrText,
    nome: NumberOrText,
}

impl WireItem {
    /// `None` for an entry of another shape. A specialty with no CBOS cannot be searched, and gives no item.
    fn items(self, kind: CatalogKind) -> Option<Vec<CatalogItem>> {
        match kind {
            CatalogKind::Specialties => {
                let item = CatalogItem { specialty: self.cbos.owned(), ..CatalogItem::named(self.nome.get()?) };
                Some(Vec::from_iter(item.specialty.is_some().then_some(item)))
            }
            CatalogKind::Exams | CatalogKind::Procedures => {
                Some(vec![CatalogItem { exam: Some(self.id.owned()?), ..CatalogItem::named(self.descr.get()?) }])
            }
            CatalogKind::Visits(_) => {
                Some(vec![CatalogItem { visit: Some(self.id.owned()?), ..CatalogItem::named(self.descr.get()?) }])
            }
            CatalogKind::Professionals => Some(vec![CatalogItem::named(self.nome.get()?)]),
            CatalogKind::ProfessionalsSpecialties => {
                let name = self.nome.label()?;
                let told = self.especialidades.0.into_iter().flat_map(|List(list)| list).chain([self.especialidade.0]);
                let item = |Specialty { nome, cbos }| CatalogItem {
                    specialty: cbos.label().or(nome.label()),
                    ..CatalogItem::named(&name)
                };
                Some(told.map(item).collect())
            }
            CatalogKind::Plans => {
                let insurer = self.nome.label()?;
                let item = |plan: Plan| {
                    let name = format!("{insurer} - {}", plan.nome.get()?);
                    Some(CatalogItem {
                        plan_id: Some(plan.id.owned()?),
                        insurer: Some(insurer.clone()),
                        ..CatalogItem::named(name)
                    })
                };
                self.planos.into_iter().flat_map(|plans| plans.0).map(item).collect()
            }
        }
    }
}

/// `None` for a shape that we do not know, or a catalogue that is too large.
fn items_of(entries: &[Box<RawValue>], kind: CatalogKind) -> Option<Vec<CatalogItem>> {
    let (mut items, mut room) = (Vec::new(), MAX_CATALOG_BYTES);
    for entry in entries {
        for item in serde_json::from_str::<WireItem>(entry.get()).ok()?.items(kind)? {
            room = room.checked_sub(ITEM_BYTES + item.name.len() + item.insurer.as_ref().map_or(0, String::len))?;
            items.push(item);
        }
    }
    // Entries that all give nothing are not an empty catalogue.
    (entries.is_empty() || !items.is_empty()).then_some(items)
}

impl Klingo<'_> {
    pub(super) async fn catalog_items(&self, kind: CatalogKind<'_>) -> Result<Vec<CatalogItem>, ToolError> {
        let (route, query): (&[&str], &[(&str, &str)]) = match kind {
            CatalogKind::Specialties => (&["agenda", "especialidades"], &[]),
            CatalogKind::Exams | CatalogKind::Procedures => (&["agenda", "exames"], &[]),
            CatalogKind::Visits(cbos) => (&["agenda", "consultas"], &[("cbos", cbos)]),
            CatalogKind::Plans => (&["convenios"], &[]),
            CatalogKind::Professionals | CatalogKind::ProfessionalsSpecialties => (&["profissionais"], &[]),
        };
        let reply = self.ask(CATALOG, self.request(Method::GET, route, query)).await?;
        CATALOG.body(&reply)?.and_then(|List(entries)| items_of(&entries, kind)).ok_or_else(|| CATALOG.unreadable())
    }
}
