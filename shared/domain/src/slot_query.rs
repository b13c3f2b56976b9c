use std::ops::Range;

use jiff::{
    Timestamp, ToSpan,
    civil::{Date, Time},
};

use crate::{
    Answer, Arguments, Slot,
    profile::Rules,
    values::{Problem, Weekdays, WrittenDay, Zone, fold, parse_date, parse_time_of_day},
};

const WHOLE_DAY: (i32, i32) = (0, 24 * 60);
/// In minutes from midnight.
const PERIODS: [(&str, (i32, i32)); 4] =
    [("manha", (0, 12 * 60)), ("tarde", (12 * 60, 18 * 60)), ("noite", (18 * 60, 24 * 60)), ("qualquer", WHOLE_DAY)];
const DEFAULT_DAYS: i32 = 14;
const MAX_DAYS: i32 = 45;
const DEFAULT_LIMIT: u64 = 20;
const MAX_LIMIT: u64 = 100;

/// Which free times are wanted, on any provider.
pub struct SlotQuery {
    first: Date,
    last: Date,
    not_before: Timestamp,
    /// When in the day a slot may begin, in minutes from midnight.
    minutes: Range<i32>,
    weekdays: Weekdays,
    limit: usize,
    per_day: Option<usize>,
    /// The clinic's last day, when the search asked for more.
    horizon: Option<Date>,
}

impl SlotQuery {
    pub fn read(arguments: &mut Arguments) -> Self {
        let (first, last) = read_dates(arguments);
        let minutes = read_minutes(arguments);
        let weekdays = read_weekdays(arguments, first, last);
        let limit = arguments.declare("limit", "Quantos horários trazer, até 100. Se omitido, 20.").count();
        let limit = limit.unwrap_or(DEFAULT_LIMIT).clamp(1, MAX_LIMIT) as usize;
        let per_day = arguments.declare("perDay", "No máximo tantos por dia, espaçados. Use 2 ou 3 para vários dias.");
        let per_day = per_day.count().map(|count| count.clamp(1, MAX_LIMIT) as usize);
        Self { first, last, not_before: arguments.now, minutes, weekdays, limit, per_day, horizon: None }
    }

    /// The first three from a time that was refused.
    pub fn alternatives(from: Timestamp, zone: &Zone) -> Self {
        let (first, minutes) = (zone.date(from), WHOLE_DAY.0..WHOLE_DAY.1);
        Self {
            first,
            last: first + MAX_DAYS.days(),
            not_before: from,
            minutes,
            weekdays: Weekdays::ALL,
            limit: 3,
            per_day: None,
            horizon: None,
        }
    }

    /// Leaves out what `agendar` would refuse for the notice or the horizon.
    pub fn within(mut self, rules: &Rules, now: Timestamp, zone: &Zone) -> Self {
        self.not_before = self.not_before.max(rules.earliest(now));
        self.first = self.first.max(zone.date(self.not_before));
        self.horizon = rules.last_day(now, zone).filter(|last_day| *last_day < self.last);
        self.last = self.horizon.unwrap_or(self.last);
        self
    }

    /// The range in runs of at most `days` days, each as its first and last day.
    pub fn windows(&self, days: i32) -> impl Iterator<Item = (Date, Date)> + use<> {
        let last = self.last;
        let firsts = self.first.series(days.days()).take_while(move |first| *first <= last);
        firsts.map(move |first| (first, last.min(first + (days - 1).days())))
    }

    /// The days that are asked for, in order.
    pub fn days(&self) -> impl Iterator<Item = Date> {
        self.windows(1).map(|(day, _)| day).filter(|day| self.weekdays.contains(*day))
    }

