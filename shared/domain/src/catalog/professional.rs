use super::{
    items::CatalogItem,
    matching::{begins_words, pick_by, unclear, words},
};
use crate::{
    Arguments, ToolError,
    values::{PARTICLES, fold, parse_text},
};

const TITLES: [&str; 13] =
    ["dr", "dra", "drs", "doutor", "doutora", "prof", "profa", "professor", "professora", "sr", "sra", "o", "a"];
/// A shorter part of a word would match too much: Ana is not Mariana.
const SHORTEST_INNER_PART: usize = 4;

/// A professional as a patient names them: some words of the name, in any order, with or without a title.
pub struct ProfessionalName(String);

impl ProfessionalName {
    /// `None` when any professional will do.
    pub fn read(arguments: &mut Arguments, description: &str) -> Option<Self> {
        Self::of(&arguments.declare("professional", description).or_any().read(parse_text)?)
    }

    pub(super) fn of(given: &str) -> Option<Self> {
        Some(bare(&fold(given))).filter(|name| !name.is_empty()).map(Self)
    }

    pub fn matches(&self, name: &str) -> bool {
        let name = bare(&fold(name));
        words(&self.0).all(|word| begins_words(&name, word) || word.len() >= SHORTEST_INNER_PART && name.contains(word))
    }

    /// The one professional of this name. The error lists the choices.
    pub fn pick<'a>(&self, catalog: &'a [CatalogItem]) -> Result<&'a CatalogItem, ToolError> {
        pick_by(
            catalog,
            "professional",
            &[&|name| self.is(name), &|name| self.stands_in(name), &|name| self.matches(name)],
        )
    }

    /// As [`Self::pick`], among names with their aliases. An alias such as "Dra Ana" never decides between two Anas.
    pub(crate) fn pick_among(&self, people: &[(&str, &[String])]) -> Result<usize, ToolError> {
        let by_any_name = |test: fn(&Self, &str) -> bool| {
            move |name: &str| {
                let aliases = people.iter().filter(|(own, _)| fold(own) == name).flat_map(|(_, aliases)| *aliases);
                aliases.map(|alias| fold(alias)).any(|alias| test(self, &alias)) || test(self, name)
            }
        };
        let catalog = Vec::from_iter(people.iter().map(|(name, _)| CatalogItem::named(*name)));
        let tests: [&dyn Fn(&str) -> bool; 3] =
            [&|name| self.is(name), &by_any_name(Self::stands_in), &by_any_name(Self::matches)];
        let picked = pick_by(&catalog, "professional", &tests)?;
        Ok(catalog.iter().take_while(|item| *item != picked).count())
    }

    fn is(&self, folded: &str) -> bool {
        bare(folded) == self.0
    }

    fn stands_in(&self, folded: &str) -> bool {
        words(&self.0).all(|given| words(folded).any(|word| word == given))
    }

    /// A filter must not turn a misunderstanding into "no free times": it fails when others have slots and this name
    /// is none of theirs.
    pub fn must_be_among(&self, with_slots: impl IntoIterator<Item = String>) -> Result<(), ToolError> {
        let with_slots = Vec::from_iter(with_slots.into_iter().map(CatalogItem::named));
        if with_slots.is_empty() || with_slots.iter().any(|item| self.matches(&item.name)) {
            return Ok(());
        }
        Err(unclear(
            "professional",
            "não é nenhum dos que têm horários nessas datas; tente outras, ou omita-o",
            &with_slots,
        ))
    }
}

pub(super) fn bare(folded: &str) -> String {
    Vec::from_iter(words(folded).filter(|word| !TITLES.contains(word) && !PARTICLES.contains(word))).join(" ")
}
