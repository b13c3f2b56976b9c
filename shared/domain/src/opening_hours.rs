use std::{collections::BTreeSet, ops::Range};

use jiff::{
    SignedDuration,
    civil::{Date, Time},
};

use crate::values::{Interval, Zone, fold, parse_time_of_day};

const DAYS: [&str; 7] = ["segunda", "terca", "quarta", "quinta", "sexta", "sabado", "domingo"];
const MINUTES_A_DAY: i64 = 24 * 60;

/// When a clinic with a single agenda takes patients.
#[derive(Clone, Debug, Default)]
pub struct OpeningHours {
    /// Minutes from midnight, in order, for each weekday from Monday.
    week: [Vec<Range<i64>>; 7],
    closed: BTreeSet<Date>,
}

impl OpeningHours {
    /// Reads `seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00`. The error is for the operator.
    pub fn parse(text: &str, closed: BTreeSet<Date>) -> Result<Self, String> {
        let mut hours = Self { closed, ..Self::default() };
        for group in text.split([';', '\n']).map(fold).filter(|group| !group.is_empty()) {
            let plain = group
                .replace("-feira", "")
                .replace(['–', '—'], "-")
                .replace(" a ", "-")
                .replace(" as ", "-")
                .replace(" e ", ",");
            let times_begin = plain.find(|character: char| character.is_ascii_digit());
            let (days, times) = plain.split_at(times_begin.ok_or_else(|| format!("\"{group}\" has no hours"))?);
            let periods = times.split(',').map(parse_period).collect::<Result<Vec<_>, _>>()?;
            for day in parse_days(days)? {
                hours.week[day].extend(periods.iter().cloned());
            }
        }
        for (day, periods) in DAYS.iter().zip(&mut hours.week) {
            periods.sort_by_key(|period| period.start);
            if periods.windows(2).any(|pair| pair[1].start < pair[0].end) {
                return Err(format!("two periods overlap on \"{}\"", &day[..3]));
            }
        }
        if hours.week.iter().all(Vec::is_empty) {
            return Err("it has no hours".to_owned());
        }
        Ok(hours)
    }

    fn periods(&self, date: Date, zone: &Zone) -> impl Iterator<Item = Interval> {
        let at = move |minutes| {
            let local = date.to_datetime(Time::midnight()) + SignedDuration::from_mins(minutes);
            zone.instant(local.date(), local.time())
        };
        let periods = self.week[date.weekday().to_monday_zero_offset() as usize].iter();
        let open = !self.closed.contains(&date);
        periods.filter(move |_| open).map(move |period| Interval { start: at(period.start), end: at(period.end) })
    }

    /// The day's hours cut into whole slots, in order.
    pub fn slots(&self, date: Date, length: SignedDuration, zone: &Zone) -> impl Iterator<Item = Interval> {
        self.periods(date, zone).flat_map(move |period| {
            let slots = period.start.series(length.try_into().unwrap_or_default());
            slots
                .map(move |start| Interval { start, end: start + length })
                .take_while(move |slot| slot.end <= period.end)
        })
    }

    /// Whether the clinic is open throughout, within one day. Periods that touch count as one.
    pub fn cover(&self, wanted: Interval, zone: &Zone) -> bool {
        let open_until = self.periods(zone.date(wanted.start), zone).fold(wanted.start, |open_until, period| {
            if period.start <= open_until { open_until.max(period.end) } else { open_until }
        });
        wanted.end <= open_until
    }
}

fn parse_days(text: &str) -> Result<Vec<usize>, String> {
    let day = |name: &str| {
        let name = name.trim_matches([' ', '.', ':']);
        let found = DAYS.iter().position(|day| name == *day || name == &day[..3]);
        found.ok_or_else(|| format!("\"{name}\" is not a day; use seg, ter, qua, qui, sex, sab or dom"))
    };
    let mut days = Vec::new();
    for item in text.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last) = (day(first)?, day(last)?);
        days.extend((0..=(last + 7 - first) % 7).map(|offset| (first + offset) % 7));
    }
    Ok(days)
}

fn parse_period(text: &str) -> Result<Range<i64>, String> {
    let minutes = |time: &str| match time.trim() {
        "24:00" | "24h" => Some(MINUTES_A_DAY),
        time => parse_time_of_day(time).map(|time| time.duration_since(Time::midnight()).as_mins()),
    };
    match text.split_once('-').and_then(|(start, end)| Some(minutes(start)?..minutes(end)?)) {
        Some(period) if period.start < period.end => Ok(period),
        Some(_) => Err(format!("\"{}\" does not end after it starts", text.trim())),
        None => Err(format!("\"{}\" is not a period such as 08:00-12:00 (a semicolon goes between days)", text.trim())),
    }
}
