//! Days with no appointments: holidays, closures and leave.

use jiff::{ToSpan, civil::Date};

use crate::values::{WrittenDay, fold, is_dash};

const FIXED_HOLIDAYS: [(i8, i8); 9] =
    [(1, 1), (4, 21), (5, 1), (9, 7), (10, 12), (11, 2), (11, 15), (11, 20), (12, 25)];
const GOOD_FRIDAY: Closure = Closure::FromEaster(-2, -2);
const CARNIVAL: Closure = Closure::FromEaster(-48, -47);
const CORPUS_CHRISTI: Closure = Closure::FromEaster(60, 60);
const RUNS_SHOWN: usize = 8;
/// The middle one of `2040-12-24-2040-12-26` is the third.
const MOST_DASHES: usize = 3;
const NOT_A_DAY: &str = "is not a day that exists, such as 24/12/2040 or 20/01, nor a range such as 26/12/2040 a \
                         04/01/2041, carnaval or corpus christi";

#[derive(Clone, Debug, Default)]
pub struct ClosedDays(Vec<Closure>);

/// Each runs from its first day to its last.
#[derive(Clone, Copy, Debug)]
enum Closure {
    Once(Date, Date),
    /// As month and day. It may run over the new year.
    Yearly((i8, i8), (i8, i8)),
    FromEaster(i32, i32),
}

impl ClosedDays {
    /// Adds `24/12/2040`, `20/01`, a range such as `26/12/2040 a 04/01/2041` or `20 a 22/01`, `carnaval` or
    /// `corpus christi`, or several with commas or `e` between them. The error is for the operator.
    pub fn add(&mut self, text: &str) -> Result<(), String> {
        self.add_with_slip(text)?.map_or(Ok(()), Err)
    }

    /// Adds the days as written, and says why they may not be what was meant.
    pub(super) fn add_with_slip(&mut self, text: &str) -> Result<Option<String>, String> {
        let mut slip = None;
        for list in text.split([';', '\n']).map(|list| fold(list).replace(is_dash, "-")) {
            // From the end, since 20 e 21/01/2041 tells its month and year last.
            let mut later = None;
            for phrase in list.rsplit(',').filter(|phrase| !phrase.trim().is_empty()) {
                for (position, entry) in phrase.rsplit(" e ").map(str::trim).enumerate() {
                    let read = Closure::parse(entry, later, position > 0);
                    let (closure, first) = read.map_err(|problem| format!("\"{entry}\" {problem}"))?;
                    slip = closure.slip().map(|slip| format!("\"{entry}\" {slip}")).or(slip);
                    self.0.push(closure);
                    later = first;
                }
            }
        }
        Ok(slip)
    }

    pub fn with_national_holidays(mut self) -> Self {
        self.0.extend(FIXED_HOLIDAYS.map(|day| Closure::Yearly(day, day)).into_iter().chain([GOOD_FRIDAY]));
        self
    }

    pub fn contains(&self, date: Date) -> bool {
        let day = (date.month(), date.day());
        self.0.iter().any(|closure| match *closure {
            Closure::Once(first, last) => (first..=last).contains(&date),
            Closure::Yearly(first, last) if first <= last => (first..=last).contains(&day),
            Closure::Yearly(first, last) => first <= day || day <= last,
            Closure::FromEaster(first, last) => (first..=last).contains(&(date - easter(date.year())).get_days()),
        })
    }

    /// The first runs of closed days in the two years from `today`, for the operator.
    pub(super) fn describe_next(&self, today: Date) -> String {
        let runs = self.list(today, 2 * 366, " to ");
        if runs.is_empty() { "none in two years".to_owned() } else { runs[..runs.len().min(RUNS_SHOWN)].join(", ") }
    }

    /// Each run of closed days among so many `days` from `today`. One that begins among them is given to its end.
    pub(super) fn list(&self, today: Date, days: usize, between: &str) -> Vec<String> {
        let ahead = today.series(1.day()).take(days + 366).enumerate();
        let closed = Vec::from_iter(ahead.filter(|(_, day)| self.contains(*day)));
        let runs = closed.chunk_by(|one, next| one.0 + 1 == next.0).filter(|run| run[0].0 < days);
        let show = |(_, day): &(usize, Date)| day.strftime("%d/%m/%Y").to_string();
        runs.map(|run| Vec::from_iter(run.first().into_iter().chain(run[1..].last()).map(show)).join(between)).collect()
    }
}

impl Closure {
    /// Gives its first day too. An entry with no month takes that of the `later` one, and one with no year takes its
    /// year if it `is_joined` to it by an `e`.
    fn parse(
        entry: &str,
        later: Option<WrittenDay>,
        is_joined: bool,
    ) -> Result<(Self, Option<WrittenDay>), &'static str> {
        match entry {
            "carnaval" => return Ok((CARNIVAL, None)),
            "corpus christi" => return Ok((CORPUS_CHRISTI, None)),
            _ => {}
        }
        let (first, last) = read_range(entry.trim_start_matches("de ")).ok_or(NOT_A_DAY)?;
        let later = later.filter(|_| is_joined || matches!(last, WrittenDay::WithoutMonth(_)));
        let last = later.map_or(Some(last), |later| last.before(later)).ok_or(NOT_A_DAY)?;
        let first = first.before(last).ok_or(NOT_A_DAY)?;
        let closure = match (first, last) {
            (WrittenDay::Whole(first), WrittenDay::Whole(last)) if first <= last => Self::Once(first, last),
            (WrittenDay::Whole(_), WrittenDay::Whole(_)) => return Err("ends before it begins"),
            (WrittenDay::WithoutYear(month, day), WrittenDay::WithoutYear(last_month, last_day)) => {
                Self::Yearly((month, day), (last_month, last_day))
            }
            _ => return Err(NOT_A_DAY),
        };
        Ok((closure, Some(first)))
    }

    fn slip(self) -> Option<String> {
        let Self::Yearly(first, last) = self else { return None };
        let half_a_year_on = (first.0 - 6, first.1);
        (half_a_year_on < last && last < first).then(|| {
            let [first, last] = [first, last].map(|(month, day)| format!("{day:02}/{month:02}"));
            format!(
                "runs over the new year, for more than half a year; write {last} a {first} if that was meant, or else \
                 give the years"
            )
        })
    }
}

/// The first day and the last, which may be one.
fn read_range(entry: &str) -> Option<(WrittenDay, WrittenDay)> {
    let worded = [" a ", " ate ", " - "].into_iter().filter_map(|between| entry.split_once(between));
    let dashed = entry.match_indices('-').take(MOST_DASHES).map(|(dash, _)| (&entry[..dash], &entry[dash + 1..]));
    let mut ranges = [(entry, entry)].into_iter().chain(worded).chain(dashed);
    ranges.find_map(|(first, last)| WrittenDay::parse(first).zip(WrittenDay::parse(last)))
}

/// Easter Sunday in the Gregorian calendar, by Gauss's method as Lichtenberg gives it.
fn easter(year: i16) -> Date {
    let (x, century) = (i32::from(year), i32::from(year) / 100);
    let skipped_leap_days = (3 * century + 3) / 4;
    let moon = (19 * (x % 19) + 15 + skipped_leap_days - (8 * century + 13) / 25) % 30;
    // Both count from 1 March, so 32 is 1 April.
    let full_moon = 21 + moon - (moon + x % 19 / 11) / 29;
    let first_sunday = 7 - (x + x / 4 + 2 - skipped_leap_days) % 7;
    jiff::civil::date(year, 3, 1) + (full_moon + 7 - (full_moon - first_sunday) % 7 - 1).days()
}
