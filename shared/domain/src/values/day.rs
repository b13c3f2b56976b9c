//! A day as people write it, who leave out what the context tells.

use jiff::civil::Date;

use super::{
    text::{fold, is_digits},
    time::{YEARS, parse_date},
};

pub const MONTH_NAMES: [&str; 12] = [
    "janeiro",
    "fevereiro",
    "março",
    "abril",
    "maio",
    "junho",
    "julho",
    "agosto",
    "setembro",
    "outubro",
    "novembro",
    "dezembro",
];
/// It has a 29/02.
const LEAP_YEAR: i16 = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WrittenDay {
    Whole(Date),
    /// As month and day.
    WithoutYear(i8, i8),
    /// The 20 of `20 a 22/01`.
    WithoutMonth(i8),
}

impl WrittenDay {
    /// Reads what [`parse_date`] does, `20/01/27`, `20/01`, `20 de janeiro` or `20`, folded.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = with_month_in_digits(text.trim());
        let without_year = || parse_date(&format!("{text}/{LEAP_YEAR}")).ok();
        let with_short_year = || {
            let (day_and_month, year) = text.rsplit_once(['/', '.']).filter(|_| !text.contains('-'))?;
            parse_date(&format!("{day_and_month}/20{year}")).ok().filter(|_| year.len() == 2)
        };
        match parse_date(&text).ok().or_else(with_short_year) {
            Some(date) => Some(Self::Whole(date)),
            None if is_digits(&text) => text.parse().ok().map(Self::WithoutMonth),
            None => without_year().map(|date| Self::WithoutYear(date.month(), date.day())),
        }
    }

    /// With the month and the year that it shares with a `later` day of the same phrase.
    pub(crate) fn before(self, later: Self) -> Option<Self> {
        match (self, later) {
            (Self::WithoutMonth(day), Self::Whole(later)) => later.with().day(day).build().ok().map(Self::Whole),
            (Self::WithoutMonth(day), Self::WithoutYear(month, _)) => {
                Date::new(LEAP_YEAR, month, day).ok().map(|_| Self::WithoutYear(month, day))
            }
            (Self::WithoutYear(month, day), Self::Whole(later)) => {
                // December goes before January, but 22/07 before 08/07 is a slip.
                let year = later.year() - i16::from(month - later.month() > 6);
                Date::new(year, month, day).ok().map(Self::Whole)
            }
            _ => Some(self),
        }
    }

    /// With no year, it is the first such day from `earliest` on.
    pub(crate) fn next_from(self, earliest: Date) -> Option<Date> {
        match self {
            Self::Whole(date) => Some(date),
            Self::WithoutYear(month, day) => (earliest.year()..=*YEARS.end())
                .find_map(|year| Date::new(year, month, day).ok().filter(|date| *date >= earliest)),
            Self::WithoutMonth(_) => None,
        }
    }
}

/// Turns the `1o de maio de 2027` that a folded text begins with into `1/5/2027`. Any other text stays as it is.
pub(super) fn with_month_in_digits(text: &str) -> String {
    let in_digits = || {
        let (day, rest) = text.split_once(" de ")?;
        let day = Some(day.trim_end_matches(['o', '°'])).filter(|day| is_digits(day))?;
        let (word, rest) = rest.split_at(rest.find(|it: char| !it.is_alphabetic()).unwrap_or(rest.len()));
        let month = 1 + MONTH_NAMES.map(fold).iter().position(|month| [month, &month[..3]].contains(&word))?;
        let rest = rest.trim_start_matches('.');
        Some(rest.strip_prefix(" de ").map_or(format!("{day}/{month}{rest}"), |year| format!("{day}/{month}/{year}")))
    };
    in_digits().unwrap_or_else(|| text.to_owned())
}
