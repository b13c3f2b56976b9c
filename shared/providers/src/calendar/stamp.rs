//! The line that we write in each row of ours. It outlives the ledger, and goes with a row that staff move.

use std::fmt;

const OPENING: &str = "Agendado pelo assistente";
const SEPARATOR: &str = " | ";
const GIVEN_TITLE: &str = "título livre";

/// Who made a row, as far as the row itself tells.
#[derive(Clone)]
pub(crate) enum Origin {
    /// The calendar does not show the field that would tell.
    Unknown,
    Unstamped,
    Ours(Box<Stamp>),
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Stamp {
    /// That of the claim which made the row.
    pub reference: String,
    /// Digits that were written with no plus sign, and could pass for a Brazilian number.
    pub foreign_phone: Option<String>,
    pub professional: Option<String>,
    pub service: Option<String>,
    /// The agent gave the title, so a service that it names means nothing.
    pub has_given_title: bool,
}

impl Origin {
    pub(crate) fn of(line: &str) -> Self {
        let mut parts = line.trim().split(SEPARATOR);
        if parts.next() != Some(OPENING) {
            return Self::Unstamped;
        }
        let value = |label: &str| parts.clone().find_map(|part| part.strip_prefix(label)).map(str::to_owned);
        value("ref: ").map_or(Self::Unstamped, |reference| {
            Self::Ours(Box::new(Stamp {
                reference,
                foreign_phone: value("telefone: +"),
                professional: value("profissional: "),
                service: value("serviço: "),
                has_given_title: parts.clone().any(|part| part == GIVEN_TITLE),
            }))
        })
    }
}

/// The labels belong to the stored format.
impl fmt::Display for Stamp {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{OPENING}{SEPARATOR}ref: {}", self.reference)?;
        let labelled = [
            ("telefone: +", &self.foreign_phone),
            ("profissional: ", &self.professional),
            ("serviço: ", &self.service),
        ];
        for (label, value) in labelled {
            if let Some(value) = value {
                write!(formatter, "{SEPARATOR}{label}{}", value.replace(['|', '\n', '\r'], " "))?;
            }
        }
        if self.has_given_title { write!(formatter, "{SEPARATOR}{GIVEN_TITLE}") } else { Ok(()) }
    }
}
