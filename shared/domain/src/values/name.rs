use super::{
    escapes::unescape,
    likeness::Likeness,
    spelling::{FormerSpelling, PARTICLES, SUFFIXES, Spelling, is_apostrophe, is_in_a_word, is_mark},
    text::{Problem, fold, is_invisible, trim},
};

pub(super) const MAX_CHARACTERS: usize = 200;
const RELATIVES: [&str; 14] = [
    "mae", "pai", "avo", "tia", "tio", "irma", "irmao", "filha", "filho", "neta", "neto", "esposa", "esposo", "marido",
];
const TITLES: [&str; 16] = [
    "sr",
    "sra",
    "srta",
    "senhor",
    "senhora",
    "senhorita",
    "dona",
    "seu",
    "dr",
    "dra",
    "doutor",
    "doutora",
    "prof",
    "profa",
    "professor",
    "professora",
];

/// A patient's name. Two are equal when they differ only in case, accents, spacing, particles, marks, symbols or a
/// title.
#[derive(Clone)]
pub struct Name {
    /// What the ledger's older digests were made of.
    typed: String,
    cleaned: String,
    bare: String,
    pub(super) spelling: Spelling,
}

impl Name {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let cleaned = clean(text);
        if cleaned.chars().count() > MAX_CHARACTERS {
            return Err("deve ter no máximo 200 caracteres");
        }
        let bare = without_symbols(&first_name_first(&cleaned));
        let spelling = Spelling::of(&bare);
        if spelling.0.is_empty() {
            return Err("deve ser o nome do paciente");
        }
        Ok(Self { typed: trim(text).to_owned(), cleaned, bare, spelling })
    }

    /// What we write in an agenda: on one line, with escapes decoded and nothing invisible.
    pub fn as_given(&self) -> &str {
        &self.cleaned
    }

    /// What we write in a chart, or search for: the first name first, with no title and no symbols around its words.
    pub fn without_title(&self) -> &str {
        &self.bare
    }

    /// The form that the ledger's format 1 made its keys from. It keeps dots.
    pub fn comparable(&self) -> String {
        fold(&self.typed).split(' ').filter(|word| !PARTICLES.contains(word)).collect::<Vec<_>>().join(" ")
    }

    /// The same for names that are equal.
    pub(crate) fn letters(&self) -> String {
        self.spelling.0.iter().map(|word| word.letters.as_str()).collect()
    }

    pub fn has_a_surname(&self) -> bool {
        self.spelling.0.len() > 1
    }

    pub fn likeness(&self, other: &Self) -> Likeness {
        Likeness::between(&self.spelling, &other.spelling, &str::to_owned)
    }

    pub(crate) fn spelling(&self, disguise: impl Fn(&str) -> String) -> Spelling {
        self.spelling.disguised(&disguise)
    }

    pub(crate) fn likeness_to(&self, other: &Spelling, disguise: impl Fn(&str) -> String) -> Likeness {
        Likeness::between(&self.spelling(&disguise), other, &disguise)
    }

    pub(crate) fn former_spelling(&self, disguise: impl Fn(&str) -> String) -> FormerSpelling {
        FormerSpelling::of(&self.typed, &disguise)
    }

    pub(crate) fn likeness_to_former(&self, other: &FormerSpelling, disguise: impl Fn(&str) -> String) -> Likeness {
        let theirs = other.spelling();
        let as_before = Likeness::between(&self.former_spelling(&disguise).spelling(), &theirs, &disguise);
        as_before.or_closer(self.likeness_to(&theirs, disguise))
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.likeness(other).is_equal()
    }
}

pub(super) fn is_a_title(word: &str) -> bool {
    TITLES.contains(&fold(word).as_str())
}

fn clean(text: &str) -> String {
    let decoded = ["\\n", "\\r", "\\t"].iter().fold(unescape(text), |text, escape| text.replace(escape, " "));
    let visible = decoded.replace(|character| is_invisible(character) || character == '\u{61c}', "");
    Vec::from_iter(visible.split_whitespace()).join(" ")
}

/// `MELO, RITA` is Rita Melo, but `Ivo Reis, Filho` is in order, and `Rita Melo, mãe do João` ends with a remark.
fn first_name_first(text: &str) -> String {
    let is_a_remark = |after: &str| {
        let folded = fold(after);
        let mut words = folded.split_whitespace();
        words.next().is_some_and(|word| RELATIVES.contains(&word))
            && words.next().is_some_and(|word| ["de", "do", "da"].contains(&word))
    };
    let text = text.split_once(',').filter(|(_, after)| is_a_remark(after)).map_or(text, |(name, _)| name);
    let goes_first = |after: &str| {
        let Spelling(words) = Spelling::of(after);
        let is_suffix = matches!(&words[..], [only] if SUFFIXES.contains(&only.sound()));
        !is_suffix
            && !after.contains(',')
            && words.first().is_some_and(|word| word.letters.starts_with(char::is_alphabetic))
    };
    match text.split_once(',').filter(|(_, after)| goes_first(after)) {
        Some((before, after)) if is_a_title(before.trim_end_matches(['.', ' '])) => after_titles(after).to_owned(),
        Some((before, after)) => format!("{} {}", after_titles(after), after_titles(before)),
        None => after_titles(text).to_owned(),
    }
}

/// A title that nothing follows is all the name there is.
fn after_titles(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|character| !is_in_a_word(character));
        let (word, rest) = text.split_at(text.find(|character| !is_in_a_word(character)).unwrap_or(text.len()));
        let rest = [".ª", "(a)", ".(a)"].iter().find_map(|feminine| rest.strip_prefix(feminine)).unwrap_or(rest);
        if !is_a_title(word) || rest.starts_with(is_mark) || Spelling::of(rest).0.is_empty() {
            return text;
        }
        text = rest;
    }
}

/// Punctuation inside a word stays, so that an address is not taken for a first name.
fn without_symbols(text: &str) -> String {
    let divides = |it: char| it == ' ' || it == ',' || !it.is_ascii() && !is_in_a_word(it) && !is_mark(it);
    let mut bare = String::new();
    for piece in text.split(divides).map(|piece| piece.trim_start_matches(|it| !is_in_a_word(it))) {
        let word = piece.trim_end_matches(|it| !is_in_a_word(it));
        if word.is_empty() {
            continue;
        }
        if !bare.is_empty() && !bare.ends_with(is_apostrophe) {
            bare.push(' ');
        }
        bare += word;
        // An abbreviation keeps its dot, and D' Ávila is one word.
        let is_kept = |next: &char| *next == '.' || is_apostrophe(*next) && word.chars().count() == 1;
        bare.extend(piece[word.len()..].chars().next().filter(is_kept));
    }
    bare
}
