use std::{fmt, ops::Range};

use jiff::{
    SignedDuration, Timestamp,
    civil::{Date, Time},
};

use super::written_hours::{Clause, misplaced_night, read_clauses, show};
use crate::values::{Interval, Weekdays, Zone};

/// When a clinic or a professional takes patients.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OpeningHours {
    /// Minutes from midnight, in order and apart, for each weekday from Monday.
    week: [Vec<Range<i64>>; 7],
}

impl OpeningHours {
    /// Reads `seg-sex 08:00-12:00,13:00-18:00; sab 08:00-12:00`, or `2ª a 6ª, das 8h às 18h, domingo fechado`. The
    /// error is for the operator.
    pub fn parse(text: &str) -> Result<Self, String> {
        Self::parse_with_slip(text).and_then(|(hours, slip)| slip.map_or(Ok(hours), Err))
    }

    /// The hours as written, and why they may not be what was meant.
    pub(super) fn parse_with_slip(text: &str) -> Result<(Self, Option<String>), String> {
        let (mut hours, mut clauses) = (Self::default(), read_clauses(text)?);
        // A day that is said to be closed is so, whatever range holds it.
        clauses.sort_by_key(|clause| clause.periods.is_empty());
        for Clause { days, periods } in clauses {
            for day in days.offsets() {
                hours.week[day].retain(|_| !periods.is_empty());
                hours.week[day].extend(periods.iter().cloned());
            }
        }
        let slip = hours.week.iter().find_map(|periods| misplaced_night(periods));
        for (day, periods) in hours.week.iter_mut().enumerate() {
            periods.sort_by_key(|period| period.start);
            if periods.windows(2).any(|pair| pair[1].start < pair[0].end) {
                return Err(slip.unwrap_or_else(|| format!("two periods overlap on \"{}\"", Weekdays::short_name(day))));
            }
            let stretches = periods.chunk_by(|one, next| one.end == next.start);
            *periods = stretches.map(|stretch| stretch[0].start..stretch[stretch.len() - 1].end).collect();
        }
        if hours.week.iter().all(Vec::is_empty) {
            return Err("it has no hours".to_owned());
        }
        Ok((hours, slip))
    }

    fn periods(&self, date: Date, zone: &Zone) -> impl Iterator<Item = Interval> {
        let at = move |minutes| {
            let local = date.to_datetime(Time::midnight()) + SignedDuration::from_mins(minutes);
            zone.instant(local.date(), local.time())
        };
        let periods = self.week[date.weekday().to_monday_zero_offset() as usize].iter();
        periods.map(move |period| Interval { start: at(period.start), end: at(period.end) })
    }

    /// The day's slots of `length`, in order: one begins every `step` from the start of each stretch of hours.
    pub fn slots(
        &self,
        date: Date,
        step: SignedDuration,
        length: SignedDuration,
        zone: &Zone,
    ) -> impl Iterator<Item = Interval> {
        self.periods(date, zone).flat_map(move |period| {
            let starts = period.start.series(step.try_into().unwrap_or_default());
            starts
                .map(move |start| Interval { start, end: start + length })
                .take_while(move |slot| slot.end <= period.end)
        })
    }

    /// Whether it has any hours on that day of the week.
    pub(super) fn include(&self, day: Date) -> bool {
        !self.week[day.weekday().to_monday_zero_offset() as usize].is_empty()
    }

    pub(super) fn longest_stretch(&self) -> SignedDuration {
        SignedDuration::from_mins(self.week.iter().flatten().map(|period| period.end - period.start).max().unwrap_or(0))
    }

    pub(super) fn begins_a_slot(&self, start: Timestamp, step: SignedDuration, zone: &Zone) -> bool {
        let is_on_grid = |period: Interval| start.duration_since(period.start).as_secs() % step.as_secs() == 0;
        self.periods(zone.date(start), zone)
            .any(|period| (period.start..period.end).contains(&start) && is_on_grid(period))
    }

    /// Whether the clinic is open throughout, within one day.
    pub fn cover(&self, wanted: Interval, zone: &Zone) -> bool {
        self.periods(zone.date(wanted.start), zone).any(|open| open.start <= wanted.start && wanted.end <= open.end)
    }

    /// As `segunda-feira a sexta-feira, das 08:00 às 12:00 e das 13:00 às 18:00; sábado, das 08:00 às 12:00`.
    pub(super) fn spoken(&self) -> String {
        let days = Vec::from_iter(self.week.iter().enumerate());
        let runs = days.chunk_by(|one, next| one.1 == next.1).filter(|run| !run[0].1.is_empty()).map(|run| {
            let [first, last] = [run[0].0, run[run.len() - 1].0].map(Weekdays::spoken_name);
            let days = match run.len() {
                1 => first.to_owned(),
                2 => format!("{first} e {last}"),
                _ => format!("{first} a {last}"),
            };
            let periods = Vec::from_iter(run[0].1.iter().map(|period| show(period, " às ")));
            format!("{days}, das {}", periods.join(" e das "))
        });
        Vec::from_iter(runs).join("; ")
    }
}

/// Day by day, in the form that [`OpeningHours::parse`] reads.
impl fmt::Display for OpeningHours {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let days = self.week.iter().enumerate().filter(|(_, periods)| !periods.is_empty()).map(|(day, periods)| {
            let periods = Vec::from_iter(periods.iter().map(|period| show(period, "-")));
            format!("{} {}", Weekdays::short_name(day), periods.join(","))
        });
        formatter.write_str(&Vec::from_iter(days).join("; "))
    }
}
