//! What a claim keeps of its patient: digests that can be compared with a later call, and that name nobody.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::keys::Keys;
use crate::{
    random_id,
    values::{Cpf, FormerSpelling, Likeness, Name, Phone, Spelling},
};

/// 48 bits. Digests under one salt are only ever compared with a handful of others.
const DIGEST_CHARACTERS: usize = 12;

/// The patient of one call, as far as it tells.
#[derive(Clone, Default)]
pub struct Patient {
    pub name: Option<Name>,
    pub phone: Option<Phone>,
    /// The ids by which the provider knows them, where it has charts. Writes go to the first.
    pub charts: Vec<String>,
    /// These two are kept only of a patient whom we register.
    pub born: Option<Date>,
    pub cpf: Option<Cpf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Differs for each claim, so that the table shows no two claims to share a word or a phone.
    salt: String,
    /// All that the first claims of format 2 have of a name. It is still written, as that format asks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<FormerSpelling>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    words: Option<Spelling>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    phone: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chart: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    born: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cpf: Option<String>,
}

/// The comparisons give `None` where the fingerprint lacks that fact.
impl Fingerprint {
    pub fn of(patient: &Patient, keys: &Keys) -> Self {
        let salt = random_id();
        let digest = |fact, text: &str| digest(keys, &salt, fact, text);
        Self {
            name: patient.name.as_ref().map(|name| name.former_spelling(|word| digest("word", word))),
            words: patient.name.as_ref().map(|name| name.spelling(|word| digest("word", word))),
            phone: patient.phone.as_ref().map(|phone| digest("phone", phone.canonical())),
            chart: patient.charts.first().map(|chart| digest("chart", chart)),
            born: patient.born.map(|born| digest("born", &born.to_string())),
            cpf: patient.cpf.as_ref().map(|cpf| digest("cpf", cpf.digits())),
            salt,
        }
    }

    pub fn likeness(&self, keys: &Keys, name: &Name) -> Option<Likeness> {
        let disguise = |word: &str| digest(keys, &self.salt, "word", word);
        match &self.words {
            Some(words) => Some(name.likeness_to(words, disguise)),
            None => Some(name.likeness_to_former(self.name.as_ref()?, disguise)),
        }
    }

    pub fn has_a_phone(&self) -> bool {
        self.phone.is_some()
    }

    pub fn has_phone(&self, keys: &Keys, phone: &Phone) -> Option<bool> {
        let kept = self.phone.as_ref()?;
        Some(phone.canonical_forms().any(|form| *kept == digest(keys, &self.salt, "phone", &form)))
    }

    pub fn was_born(&self, keys: &Keys, born: Date) -> Option<bool> {
        Some(*self.born.as_ref()? == digest(keys, &self.salt, "born", &born.to_string()))
    }

    pub fn has_cpf(&self, keys: &Keys, cpf: &Cpf) -> Option<bool> {
        Some(*self.cpf.as_ref()? == digest(keys, &self.salt, "cpf", cpf.digits()))
    }

    pub fn has_chart(&self, keys: &Keys, chart: &str) -> Option<bool> {
        Some(*self.chart.as_ref()? == digest(keys, &self.salt, "chart", chart))
    }
}

fn digest(keys: &Keys, salt: &str, fact: &str, text: &str) -> String {
    keys.digest(&["fingerprint", salt, fact, text]).as_str()[..DIGEST_CHARACTERS].to_owned()
}
