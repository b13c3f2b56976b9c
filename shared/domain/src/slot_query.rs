use std::ops::Range;

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Time},
};

use crate::{
    Answer, Arguments, Slot,
    values::{Zone, parse_date},
};

const PERIODS: [(&str, (i8, i8)); 3] = [("manha", (0, 12)), ("tarde", (12, 18)), ("noite", (18, 24))];
const DEFAULT_DAYS: i32 = 14;
const MAX_DAYS: i32 = 45;
const DEFAULT_LIMIT: u64 = 20;
const MAX_LIMIT: u64 = 100;
/// Klingo's longest search. On Z-PRO it keeps a search that is soon full from reading the rest.
const WINDOW_DAYS: i32 = 15;

/// Which free times are wanted, on any provider.
pub struct SlotQuery {
    first: Date,
    last: Date,
    not_before: Timestamp,
    hours: Range<i8>,
    limit: usize,
}

impl SlotQuery {
    pub fn read(arguments: &mut Arguments, zone: &Zone, now: Timestamp) -> Self {
        let today = zone.date(now);
        let start = arguments.optional("startDate", parse_date);
        let start_is_readable = start.is_some() || !arguments.has("startDate");
        let first = start.unwrap_or(today);
        let last = arguments.optional("endDate", parse_date).unwrap_or(first + DEFAULT_DAYS.days());
        if last < today {
            arguments.refuse(if arguments.has("endDate") { "endDate" } else { "startDate" }, zone.past_problem(now));
        } else if start_is_readable && last < first {
            arguments.refuse("endDate", "não pode ser anterior a startDate");
        } else if start_is_readable && last > first + MAX_DAYS.days() {
            arguments.refuse("endDate", "deve ficar a no máximo 45 dias de startDate");
        }
        let (from_hour, to_hour) = arguments.choice("period", &PERIODS).unwrap_or((0, 24));
        let limit = arguments.optional("limit", Arguments::integer).unwrap_or(DEFAULT_LIMIT).min(MAX_LIMIT);
        if limit == 0 {
            arguments.refuse("limit", "deve ser ao menos 1");
        }
        Self { first: first.max(today), last, not_before: now, hours: from_hour..to_hour, limit: limit as usize }
    }

    /// The first three from a time that was refused.
    pub fn alternatives(from: Timestamp, zone: &Zone) -> Self {
        let first = zone.date(from);
        Self { first, last: first + MAX_DAYS.days(), not_before: from, hours: 0..24, limit: 3 }
    }

    /// The range in runs of days, each as its first and last day.
    pub fn windows(&self) -> impl Iterator<Item = (Date, Date)> + use<> {
        let last = self.last;
        let firsts = self.first.series(WINDOW_DAYS.days()).take_while(move |first| *first <= last);
        firsts.map(move |first| (first, last.min(first + (WINDOW_DAYS - 1).days())))
    }

    pub fn begins(&self, zone: &Zone) -> Timestamp {
        zone.instant(self.first, Time::midnight())
    }

    pub fn wants(&self, start: Timestamp, zone: &Zone) -> bool {
        start >= self.not_before && self.hours.contains(&zone.local(start).hour())
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// `slots` is in order. One beyond the limit tells that there are more.
    pub fn answer(&self, mut slots: Vec<Slot>) -> Answer {
        let has_more = slots.len() > self.limit;
        slots.truncate(self.limit);
        Answer::Slots { slots, has_more }
    }
}
