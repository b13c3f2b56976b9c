//! Field types for providers' replies. None buffers what it skips, so memory follows only what is kept.

use std::{fmt, marker::PhantomData};

use agenda_domain::values::{is_digits, parse_date, trim};
use jiff::civil::Date;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error, SeqAccess, Visitor},
};
use serde_json::{Value, value::RawValue};

/// A longer list makes its reply unreadable: as items, 8 MiB of `{},` would not fit in a function's memory.
const MAX_LIST_ITEMS: usize = 10_000;
/// A name is repeated in each of many slots, and kept in the ledger.
const MAX_LABEL_CHARACTERS: usize = 100;
/// More than any preparation has. Compared word by word, a text takes many times its size.
const MAX_TEXT_CHARACTERS: usize = 5_000;

/// A value that comes now as a number, now as a string. It is absent when blank or of any other type, and an
/// overlong one is cut.
#[derive(Default)]
pub(crate) struct NumberOrText(Option<String>);

impl NumberOrText {
    pub(crate) fn get(&self) -> Option<&str> {
        self.0.as_deref().map(trim).filter(|text| !text.is_empty())
    }

    pub(crate) fn owned(&self) -> Option<String> {
        self.get().map(str::to_owned)
    }

    pub(crate) fn number(&self) -> Option<u64> {
        self.get()?.parse().ok()
    }

    /// In eleven digits. A number has lost its leading zeros, and zeros alone stand for no CPF.
    pub(crate) fn cpf(&self) -> Option<String> {
        let digits = String::from_iter(self.get()?.chars().filter(char::is_ascii_digit));
        digits.contains(|digit| digit != '0').then(|| format!("{digits:0>11}"))
    }

    /// A time may follow it.
    pub(crate) fn date(&self) -> Option<Date> {
        self.get().and_then(|text| parse_date(text.get(..10).unwrap_or(text)).ok())
    }

    pub(crate) fn label(&self) -> Option<String> {
        Some(self.get()?.chars().take(MAX_LABEL_CHARACTERS).collect())
    }
}

impl<'de> Deserialize<'de> for NumberOrText {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        let json = <&RawValue>::deserialize(field)?.get();
        let text = if is_digits(json) { Some(json.to_owned()) } else { serde_json::from_str(json).unwrap_or(None) };
        Ok(Self(text.map(|text| match text.char_indices().nth(MAX_TEXT_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        })))
    }
}

/// An id as it is sent back: a number, unless it is none.
pub(crate) fn as_number(id: &str) -> Value {
    id.parse::<u64>().map_or_else(|_| id.into(), Value::from)
}

/// A part that only adorns its parent. When it cannot be read it is the default, and the parent stays readable.
#[derive(Default)]
pub(crate) struct Lenient<T>(pub T);

impl<'de, T: DeserializeOwned + Default> Deserialize<'de> for Lenient<T> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        Ok(Self(serde_json::from_str(<&RawValue>::deserialize(field)?.get()).unwrap_or_default()))
    }
}

pub(crate) struct List<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(field: D) -> Result<Self, D::Error> {
        field.deserialize_seq(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a list of at most {MAX_LIST_ITEMS} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<List<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element()? {
            if items.len() == MAX_LIST_ITEMS {
                return Err(A::Error::invalid_length(items.len() + 1, &self));
            }
            items.push(item);
        }
        Ok(List(items))
    }
}
