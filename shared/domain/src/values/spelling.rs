//! A name's words, in the form in which they are compared. The serde forms here are the ledger's stored format.

use serde::{Deserialize, Serialize};
use unicode_normalization::char::is_combining_mark;

use super::text::{fold, is_dash};

pub(crate) const PARTICLES: [&str; 6] = ["da", "de", "do", "das", "dos", "e"];
pub(super) const SUFFIXES: [&str; 6] = ["filho", "filha", "junior", "neto", "neta", "sobrinho"];
/// So many words with a mark are each read both joined and apart. Any more are read as the last of those is.
const MOST_CHOICES: usize = 3;

/// The words are plain in a name, and disguised in the ledger.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spelling(pub(super) Vec<Word>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Word {
    /// Without accents, apostrophes or hyphens.
    #[serde(rename = "w")]
    pub letters: String,
    #[serde(rename = "i")]
    initial: String,
    /// Where that is not its letters.
    #[serde(rename = "s", default, skip_serializing_if = "Option::is_none")]
    sound: Option<String>,
    /// One character that is no initial: a digit, or the D of D'Ávila.
    #[serde(rename = "l", default, skip_serializing_if = "std::ops::Not::not")]
    pub is_literal: bool,
    /// What its apostrophes and hyphens divide it into.
    #[serde(rename = "p", default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Word>,
}

/// A name as the ledger's format 2 first spelt it: each word that spaces and dots set apart, with its first letter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FormerSpelling(Vec<(String, String)>);

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '‛' | '`' | '´' | 'ʼ' | 'ʻ' | 'ʹ' | '′' | '＇')
}

pub(super) fn is_mark(character: char) -> bool {
    is_apostrophe(character) || is_dash(character)
}

/// A letter, an accent or a digit. What makes an emoji of the character before it counts as an accent in Unicode.
pub(super) fn is_in_a_word(character: char) -> bool {
    let is_accent = is_combining_mark(character) && !matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{20e3}');
    (character.is_alphanumeric() || is_accent) && !is_apostrophe(character)
}

/// One spelling for all that differ only in s/z, i/y, c/k, v/w, f/ph, t/th or a doubled letter.
pub(super) fn sound_of(letters: &str) -> String {
    // Initials and numerals, as in Pedro II, are not spoken as words.
    if letters.chars().all(|letter| letters.starts_with(letter)) {
        return letters.to_owned();
    }
    let mut sound = String::with_capacity(letters.len());
    for letter in letters.replace("ph", "f").chars() {
        let letter = match letter {
            'z' => 's',
            'y' => 'i',
            'k' => 'c',
            'w' => 'v',
            'h' if sound.ends_with('t') => continue,
            other => other,
        };
        if letter.is_numeric() || !sound.ends_with(letter) {
            sound.push(letter);
        }
    }
    sound
}

fn in_full(word: &str) -> &str {
    if word == "jr" { "junior" } else { word }
}

fn initial_of(word: &str) -> String {
    word.chars().take(1).collect()
}

impl Word {
    fn plain(letters: &str, is_a_part: bool) -> Self {
        let letters = in_full(letters);
        Self {
            letters: letters.to_owned(),
            initial: initial_of(letters),
            sound: Some(sound_of(letters)).filter(|sound| sound != letters),
            is_literal: letters.chars().count() == 1 && (is_a_part || letters.chars().all(char::is_numeric)),
            parts: Vec::new(),
        }
    }

    /// `None` for a particle. With its dot, E is an initial.
    fn read(written: &str) -> Option<Self> {
        let parts = written.split(is_mark).map(|part| fold(part).replace(|it: char| !it.is_alphanumeric(), ""));
        let parts = Vec::from_iter(parts.filter(|part| !part.is_empty()));
        let is_particle = |part: &str| PARTICLES.contains(&part) && !(part == "e" && written.ends_with('.'));
        match &parts[..] {
            [] => None,
            [whole] => (!is_particle(whole)).then(|| Self::plain(whole, false)),
            _ => Some(Self {
                parts: parts.iter().filter(|part| !is_particle(part)).map(|part| Self::plain(part, true)).collect(),
                ..Self::plain(&parts.concat(), false)
            }),
        }
    }

    pub(super) fn sound(&self) -> &str {
        self.sound.as_ref().unwrap_or(&self.letters)
    }

    /// A word of a former spelling has no sound, so its letters are compared too.
    pub(super) fn sounds_like(&self, other: &Self) -> bool {
        self.letters == other.letters || self.sound() == other.sound()
    }

    /// One letter stands for any word that begins with it.
    pub(super) fn stands_for(&self, other: &Self) -> bool {
        let abbreviates = |short: &Self, long: &Self| !short.is_literal && short.letters == long.initial;
        self.sounds_like(other) || abbreviates(self, other) || abbreviates(other, self)
    }

    fn disguised(&self, disguise: &impl Fn(&str) -> String) -> Self {
        Self {
            letters: disguise(&self.letters),
            initial: disguise(&self.initial),
            sound: self.sound.as_deref().map(disguise),
            is_literal: self.is_literal,
            parts: self.parts.iter().map(|part| part.disguised(disguise)).collect(),
        }
    }
}

impl Spelling {
    pub(super) fn of(text: &str) -> Self {
        let ends_a_word = |character: char| !is_in_a_word(character) && !is_mark(character);
        Self(text.split_inclusive(ends_a_word).filter_map(Word::read).collect())
    }

    pub(super) fn disguised(&self, disguise: &impl Fn(&str) -> String) -> Self {
        Self(self.0.iter().map(|word| word.disguised(disguise)).collect())
    }

    /// The ways to take the words with a mark: Villas-Bôas is both Villasboas and Villas Boas.
    pub(super) fn readings(&self) -> impl Iterator<Item = Vec<&Word>> {
        let choices = self.0.iter().filter(|word| !word.parts.is_empty()).count().min(MOST_CHOICES);
        (0..1_usize << choices).map(move |apart| {
            let (mut reading, mut marked) = (Vec::new(), 0);
            for word in &self.0 {
                if !word.parts.is_empty() && apart & (1 << marked.min(choices - 1)) != 0 {
                    reading.extend(&word.parts);
                } else {
                    reading.push(word);
                }
                marked += usize::from(!word.parts.is_empty());
            }
            reading
        })
    }
}

impl FormerSpelling {
    /// Any change to this hides stored claims from the names that found them.
    pub(super) fn of(typed: &str, disguise: &impl Fn(&str) -> String) -> Self {
        let folded = fold(typed);
        let words = folded.split_inclusive([' ', '.']).map(|piece| (piece.trim_end_matches([' ', '.']), piece == "e."));
        let words = words.filter(|(word, is_initial)| *is_initial || !word.is_empty() && !PARTICLES.contains(word));
        Self(words.map(|(word, _)| (disguise(in_full(word)), disguise(&initial_of(word)))).collect())
    }

    pub(super) fn spelling(&self) -> Spelling {
        Spelling(
            self.0.iter().cloned().map(|(letters, initial)| Word { letters, initial, ..Word::default() }).collect(),
        )
    }
}
