//! What a patient is called in a message.

use std::collections::HashMap;

use super::{
    name::{Name, is_a_title},
    phone::Phone,
    spelling::{PARTICLES, is_in_a_word, is_mark},
    text::fold,
};

/// Enough for a double name, and to tell it from a relative's.
const WORDS_TO_GREET_BY: usize = 6;

impl Name {
    /// Only its first words, for a list of thousands in which it serves for a greeting alone.
    pub fn shortened(&self) -> Option<Self> {
        Self::parse(&Vec::from_iter(self.without_title().split(' ').take(WORDS_TO_GREET_BY)).join(" ")).ok()
    }

    /// The first name, unless that is an initial, a number, an address or a lone title.
    pub fn greeting(&self) -> Option<&str> {
        let first = self.without_title().split(' ').find(|word| !is_a_particle(word))?.trim_end_matches('.');
        Some(first).filter(|word| can_be_spoken(word) && !is_a_title(word))
    }

    /// With the second name too, as in Maria Clara or Maria de Fátima.
    fn longer_greeting(&self) -> Option<String> {
        let words = Vec::from_iter(self.without_title().split(' ').skip_while(|word| is_a_particle(word)));
        let second = (1..words.len()).find(|index| !is_a_particle(words[*index]))?;
        let is_initial = words[second]
            .strip_suffix('.')
            .is_some_and(|word| word.len() == 1 && word.chars().all(char::is_alphabetic));
        (can_be_spoken(words[second]) || is_initial).then(|| words[..=second].join(" "))
    }
}

/// The greeting for each patient of one answer, in order. Two on one phone who share it get their second names too.
pub fn greetings<'a>(patients: impl IntoIterator<Item = (Option<&'a Phone>, Option<&'a Name>)>) -> Vec<Option<String>> {
    let household = |phone: Option<&Phone>, name: &'a Name| {
        (phone.and_then(|phone| phone.canonical_forms().min()), name.spelling.0.first().map(|word| word.sound()))
    };
    let patients = Vec::from_iter(patients);
    let mut namesakes: HashMap<_, HashMap<&str, &Name>> = HashMap::new();
    for (phone, name) in patients.iter().filter_map(|(phone, name)| Some((*phone, (*name)?))) {
        namesakes.entry(household(phone, name)).or_default().insert(name.as_given(), name);
    }
    let greet = |(phone, name): (Option<&Phone>, Option<&'a Name>)| {
        let (name, first) = (name?, name?.greeting()?);
        let is_shared = namesakes[&household(phone, name)].values().any(|other| !name.likeness(other).is_alike());
        Some(name.longer_greeting().filter(|_| is_shared).unwrap_or_else(|| first.to_owned()))
    };
    patients.into_iter().map(greet).collect()
}

fn is_a_particle(word: &str) -> bool {
    PARTICLES.contains(&fold(word).as_str())
}

fn can_be_spoken(word: &str) -> bool {
    word.chars().all(|it| is_in_a_word(it) && !it.is_numeric() || is_mark(it)) && fold(word).chars().count() > 1
}
