//! A patient's name in the free text of a title, as in `Limpeza Marina Tavares - Dra. Ana`.

use std::ops::Range;

use super::{
    likeness::{BEGIN_DOUBLE_NAMES, Proof},
    name::{MAX_CHARACTERS, Name},
    spelling::{SUFFIXES, Spelling, Word, is_in_a_word, sound_of},
    text::{fold, is_dash},
};

impl Name {
    /// Whether `title` holds the first name as a whole word, and the words after it are not another person's.
    /// `others` are the bytes of the title that professionals' and services' names take.
    pub fn is_named_in(&self, title: &str, others: &[Range<usize>]) -> bool {
        let first = self.spelling.0.first().map_or("", |word| word.sound());
        let is_free =
            |word: &Range<usize>| !others.iter().any(|other| other.start < word.end && word.start < other.end);
        let words = Vec::from_iter(words_of(title).filter(is_free));
        let sound = |word: &Range<usize>| sound_of(&fold(&title[word.clone()]));
        (0..words.len()).any(|index| {
            // Clara is not Ana Clara.
            let is_second_name = || {
                words[..index].last().is_some_and(|before| {
                    title[before.end..words[index].start].trim().is_empty()
                        && BEGIN_DOUBLE_NAMES.contains(&sound(before).as_str())
                })
            };
            first.starts_with(&sound(&words[index]))
                && !is_second_name()
                && Self::parse(self.mention_at(title, &words[index..]))
                    .is_ok_and(|named| !named.likeness(self).conflicts(Proof::None))
        })
    }

    /// The name that begins with the first of `words`.
    fn mention_at<'t>(&self, title: &'t str, words: &[Range<usize>]) -> &'t str {
        let is_suffix = |name: &[Word]| name.iter().any(|word| SUFFIXES.contains(&word.sound()));
        // What follows Filho is a remark, unless this is a name such as Ivo Neto Reis.
        let ends_at_a_suffix = !self.spelling.0.split_last().is_some_and(|(_, before)| is_suffix(before));
        let Range { start, mut end } = words[0];
        for word in &words[1..] {
            if ends_a_name(&title[end..word.start]) || word.end - start > MAX_CHARACTERS {
                break;
            }
            end = word.end;
            if ends_at_a_suffix && is_suffix(&Spelling::of(&title[word.clone()]).0) {
                break;
            }
        }
        &title[start..end]
    }
}

/// Whether what stands between two words is a dash, another name or the like. A bare hyphen joins them.
fn ends_a_name(gap: &str) -> bool {
    let is_a_dash = gap.contains(is_dash) && !["-", "\u{2010}", "\u{2011}"].contains(&gap);
    is_a_dash || gap.contains(|character| is_in_a_word(character) || "()[]|/,;:\n".contains(character))
}

fn words_of(text: &str) -> impl Iterator<Item = Range<usize>> {
    let gaps = text.match_indices(|character| !is_in_a_word(character)).chain([(text.len(), "")]);
    let runs = gaps.scan(0, |start, (end, gap)| Some(std::mem::replace(start, end + gap.len())..end));
    runs.filter(|run| !run.is_empty())
}
