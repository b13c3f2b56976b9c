//! The section `[facts]`: what the agent may tell anyone about the clinic.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::file::{Mistake, ProfileFile};
use crate::values::{PARTICLES, fold, trim};

const MOST_FACTS: usize = 50;
const MAX_NAME_CHARACTERS: usize = 100;
const MAX_TEXT_CHARACTERS: usize = 1_000;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Fact {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize)]
struct Sections {
    #[serde(default)]
    facts: BTreeMap<String, Spanned<Value>>,
}

impl Fact {
    /// In the file's order.
    pub(super) fn read_all(file: &ProfileFile) -> Result<Vec<Self>, Mistake> {
        let mut given = Vec::from_iter(file.read::<Sections>()?.facts);
        given.sort_by_key(|(_, value)| value.span().start);
        if let Some((_, extra)) = given.get(MOST_FACTS) {
            return Err(file.mistake(extra.span(), format!("a profile may have at most {MOST_FACTS} facts")));
        }
        let read = |(name, value): &(String, Spanned<Value>)| {
            Self::read(name, value, file).map_err(|cause| file.mistake(value.span(), cause))
        };
        given.iter().map(read).collect()
    }

    fn read(name: &str, value: &Spanned<Value>, file: &ProfileFile) -> Result<Self, &'static str> {
        let text = match value.as_ref() {
            Value::String(text) => Some(trim(text).to_owned()),
            Value::Integer(_) | Value::Float(_) | Value::Datetime(_) => Some(file.as_written(value.span()).to_owned()),
            Value::Array(items) => items.iter().map(Value::as_str).collect::<Option<Vec<_>>>().map(|it| it.join(", ")),
            Value::Boolean(_) | Value::Table(_) => None,
        };
        let text = text.ok_or("a fact is a name and a text, each in quotes, such as \"Estacionamento\" = \"Sim.\"")?;
        if !(1..=MAX_NAME_CHARACTERS).contains(&trim(name).chars().count()) {
            return Err("a fact's name must have from 1 to 100 characters");
        }
        if !(1..=MAX_TEXT_CHARACTERS).contains(&text.chars().count()) {
            return Err("a fact's text must have from 1 to 1,000 characters");
        }
        Ok(Self { name: trim(name).to_owned(), text })
    }

    /// Those whose name or text has each word of `query`. When none has, all: the model reads better than this filter.
    pub fn matching(mut facts: Vec<Self>, query: &str) -> Vec<Self> {
        let query = fold(query);
        let words = Vec::from_iter(query.split(|it: char| !it.is_alphanumeric()).filter(|it| !PARTICLES.contains(it)));
        let matches = |fact: &Self| {
            let whole = fold(&format!("{} {}", fact.name, fact.text));
            words.iter().all(|word| whole.contains(word))
        };
        if facts.iter().any(matches) {
            facts.retain(matches);
        }
        facts
    }

    /// In English, for the operator.
    pub fn describe(&self) -> String {
        format!("Fact \"{}\": {}", self.name, self.text.replace('\n', "\n  "))
    }
}
