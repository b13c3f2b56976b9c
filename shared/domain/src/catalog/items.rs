use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Answer, Arguments,
    values::{fold, parse_text},
};

pub(super) const MAX_ITEMS: usize = 50;
const FACTS: &str = "informacoes";

/// An item's code stands under the name of the argument that takes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CatalogItem {
    pub name: String,
    pub specialty: Option<String>,
    pub exam: Option<String>,
    pub visit: Option<String>,
    pub plan_id: Option<String>,
    pub procedure_id: Option<String>,
    /// No argument takes it, so the agent is not shown it.
    #[serde(skip)]
    pub professional_id: Option<String>,
    pub minutes: Option<i64>,
    pub price: Option<String>,
    pub text: Option<String>,
}

impl CatalogItem {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn code(&self) -> Option<&str> {
        [&self.specialty, &self.exam, &self.visit, &self.plan_id, &self.procedure_id]
            .into_iter()
            .find_map(Option::as_deref)
    }
}

/// Which list is wanted, and which of its items.
pub struct CatalogQuery<Kind> {
    pub kind: Kind,
    words: String,
}

impl<Kind: Copy> CatalogQuery<Kind> {
    pub fn read(arguments: &mut Arguments, kinds: &[(&str, Kind)]) -> Option<Self> {
        let facts = arguments.settings.profile.as_ref().map(|_| (FACTS, None));
        let kinds = Vec::from_iter(kinds.iter().map(|(word, kind)| (*word, Some(*kind))).chain(facts));
        let kind = arguments.declare("kind", "O que listar.").required().choice(&kinds).flatten();
        let words = arguments.declare("query", "Parte do nome procurado.").read(parse_text);
        Some(Self { kind: kind?, words: fold(&words.unwrap_or_default()) })
    }

    pub fn answer(&self, catalog: &[CatalogItem]) -> Answer {
        let mut matches = catalog.iter().filter(|item| has_words(&fold(&item.name), &self.words));
        Answer::Catalog {
            items: matches.by_ref().take(MAX_ITEMS).cloned().collect(),
            has_more: matches.next().is_some(),
        }
    }
}

/// The query of a call that asks for the clinic's facts. Every provider has that kind, which asks none of them.
pub fn facts_query(arguments: &mut Arguments) -> Option<String> {
    let is_asked =
        arguments.settings.profile.is_some() && arguments.peek("kind").is_some_and(|kind| fold(&kind) == FACTS);
    is_asked.then(|| arguments.peek("query").unwrap_or_default())
}

/// Whether every word of `query` is in `name`. Both are folded.
pub(super) fn has_words(name: &str, query: &str) -> bool {
    query.split(' ').all(|word| name.contains(word))
}
