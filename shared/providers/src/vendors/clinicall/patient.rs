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
/// No first name has more.
const MOST_SPELLINGS: usize = 24;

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
        Phone::parse(self.phone_standart.get()?).ok()
    }

    pub(super) fn name(&self) -> Option<Name> {
        Name::parse(self.name.get()?).ok()
    }

    /// A number has lost its leading zeros, and zeros alone stand for no CPF.
    fn cpf(&self) -> Option<String> {
        let digits = String::from_iter(self.cpf.get()?.chars().filter(char::is_ascii_digit));
        digits.contains(|digit| digit != '0').then(|| format!("{digits:0>11}"))
    }

    fn chart_on(&self, phone: &Phone) -> Option<Chart> {
        let id = self.id().filter(|_| self.phone().as_ref() == Some(phone))?.to_string();
        Some(Chart {
            id,
            name: self.name(),
            born: self.birthday.date(),
            cpf: self.cpf(),
            found_by_phone: true,
            session: None,
        })
    }
}

impl Clinicall<'_> {
    /// A search matches the start of a name, and its accents may count.
    pub(super) async fn find_by_name(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        let mut words =
            facts.name.iter().flat_map(|name| name.as_given().split(|it: char| it == '.' || it.is_whitespace()));
        let Some(first_name) = words.find(|word| !fold(word).is_empty()) else { return Ok(Vec::new()) };
        let plain = fold(first_name);
        let spellings = BTreeSet::from([first_name.to_lowercase(), plain.clone()]);
        match self.charts_that_fit(facts, &spellings).await? {
            none if none.is_empty() => self.charts_that_fit(facts, &(&with_an_accent(&plain) - &spellings)).await,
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

fn with_an_accent(plain: &str) -> BTreeSet<String> {
    let respelt = |(letters, accented): (&'static str, &'static str)| {
        plain
            .match_indices(letters)
            .map(move |(at, _)| format!("{}{accented}{}", &plain[..at], &plain[at + letters.len()..]))
    };
    ACCENTED.into_iter().flat_map(respelt).take(MOST_SPELLINGS).collect()
}
