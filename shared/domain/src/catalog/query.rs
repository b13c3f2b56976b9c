use std::collections::HashMap;

use super::{
    items::{CatalogItem, MAX_ITEMS},
    matching::{begins_words, has_words},
    professional::{ProfessionalName, bare},
    specialty::specialty_of,
};
use crate::{
    Answer, Arguments,
    values::{fold, parse_text},
};

const FACTS: &str = "informacoes";

/// Which list is wanted, and which of its items.
pub struct CatalogQuery<Kind> {
    pub kind: Kind,
    /// Without case or accents.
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
        let matches = first_plans_first(self.matches(catalog));
        Answer::Catalog {
            items: matches.iter().copied().take(MAX_ITEMS).cloned().collect(),
            has_more: matches.len() > MAX_ITEMS,
            message: matches.is_empty().then(|| what_there_is(catalog)),
        }
    }

    /// As a search matches: by the starts of words, a doctor's title or a name, and only failing those by any part.
    fn matches<'c>(&self, catalog: &'c [CatalogItem]) -> Vec<&'c CatalogItem> {
        let (specialty, without_titles) = (specialty_of(&self.words), bare(&self.words));
        let named = ProfessionalName::of(&self.words);
        let tests: [&dyn Fn(&str) -> bool; 2] = [
            &|name| {
                begins_words(name, &self.words)
                    || begins_words(&specialty_of(name), &specialty)
                    || named.is_some() && begins_words(name, &without_titles)
            },
            &|name| has_words(name, &self.words) || named.as_ref().is_some_and(|named| named.matches(name)),
        ];
        let passing =
            |test: &dyn Fn(&str) -> bool| Vec::from_iter(catalog.iter().filter(|item| test(&fold(&item.name))));
        tests.into_iter().map(passing).find(|matches| !matches.is_empty()).unwrap_or_default()
    }
}

/// The query of a call that asks for the clinic's facts. Every provider has that kind, which asks none of them.
pub fn facts_query(arguments: &mut Arguments) -> Option<String> {
    let is_asked =
        arguments.settings.profile.is_some() && arguments.peek("kind").is_some_and(|kind| fold(&kind) == FACTS);
    is_asked.then(|| arguments.peek("query").unwrap_or_default())
}

/// One insurer may have a thousand plans, which would leave no room for any other.
fn first_plans_first(items: Vec<&CatalogItem>) -> Vec<&CatalogItem> {
    let mut counts = HashMap::new();
    let mut ranked = Vec::from_iter(items.into_iter().map(|item| {
        let rank =
            item.insurer.as_deref().map(|insurer| *counts.entry(insurer).and_modify(|rank| *rank += 1).or_insert(0));
        (rank.unwrap_or(0_usize), item)
    }));
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, item)| item).collect()
}

/// An empty list alone would read as "the clinic has none", when the words may only have been others.
fn what_there_is(catalog: &[CatalogItem]) -> String {
    let mut names = Vec::from_iter(catalog.iter().map(|item| item.insurer.as_deref().unwrap_or(&item.name)));
    names.dedup();
    let rest = if names.len() > MAX_ITEMS { "; e outros" } else { "" };
    names.truncate(MAX_ITEMS);
    if names.is_empty() {
        return "A clínica não lista nada desse tipo. Encaminhe o paciente à recepção.".to_owned();
    }
    format!("Nenhum nome corresponde a query. A clínica tem: {}{rest}.", names.join("; "))
}
