//! How far two names may be one person's. It works on disguised words too, so that the ledger needs no name.

use super::spelling::{SUFFIXES, Spelling, Word};

pub(super) const BEGIN_DOUBLE_NAMES: [&str; 9] =
    ["maria", "ana", "joao", "jose", "luiz", "luis", "pedro", "paulo", "carlos"];

#[derive(Clone, Copy)]
pub struct Likeness {
    equal: bool,
    /// The shorter's words all stand in the longer, in order.
    contained: bool,
    first_names_differ: bool,
    /// As João Silva and João Silva Filho.
    generations_differ: bool,
    /// As Maria Clara and Maria José.
    double_names_differ: bool,
}

/// What else is known to agree between two records of a person.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Proof {
    None,
    BirthDate,
    BirthDateAndCpf,
}

fn stand_in(shorter: &[&Word], longer: &[&Word]) -> bool {
    let mut rest = longer.iter();
    shorter.iter().all(|word| rest.any(|other| word.stands_for(other)))
}

/// Both are the words after the first name. The D of D'Ajuda is no second name.
fn has_second_name_of(words: &[&Word], others: &[&Word]) -> bool {
    let second = others.iter().find(|word| !word.is_literal).or(others.first());
    second.is_none_or(|second| words.iter().any(|word| word.stands_for(second)))
}

impl Likeness {
    const STRANGERS: Self = Self {
        equal: false,
        contained: false,
        first_names_differ: true,
        generations_differ: false,
        double_names_differ: false,
    };

    /// By the readings that agree best. Both spellings were made with `disguise`.
    pub(super) fn between(mine: &Spelling, theirs: &Spelling, disguise: &impl Fn(&str) -> String) -> Self {
        let pairs =
            mine.readings().flat_map(|mine| theirs.readings().map(move |theirs| Self::of(&mine, &theirs, disguise)));
        pairs.fold(Self::STRANGERS, Self::or_closer)
    }

    fn of(mine: &[&Word], theirs: &[&Word], disguise: &impl Fn(&str) -> String) -> Self {
        let ([first, later @ ..], [their_first, their_later @ ..]) = (mine, theirs) else { return Self::STRANGERS };
        if !first.sounds_like(their_first) {
            return Self::STRANGERS;
        }
        let have_surnames = !later.is_empty() && !their_later.is_empty();
        let suffix = |words: &[&Word]| {
            SUFFIXES.iter().position(|suffix| words.last().is_some_and(|last| last.sound() == disguise(suffix)))
        };
        Self {
            equal: mine.iter().map(|word| &word.letters).eq(theirs.iter().map(|word| &word.letters)),
            contained: stand_in(later, their_later) || stand_in(their_later, later),
            first_names_differ: false,
            generations_differ: have_surnames && suffix(later) != suffix(their_later),
            double_names_differ: have_surnames
                && !has_second_name_of(later, their_later)
                && !has_second_name_of(their_later, later)
                && BEGIN_DOUBLE_NAMES.iter().any(|name| first.sound() == disguise(name)),
        }
    }

    pub(super) fn or_closer(self, other: Self) -> Self {
        let closeness = |it: &Self| {
            let differences = [it.first_names_differ, it.double_names_differ, it.generations_differ];
            (it.is_alike(), it.equal, differences.map(|differs| !differs), it.contained)
        };
        std::cmp::max_by_key(self, other, closeness)
    }

    pub fn is_equal(self) -> bool {
        self.equal
    }

    /// One may be the other, completed or shortened.
    pub fn is_alike(self) -> bool {
        self.contained && !self.conflicts(Proof::None)
    }

    /// They are two people's names. A pair that is neither alike nor in conflict may be a married name, or a namesake.
    pub fn conflicts(self, proof: Proof) -> bool {
        self.first_names_differ
            || self.generations_differ && proof < Proof::BirthDate
            || self.double_names_differ && proof < Proof::BirthDateAndCpf
    }
}
