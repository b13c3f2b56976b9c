//! Klingo's catalogues: `consultar_catalogo`, and turning a name into a code.

use std::sync::Arc;

use agenda_domain::{Answer, Arguments, CatalogItem, Code, ToolError, values::fold};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use tokio::sync::Mutex;

use super::{Klingo, api::CATALOG};
use crate::wire::{Text, label, text};

/// Klingo limits calls tightly, and catalogues seldom change.
const CACHED_FOR: SignedDuration = SignedDuration::from_mins(5);
const MAX_ITEMS: usize = 50;
const KINDS: [(&str, CatalogKind); 4] = [
    ("especialidades", CatalogKind::Specialties),
    ("exames", CatalogKind::Exams),
    ("convenios", CatalogKind::Plans),
    ("profissionais", CatalogKind::Professionals),
];

#[derive(Clone, Copy)]
pub(crate) enum CatalogKind {
    Specialties,
    Exams,
    Plans,
    Professionals,
}

type Items = Arc<[CatalogItem]>;

#[derive(Default)]
pub(crate) struct Catalogs([Mutex<Option<(Items, Timestamp)>>; 4]);

/// Only these fields are read: a professional's entry may hold a CPF.
#[derive(Deserialize)]
struct Entry {
    id: Option<Text>,
    nome: Option<Text>,
    descr: Option<Text>,
    cbos: Option<Text>,
    planos: Option<Vec<Entry>>,
}

impl CatalogKind {
    fn route(self) -> &'static [&'static str] {
        match self {
            Self::Specialties => &["agenda", "especialidades"],
            Self::Exams => &["agenda", "exames"],
            Self::Plans => &["convenios"],
            Self::Professionals => &["profissionais"],
        }
    }

    /// `None` for an entry of another shape. A specialty with no CBOS cannot be searched, and gives no item.
    fn items(self, entry: &Entry) -> Option<Vec<CatalogItem>> {
        let item = |name, argument, code| CatalogItem { name, code: Some((argument, code)) };
        match self {
            Self::Specialties => {
                let name = text(&entry.nome)?;
                Some(Vec::from_iter(text(&entry.cbos).map(|cbos| item(name, "specialty", cbos))))
            }
            Self::Exams => Some(vec![item(text(&entry.descr)?, "exam", text(&entry.id)?)]),
            Self::Professionals => Some(vec![CatalogItem { name: text(&entry.nome)?, code: None }]),
            Self::Plans => {
                let insurer = label(&entry.nome)?;
                let plan =
                    |plan: &Entry| Some(item(format!("{insurer} - {}", text(&plan.nome)?), "planId", text(&plan.id)?));
                entry.planos.iter().flatten().map(plan).collect()
            }
        }
    }
}

/// Whether every word of `query`, which is folded, is in `name`.
pub(super) fn has_words(name: &str, query: &str) -> bool {
    let name = fold(name);
    query.split(' ').all(|word| name.contains(word))
}

impl Klingo<'_> {
    pub(super) async fn browse(self, mut arguments: Arguments) -> Result<Answer, ToolError> {
        if !arguments.has("kind") {
            arguments.refuse("kind", "é obrigatório");
        }
        let kind = arguments.choice("kind", &KINDS);
        let query = fold(&arguments.optional("query", Arguments::text).unwrap_or_default());
        let catalog = self.catalog(arguments.finish(kind)?).await?;
        let mut matches = catalog.iter().filter(|item| has_words(&item.name, &query));
        Ok(Answer::Catalog {
            items: matches.by_ref().take(MAX_ITEMS).cloned().collect(),
            has_more: matches.next().is_some(),
        })
    }

    pub(crate) async fn catalog(&self, kind: CatalogKind) -> Result<Items, ToolError> {
        let (cache, now) = (&self.catalogs.0[kind as usize], self.scope.call.now());
        if let Some((items, _)) = cache.lock().await.as_ref().filter(|(_, read_at)| now < *read_at + CACHED_FOR) {
            return Ok(items.clone());
        }
        let reply = self.ask(CATALOG, self.request(Method::GET, kind.route(), &[])).await?;
        let items = CATALOG.body::<Vec<Entry>>(&reply)?.and_then(|entries| {
            let items = entries.iter().map(|entry| kind.items(entry)).collect::<Option<Vec<_>>>()?;
            let items = Vec::from_iter(items.into_iter().flatten());
            // Entries that all give nothing are a shape that we do not know, not an empty catalogue.
            (entries.is_empty() || !items.is_empty()).then(|| Items::from(items))
        });
        let items = items.ok_or_else(|| CATALOG.unreadable())?;
        *cache.lock().await = Some((items.clone(), now));
        Ok(items)
    }

    /// The code of the one item that `name` means: an exact name first, else a part.
    pub(super) async fn code_for(&self, kind: CatalogKind, argument: &str, name: &str) -> Result<String, ToolError> {
        let (catalog, name) = (self.catalog(kind).await?, fold(name));
        let tests: [fn(&str, &str) -> bool; 3] =
            [|item, name| fold(item) == name, |item, name| fold(item).contains(name), has_words];
        let matches = tests.iter().map(|test| Vec::from_iter(catalog.iter().filter(|item| test(&item.name, &name))));
        let (problem, choices) = match matches.into_iter().find(|matches| !matches.is_empty()) {
            Some(matches) => match &matches[0].code {
                Some((_, code)) if matches.iter().all(|item| item.code == matches[0].code) => return Ok(code.clone()),
                _ => ("corresponde a mais de um item", matches),
            },
            None => ("não corresponde a nenhum item", catalog.iter().collect()),
        };
        let shown = choices
            .iter()
            .take(MAX_ITEMS)
            .filter_map(|item| Some(format!("{} ({})", item.name, item.code.as_ref()?.1)));
        let rest = if choices.len() > MAX_ITEMS { " Veja os demais com consultar_catalogo." } else { "" };
        let shown = shown.collect::<Vec<_>>().join("; ");
        let message = format!(
            "{argument} {problem} da clínica. Chame de novo com o nome ou o código de um destes: {shown}.{rest}"
        );
        Err(ToolError::unchanged(Code::ValidationError, message))
    }
}
