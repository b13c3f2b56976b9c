//! Finding a patient by name. A search answers mostly with other people, and nothing of them is kept.

use std::collections::{BTreeMap, BTreeSet};

use agenda_domain::{
    ToolError,
    registration::Facts,
    values::{Name, Phone, fold},
};
use futures_util::future::try_join_all;
use serde::Deserialize;

use super::{
    api::{Clinicall, IDENTIFY},
    pages::Identified,
    settings::CAPABILITIES,
};
use crate::{
    charts::{Chart, fits},
    http::wire::NumberOrText,
};

/// How a first name that was typed with no accent may be on record.
const ACCENTED: [(&str, &str); 12] = [
    ("a", "á"),
    ("a", "â"),
    ("a", "ã"),
    ("e", "é"),
    ("e", "ê"),
    ("i", "í"),
    ("o", "ó"),
    ("o", "ô"),
    ("o", "õ"),
    ("u", "ú"),
    ("c", "ç"),
    ("ca", "çã"),
];
/// Letters that sound alike, either of which may be on record.
const SOUND_ALIKE: [(&str, &str); 9] =
    [("s", "z"), ("i", "y"), ("c", "k"), ("v", "w"), ("f", "ph"), ("t", "th"), ("l", "ll"), ("n", "nn"), ("t", "tt")];
/// No first name has more.
const MOST_SPELLINGS: usize = 32;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Record {
    id: NumberOrText,
    name: NumberOrText,
    cpf: NumberOrText,
    phone_standart: NumberOrText,
    birthday: NumberOrText,
}

impl Identified for Record {
    /// A record was found by its name, so one that shows none has it under a key that we do not know.
    fn id(&self) -> Option<u64> {
        self.name.get().and(self.id.get())?.parse().ok()
    }
}

impl Record {
    pub(super) fn phone(&self) -> Option<Phone> {
        Phone::parse_stored(self.phone_standart.get()?)
    }

    pub(super) fn name(&self) -> Option<Name> {
        Name::parse(self.name.get()?).ok()
    }

    fn chart_on(&self, phone: &Phone) -> Option<Chart> {
        let id = self.id().filter(|_| self.phone().as_ref() == Some(phone))?.to_string();
        Some(Chart { name: self.name(), born: self.birthday.date(), cpf: self.cpf.cpf(), ..Chart::of(id) })
    }
}

impl Clinicall<'_> {
    /// A search matches the start of a name, and its accents and spelling may count.
    pub(super) async fn find_by_name(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        let mut words =
            facts.name.iter().flat_map(|name| name.without_title().split(|it: char| it == '.' || it.is_whitespace()));
        let Some(first_name) = words.find(|word| !fold(word).is_empty()) else { return Ok(Vec::new()) };
        let plain = fold(first_name);
        let spellings = BTreeSet::from([first_name.to_lowercase(), plain.clone()]);
        match self.charts_that_fit(facts, &spellings).await? {
            none if none.is_empty() => self.charts_that_fit(facts, &(&other_spellings(&plain) - &spellings)).await,
            charts => Ok(charts),
        }
    }

    async fn charts_that_fit(&self, facts: Facts<'_>, spellings: &BTreeSet<String>) -> Result<Vec<Chart>, ToolError> {
        let fitting = |record: Record| record.chart_on(facts.phone).filter(|chart| fits(CAPABILITIES, &facts, chart));
        let found =
            try_join_all(spellings.iter().map(|spelling| self.search_all(IDENTIFY, "patient", spelling, fitting)))
                .await?;
        let by_id = BTreeMap::from_iter(found.into_iter().flatten().map(|chart| (chart.id.clone(), chart)));
        Ok(by_id.into_values().collect())
    }
}

fn other_spellings(plain: &str) -> BTreeSet<String> {
    let respelt = |(letters, others): (&'static str, &'static str)| {
        plain
            .match_indices(letters)
            .map(move |(at, _)| format!("{}{others}{}", &plain[..at], &plain[at + letters.len()..]))
    };
    let sounds = SOUND_ALIKE.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    ACCENTED.into_iter().chain(sounds).flat_map(respelt).take(MOST_SPELLINGS).collect()
}
