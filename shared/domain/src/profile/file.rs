use std::{collections::BTreeMap, fmt, ops::Range};

use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use toml::{
    Spanned,
    de::{DeTable, Deserializer},
};

use super::{
    facts::Fact,
    rules::Rules,
    tidying::{FACTS, tables_of, tidy},
    wording::{GIVEN_TWICE, advice, in_plain_words},
};

pub const MAX_PROFILE_BYTES: usize = 32 << 10;
const QUOTED_CHARACTERS: usize = 120;

/// A profile that is valid TOML, and whose `[rules]` and `[facts]` were read. The provider reads the other sections.
pub struct ProfileFile {
    text: String,
    pub rules: Rules,
    pub facts: Vec<Fact>,
    sections: Vec<Spanned<String>>,
    refuses_slips: bool,
}

/// What is wrong with a profile, for its author.
#[derive(Debug)]
pub struct Mistake {
    /// The line's number and its text.
    line: Option<(usize, String)>,
    cause: String,
}

#[derive(Deserialize)]
struct Common {
    #[serde(default)]
    rules: Rules,
}

impl ProfileFile {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        if text.len() > MAX_PROFILE_BYTES {
            return Err(Mistake::too_large());
        }
        // Text that was copied from a web page or a chat has no-break spaces, which nobody can see.
        let text = text.trim_start_matches('\u{feff}').replace('\u{a0}', " ").replace("\r\n", "\n").replace('\r', "\n");
        let mut file =
            Self { text, rules: Rules::default(), facts: Vec::new(), sections: Vec::new(), refuses_slips: false };
        file.sections = file.read::<BTreeMap<Spanned<String>, IgnoredAny>>()?.into_keys().collect();
        let rules = file.sections.extract_if(.., |name| name.as_ref() == "rules").next();
        file.sections.retain(|name| name.as_ref() != FACTS);
        file.facts = Fact::read_all(&file)?;
        file.sections.sort_by_key(|name| name.span().start);
        file.rules = file.read::<Common>()?.rules;
        match rules.filter(|_| file.rules.leave_no_time()) {
            Some(rules) => {
                Err(file.mistake(rules.span(), "notice_minutes goes past horizon_days, so nothing could be booked"))
            }
            None => Ok(file),
        }
    }

    /// For a profile that is being checked, and is not yet in force.
    pub fn refusing_slips(self) -> Self {
        Self { refuses_slips: true, ..self }
    }

    /// A slip can be read, but is unlikely to be meant. A stored profile may have one, and must not stop its clinic.
    pub(crate) fn slip(&self, span: Range<usize>, cause: Option<String>) -> Result<(), Mistake> {
        match cause.map(|cause| self.mistake(span, cause)) {
            Some(slip) if self.refuses_slips => return Err(slip),
            Some(slip) => tracing::warn!(cause = %slip, "the profile has a slip; mend it and push it again"),
            None => {}
        }
        Ok(())
    }

    /// The sections besides `[rules]` and `[facts]`, in the file's order and in lower case.
    pub fn sections(&self) -> &[Spanned<String>] {
        &self.sections
    }

    /// Reads the sections that `T` has fields for.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        T::deserialize(Deserializer::from(self.tree()?)).map_err(|error| self.reworded(&error, in_plain_words))
    }

    /// Fails at the first of `keys` that a section has: a rule that `provider` cannot keep must not vanish.
    pub fn refuse_keys(&self, keys: &[&str], provider: &str) -> Result<(), Mistake> {
        let mut tree = self.tree()?;
        let sections = tree.get_mut().iter_mut().filter(|(name, _)| name.as_ref() != FACTS);
        let given = sections.flat_map(|(_, section)| tables_of(section.get_mut())).flat_map(|table| table.keys());
        match given.filter(|key| keys.contains(&&**key.as_ref())).min_by_key(|key| key.span().start) {
            Some(key) => Err(self.mistake(key.span(), format!("{provider} cannot use `{}`; remove it", key.as_ref()))),
            None => Ok(()),
        }
    }

    fn tree(&self) -> Result<Spanned<DeTable<'_>>, Mistake> {
        // The reader may report a later line first, which is wrong only because an earlier one is.
        let (mut tree, errors) = DeTable::parse_recoverable(&self.text);
        if let Some(error) = errors.iter().min_by_key(|error| error.span().map_or(usize::MAX, |span| span.start)) {
            return Err(self.reworded(error, advice));
        }
        tidy(tree.get_mut()).map_err(|span| self.mistake(span, GIVEN_TWICE))?;
        Ok(tree)
    }

    fn reworded(&self, error: &toml::de::Error, reword: fn(&str, &str) -> String) -> Mistake {
        match error.span() {
            Some(span) => self.mistake(span.clone(), reword(error.message(), &self.line_at(&span).1)),
            None => Mistake::of_the_file(error.message()),
        }
    }

    pub(crate) fn as_written(&self, span: Range<usize>) -> &str {
        self.text.get(span).unwrap_or_default()
    }

    pub fn mistake(&self, span: Range<usize>, cause: impl Into<String>) -> Mistake {
        Mistake { line: Some(self.line_at(&span)), cause: cause.into() }
    }

    fn line_at(&self, span: &Range<usize>) -> (usize, String) {
        let before = self.text.bytes().take(span.start).filter(|byte| *byte == b'\n').count();
        let line = self.text.lines().nth(before).unwrap_or_default().trim();
        (before + 1, line.chars().filter(|character| !character.is_control()).collect())
    }
}

impl Mistake {
    pub fn too_large() -> Self {
        Self::of_the_file("the file has over 32 KiB, the most that a profile may have")
    }

    pub fn of_the_file(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.line {
            Some((number, text)) => {
                write!(formatter, "line {number}: {}\n  {text:.QUOTED_CHARACTERS$}", self.cause.trim())
            }
            None => formatter.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Mistake {}
