//! What the agent did, by day. Nothing here is personal.

use std::{
    fmt,
    ops::{AddAssign, Index},
};

use agenda_domain::{
    ledger::Action,
    values::{Zone, parse_date, trim},
};
use jiff::{
    Timestamp, ToSpan,
    civil::{Date, DateTime, Time, Weekday},
    tz::Offset,
};
use serde_json::{Map, Value, json};

const MONTHS_KEPT: i32 = 25;
const OFFICE_HOURS: std::ops::Range<i8> = 8..18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Counter {
    Searches,
    EmptySearches,
    Booked,
    BookedAfterHours,
    Moved,
    Cancelled,
    Confirmed,
    HandedOver,
}

impl Counter {
    pub const ALL: [Self; 8] = [
        Self::Searches,
        Self::EmptySearches,
        Self::Booked,
        Self::BookedAfterHours,
        Self::Moved,
        Self::Cancelled,
        Self::Confirmed,
        Self::HandedOver,
    ];

    /// In the report, and in the stored format.
    pub fn name(self) -> &'static str {
        match self {
            Self::Searches => "searches",
            Self::EmptySearches => "emptySearches",
            Self::Booked => "booked",
            Self::BookedAfterHours => "bookedAfterHours",
            Self::Moved => "moved",
            Self::Cancelled => "cancelled",
            Self::Confirmed => "confirmed",
            Self::HandedOver => "handedOver",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts([u32; Counter::ALL.len()]);

impl Counts {
    pub fn by(mut count: impl FnMut(Counter) -> u32) -> Self {
        Self(Counter::ALL.map(&mut count))
    }

    pub fn one(counter: Counter) -> Self {
        Self::by(|each| (each == counter).into())
    }

    pub(crate) fn of_search(found_any: bool) -> Self {
        Self::by(|counter| (counter == Counter::Searches || counter == Counter::EmptySearches && !found_any).into())
    }

    /// A write that landed, in a call made `at` that time on the clinic's clock.
    pub fn of_write(action: Action, at: DateTime) -> Self {
        let is_after_hours =
            matches!(at.weekday(), Weekday::Saturday | Weekday::Sunday) || !OFFICE_HOURS.contains(&at.hour());
        Self::by(|counter| match (action, counter) {
            (Action::Book, Counter::BookedAfterHours) => is_after_hours.into(),
            (Action::Book, Counter::Booked)
            | (Action::Move, Counter::Moved)
            | (Action::Cancel, Counter::Cancelled)
            | (Action::Confirm, Counter::Confirmed) => 1,
            _ => 0,
        })
    }

    /// The counters above zero, by name.
    pub fn named(self) -> impl Iterator<Item = (&'static str, u32)> {
        Counter::ALL.into_iter().map(move |counter| (counter.name(), self[counter])).filter(|(_, count)| *count > 0)
    }

    fn to_json(self) -> Map<String, Value> {
        Counter::ALL.into_iter().map(|counter| (counter.name().to_owned(), self[counter].into())).collect()
    }
}

impl Index<Counter> for Counts {
    type Output = u32;

    fn index(&self, counter: Counter) -> &u32 {
        &self.0[counter as usize]
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, more: Self) {
        *self = Self::by(|counter| self[counter].saturating_add(more[counter]));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Month(Date);

impl Month {
    pub fn of(date: Date) -> Self {
        Self(date.first_of_month())
    }

    /// Reads `2040-03` or `03/2040`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = trim(text);
        parse_date(&format!("{text}-01")).or_else(|_| parse_date(&format!("01/{text}"))).ok().map(Self::of)
    }

    /// The month that is asked for, which by default is this one at the clinic.
    pub fn read(given: Option<&str>, zone: &Zone, now: Timestamp) -> Option<Self> {
        given.filter(|text| !trim(text).is_empty()).map_or(Some(Self::of(zone.date(now))), Self::parse)
    }

    pub fn first_day(self) -> Date {
        self.0
    }

    pub fn last_day(self) -> Date {
        self.0.last_of_month()
    }

    pub fn plus(self, months: i32) -> Self {
        Self(self.0.saturating_add(months.months()))
    }

    /// When its counts are deleted, in seconds since the epoch. A month goes whole, so that no report is of half of one.
    pub fn expires_at(self) -> i64 {
        let end = self.plus(1 + MONTHS_KEPT).0.to_datetime(Time::midnight());
        Offset::UTC.to_timestamp(end).unwrap_or(Timestamp::MAX).as_second()
    }
}

impl fmt::Display for Month {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.strftime("%Y-%m").fmt(formatter)
    }
}

pub struct Report {
    pub month: Month,
    /// The days on which something was counted, in order.
    pub days: Vec<(Date, Counts)>,
}

impl Report {
    pub fn totals(&self) -> Counts {
        self.totals_until(self.month.last_day().day())
    }

    /// From the first of the month to this day of it.
    pub fn totals_until(&self, day: i8) -> Counts {
        let mut totals = Counts::default();
        self.days.iter().filter(|(date, _)| date.day() <= day).for_each(|(_, counts)| totals += *counts);
        totals
    }

    /// As `GET /report` gives it.
    pub fn to_json(&self) -> Value {
        let days = Vec::from_iter(self.days.iter().map(|(date, counts)| {
            let mut day = counts.to_json();
            day.insert("date".to_owned(), json!(date));
            day
        }));
        json!({"success": true, "month": self.month.to_string(), "totals": self.totals().to_json(), "days": days})
    }
}
