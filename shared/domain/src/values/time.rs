use std::ops::RangeInclusive;

use jiff::{
    Timestamp,
    civil::{Date, Time},
};

use super::{
    day::with_month_in_digits,
    text::{Problem, fold, is_digits},
};

/// Wide enough for any birth or appointment, and narrow enough that date arithmetic never overflows.
pub(super) const YEARS: RangeInclusive<i16> = 1900..=2999;

/// What may follow a time, and the hours of the day that it may then be. Midnight by any other name is ambiguous.
const PARTS_OF_THE_DAY: [(&str, RangeInclusive<i8>); 6] = [
    ("am", 0..=11),
    ("pm", 12..=23),
    ("da madrugada", 0..=6),
    ("da manha", 1..=11),
    ("da tarde", 12..=19),
    ("da noite", 18..=23),
];

/// From `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Interval {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Interval {
    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// Reads `1988-04-23`, `23/04/1988` or `23 de abril de 1988`. Workflows often append an ISO time, which is dropped.
pub fn parse_date(text: &str) -> Result<Date, Problem> {
    match split_date(&with_month_in_digits(&fold(text))) {
        Some((date, rest)) if rest.is_empty() || text.parse::<Date>().is_ok() || text.parse::<Timestamp>().is_ok() => {
            Ok(date)
        }
        _ => Err("deve ser uma data que exista, como AAAA-MM-DD ou DD/MM/AAAA"),
    }
}

/// Reads `14:30`, `14:30:00`, `14h30`, `as 14 horas`, `2h da tarde` or `2:00 pm`, folded.
pub fn parse_time_of_day(text: &str) -> Option<Time> {
    if let Some(time) = parse_clock(text) {
        return Some(time);
    }
    let text = ["as ", "a ", "ao "].iter().find_map(|at| text.strip_prefix(at)).unwrap_or(text);
    let rewordings = [(".m.", "m"), ("meio-dia", "12h"), ("meio dia", "12h"), ("minutos", "min"), (" min", "min")];
    let text = rewordings.iter().fold(text.to_owned(), |text, (written, meant)| text.replace(written, meant));
    let clock = |text: &str| {
        let units = ["horas", "hora", "hrs", "hr", " h", "h e ", "h "];
        parse_clock(&units.iter().fold(text.to_owned(), |text, unit| text.replace(unit, "h")))
    };
    let part = PARTS_OF_THE_DAY.iter().find_map(|(part, hours)| Some((text.strip_suffix(part)?.trim_end(), hours)));
    let Some((text, hours)) = part else { return clock(&text) };
    let time = clock(text).or_else(|| clock(&format!("{text}h")))?;
    let of_twelve = Some(time.hour()).filter(|hour| (1..=12).contains(hour)).map(|hour| [hour % 12, hour % 12 + 12]);
    let hour = of_twelve.unwrap_or([time.hour(); 2]).into_iter().find(|hour| hours.contains(hour))?;
    time.with().hour(hour).build().ok()
}

fn parse_clock(text: &str) -> Option<Time> {
    let (hour, rest) = text.split_once([':', 'h'])?;
    let hour = number(hour, 1..=2)?;
    match rest.trim_end_matches("min").trim_end_matches(['h', 's']) {
        "" if text.contains('h') => format!("{hour:02}:00").parse().ok(),
        // Left to itself, the ISO parser would also take an offset, and drop it.
        rest if rest.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte)) => {
            format!("{hour:02}:{rest}").parse().ok()
        }
        _ => None,
    }
}

/// The date that a text begins with, year first or day first, and what follows it.
pub(super) fn split_date(text: &str) -> Option<(Date, &str)> {
    let (written, rest) = text.split_at(text.find([' ', 't', ',']).unwrap_or(text.len()));
    let (year, month, day) = match written.split(['/', '-', '.']).collect::<Vec<_>>()[..] {
        [year, month, day] if year.len() == 4 => (year, month, day),
        [day, month, year] => (year, month, day),
        _ => return None,
    };
    let year = number(year, 4..=4).filter(|year| YEARS.contains(year))?;
    let date = Date::new(year, number(month, 1..=2)?.try_into().ok()?, number(day, 1..=2)?.try_into().ok()?).ok()?;
    Some((date, rest))
}

fn number(text: &str, width: RangeInclusive<usize>) -> Option<i16> {
    (is_digits(text) && width.contains(&text.len())).then(|| text.parse().ok())?
}
