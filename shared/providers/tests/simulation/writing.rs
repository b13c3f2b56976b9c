//! The ways in which people write one name or one phone.

use crate::people::Phone;

const TITLES: [&str; 3] = ["Sra. ", "Dona ", "Sr "];

#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub style: u8,
    /// A planted flaw: each name is one word, so that only equal names are alike.
    pub joins_words: bool,
}

impl Pen {
    pub(crate) const PLAIN: Self = Self { style: 1, joins_words: false };

    /// In capitals, with a title or an emoji, or with the surnames first.
    pub(crate) fn name(self, name: &str) -> String {
        match (self.style % 11, name.split_once(' ')) {
            (2, Some((first, rest))) if !self.joins_words => format!("{rest}, {first}").to_uppercase(),
            (3, _) if !self.joins_words => format!("🌸 {name}"),
            _ => self.name_in_a_title(name),
        }
    }

    pub(crate) fn name_in_a_title(self, name: &str) -> String {
        match self.style % 11 {
            _ if self.joins_words => name.replace([' ', '.'], ""),
            0 | 4 => name.to_uppercase(),
            5 => format!("{}{name}", TITLES[usize::from(self.style) % TITLES.len()]),
            6 => name.replace('í', "i").replace('Á', "A"),
            _ => name.to_owned(),
        }
    }

    /// Only a Brazilian number is ever written with no plus sign.
    pub(crate) fn phone(self, phone: Phone) -> String {
        match (phone.national(), self.style % 4) {
            (Some(national), 0) => national.to_owned(),
            (Some(national), 1) => format!("({}) {}", &national[..2], &national[2..]),
            (Some(national), 2) => format!("55{}{}", &national[..2], &national[3..]),
            _ => format!("+{}", phone.0),
        }
    }

    /// Staff may put a note or a landline beside it.
    pub(crate) fn stored_phone(self, phone: Phone) -> String {
        match self.style % 7 {
            0 => format!("{} (mãe)", self.phone(phone)),
            1 if phone.national().is_some() => format!("(11) 3222-1100 / {}", self.phone(phone)),
            _ => self.phone(phone),
        }
    }
}
