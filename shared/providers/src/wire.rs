use agenda_domain::values::trim;
use serde::Deserialize;

/// A value that a provider sends now as a number, now as a string.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(from = "NumberOrText")]
pub(crate) struct Text(String);

#[derive(Deserialize)]
#[serde(untagged)]
enum NumberOrText {
    Number(u64),
    Text(String),
}

impl From<NumberOrText> for Text {
    fn from(value: NumberOrText) -> Self {
        match value {
            NumberOrText::Number(number) => Self(number.to_string()),
            NumberOrText::Text(text) => Self(text),
        }
    }
}

impl Text {
    /// No id or name is this long; one that is would bloat the ledger's record.
    const MAX_BYTES: usize = 1_024;

    /// `None` when blank.
    pub(crate) fn get(&self) -> Option<&str> {
        Some(trim(&self.0)).filter(|text| !text.is_empty() && text.len() <= Self::MAX_BYTES)
    }
}

/// The text of a field that may also be missing or null.
pub(crate) fn text(field: &Option<Text>) -> Option<String> {
    field.as_ref()?.get().map(str::to_owned)
}

/// For a name that is repeated in each of many items.
pub(crate) fn label(field: &Option<Text>) -> Option<String> {
    Some(field.as_ref()?.get()?.chars().take(100).collect())
}