    pub fn wants(&self, start: Timestamp, zone: &Zone) -> bool {
        let local = zone.local(start);
        start >= self.not_before
            && (self.first..=self.last).contains(&local.date())
            && self.weekdays.contains(local.date())
            && self.minutes.contains(&minute_of_day(local.time()))
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn per_day(&self) -> Option<usize> {
        self.per_day
    }

    /// What is wanted of one day's free slots, which come in order. With `perDay`, that is so many different starts,
    /// spread from the first to the last.
    pub fn of_one_day(&self, slots: impl IntoIterator<Item = Slot>, zone: &Zone) -> Vec<Slot> {
        let mut slots = Vec::from_iter(slots.into_iter().filter(|slot| self.wants(slot.start, zone)));
        let Some(per_day) = self.per_day else { return slots };
        slots.dedup_by_key(|slot| slot.start);
        if slots.len() <= per_day {
            return slots;
        }
        let steps = (per_day - 1).max(1);
        (0..per_day).map(|step| slots[(step * (slots.len() - 1) + steps / 2) / steps].clone()).collect()
    }

    /// `slots` is in order. One beyond the limit tells that there are more.
    pub fn answer(&self, mut slots: Vec<Slot>) -> Answer {
        let has_more = slots.len() > self.limit;
        slots.truncate(self.limit);
        Answer::Slots { slots, has_more, horizon: self.horizon }
    }
}

fn read_dates(arguments: &mut Arguments) -> (Date, Date) {
    let (zone, now) = (&arguments.settings.zone, arguments.now);
    let today = zone.date(now);
    let start = arguments.declare("startDate", "Primeiro dia, como AAAA-MM-DD. Se omitido, hoje.");
    let start = start.read(|text| parse_day(text, today));
    let end = arguments
        .declare("endDate", "Último dia, até 45 dias depois do primeiro. Se omitido, 14 dias depois.")
        .read(|text| parse_day(text, start.unwrap_or(today)));
    let (has_start, has_end) = (arguments.peek("startDate").is_some(), arguments.peek("endDate").is_some());
    let lone_date = arguments.undeclared("date").or_any().read(|text| parse_day(text, today));
    let (lone_date, start_is_readable) = (lone_date.filter(|_| !has_start && !has_end), start.is_some() || !has_start);
    let first = start.or(lone_date).unwrap_or(today);
    let last = end.or(lone_date).unwrap_or(first + DEFAULT_DAYS.days());
    if last < today {
        arguments.refuse(if has_end { "endDate" } else { "startDate" }, zone.past_problem(now));
    } else if start_is_readable && last < first {
        arguments.refuse("endDate", "não pode ser anterior a startDate");
    } else if start_is_readable && last > first + MAX_DAYS.days() {
        arguments.refuse("endDate", "deve ficar a no máximo 45 dias de startDate");
    }
    (first.max(today), last)
}

/// A day with no year is the first such from `earliest` on.
fn parse_day(text: &str, earliest: Date) -> Result<Date, Problem> {
    parse_date(text)
        .or_else(|problem| WrittenDay::parse(&fold(text)).and_then(|day| day.next_from(earliest)).ok_or(problem))
}

fn read_weekdays(arguments: &mut Arguments, first: Date, last: Date) -> Weekdays {
    let given = arguments.declare("weekdays", "Só estes dias da semana, como \"seg,qua\" ou \"ter a qui\".");
    // A model may write a list as text.
    let parse = |text: &str| {
        Weekdays::parse(&text.replace(['[', ']', '"', '\''], " "))
            .map_err(|_| "deve ter dias da semana, como seg,qua ou ter a qui")
    };
    let weekdays = given.or_list().or_any().read(parse).unwrap_or(Weekdays::ALL);
    // Models miscount weekdays, and a filter that nothing can pass must not read as a full agenda.
    if first <= last && !first.series(1.day()).take_while(|day| *day <= last).any(|day| weekdays.contains(day)) {
        arguments.refuse("weekdays", "não tem nenhum dia entre startDate e endDate; confira as datas, ou omita-o");
    }
    weekdays
}

fn read_minutes(arguments: &mut Arguments) -> Range<i32> {
    let period =
        arguments.declare("period", "Turno: manha (antes das 12h), tarde, noite (a partir das 18h) ou qualquer.");
    let (opens, closes) = period.or_any().choice(&PERIODS).unwrap_or(WHOLE_DAY);
    let from = arguments
        .declare("startTime", "Só horários a partir desta hora, em cada dia, como 15:00.")
        .or_any()
        .read(parse_minute);
    let until = arguments
        .declare("endTime", "Só horários que comecem antes desta hora, em cada dia.")
        .or_any()
        .read(parse_minute);
    let (from, until) = (from.unwrap_or(WHOLE_DAY.0), until.filter(|until| *until > 0).unwrap_or(WHOLE_DAY.1));
    let minutes = from.max(opens)..until.min(closes);
    // A filter that nothing can pass must not read as a full agenda.
    if until <= from {
        arguments.refuse("endTime", "deve ser depois de startTime");
    } else if minutes.is_empty() {
        arguments.refuse("period", "não tem nenhuma hora entre startTime e endTime");
    }
    minutes
}

fn parse_minute(text: &str) -> Result<i32, Problem> {
    let (spaced, text) = (fold(text), fold(text).replace(' ', ""));
    match text.parse() {
        Ok(hour @ 0..=24) => Ok(hour * 60),
        _ if text == "24:00" || text == "24h" => Ok(WHOLE_DAY.1),
        _ => parse_time_of_day(&spaced)
            .or_else(|| parse_time_of_day(&text))
            .map(minute_of_day)
            .ok_or("deve ser uma hora, como 15:00 ou 15h30"),
    }
}

fn minute_of_day(time: Time) -> i32 {
    i32::from(time.hour()) * 60 + i32::from(time.minute())
}
