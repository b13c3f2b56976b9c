//! The part of the agenda that one call has read, and which times it leaves free.

use std::collections::{BTreeMap, BTreeSet};

use agenda_domain::{
    Call, Slot, SlotQuery, ToolError,
    ledger::{Action, Earlier, Intent, People},
    practice::{Busy, Visit},
    values::{Interval, Name, Phone},
};
use futures_util::future::{try_join, try_join_all};
use jiff::{ToSpan, civil::Time};

use super::{CalendarClinic, END_OF_TIME, ListError, ListQuery, Row, Window};

/// The most days that a search reads before it sees whether it has enough.
const LONGEST_STRIDE_DAYS: i32 = 15;

pub(super) struct Agenda<'a> {
    clinic: CalendarClinic<'a>,
    /// By id. Those that take no time, or are over, are dropped.
    rows: BTreeMap<String, Row>,
    covered: Option<Window>,
    /// The rounds of requests since the wanted time was last asked for, that one included.
    rounds: usize,
    /// The rows ahead in the patient's name, where one request did not give the whole agenda.
    namesakes: Vec<Row>,
    /// The clinic books on the ledger alone, since its agenda cannot be listed.
    pub is_unlisted: bool,
}

/// What stands in the way of a visit besides the agenda's rows, and what does not.
#[derive(Default)]
pub(super) struct Obstacles<'a> {
    /// Each time with its professional, or with none if it takes everybody's.
    pub also_busy: Vec<(Interval, Option<&'a str>)>,
    /// The row that is being moved, which is no obstacle to itself.
    pub moving: Option<&'a str>,
    pub patient: Option<SendersPatient>,
}

/// Tells the rows of the call's patient that its sender may know of. They take every professional's time.
pub(super) struct SendersPatient {
    pub name: Name,
    pub senders_phone: Option<Phone>,
    /// The ids of what this sender booked for them.
    pub booked: Vec<String>,
}

impl<'a> Agenda<'a> {
    pub(super) fn new(clinic: CalendarClinic<'a>) -> Self {
        Self { clinic, rows: BTreeMap::new(), covered: None, rounds: 0, namesakes: Vec::new(), is_unlisted: false }
    }

    pub(super) fn overlapping(&self, time: Interval) -> impl Iterator<Item = &Row> {
        self.rows.values().filter(move |row| row.interval(self.clinic.practice.slot).overlaps(&time))
    }

    /// Reads all that may overlap `wanted`, and what lies ahead in the name of `patient`.
    pub(super) async fn read_around(&mut self, wanted: Interval, patient: Option<&Name>) -> Result<(), ToolError> {
        if self.is_unlisted {
            return Ok(());
        }
        self.rounds = 0;
        let read = self.try_to_read_around(wanted, patient).await;
        self.excuse(read)
    }

    async fn try_to_read_around(&mut self, wanted: Interval, patient: Option<&Name>) -> Result<(), ListError> {
        let (day, now) = (self.day_up_to_the_end_of(wanted), self.clinic.scope.call.now());
        // Where several patients are seen at once, nothing that began on an earlier day is in the way.
        let from =
            if self.clinic.practice.allows_overlaps { *day.start() } else { wanted.start - self.clinic.look_back() };
        if self.covered.is_some() {
            // Other calls book in it, so its own day is read again at each attempt.
            self.read(ListQuery::of(day.clone())).await?;
        } else if let Some(name) = patient {
            let all = from.min(now)..=END_OF_TIME;
            match self.read(ListQuery { most_requests: Some(1), ..ListQuery::of(all.clone()) }).await {
                Ok(()) => self.covered = Some(all),
                Err(ListError::TooLong) => {
                    // One after the other, these two would not end in time on a slow server.
                    let clinic = self.clinic;
                    let ahead = clinic.rows_ahead(Some(name), |row| clinic.is_in_the_name_of(row, name));
                    self.namesakes = try_join(self.cover(from..=*day.end()), ahead).await?.1;
                    self.note_other_read();
                }
                Err(error) => return Err(error),
            }
        }
        self.cover(from..=*day.end()).await
    }

    /// Reads the wanted time again if other reading came after it, since staff may have taken it meanwhile.
    pub(super) async fn read_last(&mut self, wanted: Interval) -> Result<(), ToolError> {
        if self.is_unlisted || self.rounds <= 1 {
            return Ok(());
        }
        let read = self.read(ListQuery::of(self.day_up_to_the_end_of(wanted))).await;
        self.excuse(read)
    }

    /// Where a list may lag, reads by their ids the rows that it does not show as a write has just left them, and those
    /// that could be given as the patient's booking at `wanted`.
    pub(super) async fn catch_up(
        &mut self,
        wanted: Interval,
        people: &People<'_>,
        earlier: &Earlier,
    ) -> Result<(), ToolError> {
        let clinic = self.clinic;
        if !clinic.capabilities.list_may_lag {
            return Ok(());
        }
        let since = clinic.scope.call.now() - Call::BUDGET * 2;
        let is_behind = |id: &str, intent: &Intent| match self.rows.get(id) {
            _ if intent.action == Action::Confirm => false,
            Some(listed) => !clinic.shows(listed, intent),
            None => intent.action != Action::Cancel && intent.interval().is_some_and(|time| time.overlaps(&wanted)),
        };
        let recent = earlier.claims().filter(|claim| claim.ends_at > since);
        let behind = recent.filter_map(|claim| claim.result_id().filter(|id| is_behind(id, &claim.intent)));
        let may_be_a_duplicate = |row: &&Row| {
            row.start == wanted.start && people.patient.name.iter().any(|name| clinic.is_in_the_name_of(row, name))
        };
        let duplicates = self.rows.values().filter(may_be_a_duplicate).map(|row| &*row.id);
        let ids = BTreeSet::from_iter(behind.chain(duplicates).map(str::to_owned));
        let rows = try_join_all(ids.iter().map(|id| clinic.calendar.get(id))).await?;
        self.rows.retain(|id, _| !ids.contains(id));
        let in_the_way = rows.into_iter().flatten().filter(|row| clinic.takes_time(row));
        self.rows.extend(in_the_way.map(|row| (row.id.clone(), row)));
        Ok(())
    }

    /// Notes a read that was made elsewhere.
    pub(super) fn note_other_read(&mut self) {
        self.rounds += 1;
    }

    /// All that was read, of which some may come twice.
    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.namesakes.iter().filter(|row| !self.rows.contains_key(&row.id)).chain(self.rows.values())
    }

    /// A clinic with no hours books without a list that is missing, and one that allows overlaps without any.
    fn excuse(&mut self, read: Result<(), ListError>) -> Result<(), ToolError> {
        let practice = self.clinic.practice;
        match read {
            Err(ListError::Missing(_)) if !practice.has_hours() => self.is_unlisted = true,
            Err(_) if practice.allows_overlaps => self.is_unlisted = true,
            read => read?,
        }
        Ok(())
    }

    /// Reads what is still unread of the rows that start in `wanted`.
    async fn cover(&mut self, wanted: Window) -> Result<(), ListError> {
        let (first, last) = wanted.into_inner();
        // What has been read is one stretch, so a far one starts afresh.
        self.covered.take_if(|covered| last < *covered.start());
        let (windows, covered) = match self.covered.clone().map(Window::into_inner) {
            Some((from, to)) => {
                let sides = [first..=from, to..=last].into_iter().filter(|side| side.start() < side.end());
                (sides.collect(), first.min(from)..=last.max(to))
            }
            None => (vec![first..=last], first..=last),
        };
        if !windows.is_empty() {
            self.read(ListQuery { windows, ..ListQuery::default() }).await?;
        }
        self.covered = Some(covered);
        Ok(())
    }

    async fn read(&mut self, query: ListQuery<'_>) -> Result<(), ListError> {
        let (clinic, mut rows) = (self.clinic, Vec::new());
        let (now, slot) = (clinic.scope.call.now(), clinic.practice.slot);
        let mut take = |row: Row| rows.extend((clinic.takes_time(&row) && row.interval(slot).end > now).then_some(row));
        self.rounds += clinic.calendar.list(&query, &mut take).await?;
        self.rows.retain(|_, row| !query.windows.iter().any(|window| window.contains(&row.start)));
        self.rows.extend(rows.into_iter().map(|row| (row.id.clone(), row)));
        Ok(())
    }

    pub(super) fn busy(&self, during: Interval, obstacles: &Obstacles<'a>) -> Vec<Busy<'a>> {
        let clinic = self.clinic;
        let is_patients = |row: &Row| {
            obstacles.patient.as_ref().is_some_and(|patient| {
                let is_senders = patient.booked.contains(&row.id)
                    || patient.senders_phone.as_ref().is_some_and(|own| row.possible_phones().first() == Some(own));
                is_senders && clinic.is_in_the_name_of(row, &patient.name)
            })
        };
        let rows = self.overlapping(during).filter(|row| Some(&*row.id) != obstacles.moving).filter_map(|row| {
            let whose = match is_patients(row) {
                true => Vec::new(),
                false if clinic.practice.allows_overlaps => return None,
                false => clinic.professionals_of(row).into_iter().map(|professional| &*professional.name).collect(),
            };
            Some(Busy { interval: row.interval(clinic.practice.slot), whose })
        });
        let others = obstacles.also_busy.iter();
        rows.chain(others.map(|(interval, whose)| Busy { interval: *interval, whose: Vec::from_iter(*whose) }))
            .collect()
    }

    /// Stops at one slot beyond the query's limit, and reads only as many days as that is likely to take.
    pub(super) async fn free_slots(
        &mut self,
        visit: &Visit<'_>,
        query: &SlotQuery,
        obstacles: &Obstacles<'a>,
    ) -> Result<Vec<Slot>, ToolError> {
        let zone = self.clinic.scope.zone;
        let slots_of = |day, busy: &[Busy]| query.of_one_day(visit.free_slots(day, busy, zone), zone);
        let days = query.windows(1).map(|(day, _)| (day, slots_of(day, &[]).len()));
        let mut days = days.filter(|(_, slots)| *slots > 0).peekable();
        let (mut free, mut looked_at) = (Vec::new(), 0);
        while free.len() <= query.limit()
            && let Some((first, mut slots)) = days.next()
        {
            // The days ahead are taken to be as full as those that were read.
            let is_enough = |slots: usize| match query.limit() + 1 - free.len() {
                missing if looked_at == 0 => slots >= missing,
                missing => slots * free.len() >= missing * looked_at,
            };
            let mut stride = vec![first];
            while let Some((day, more)) =
                days.next_if(|(day, _)| !is_enough(slots) && *day < first + LONGEST_STRIDE_DAYS.days())
            {
                stride.push(day);
                slots += more;
            }
            looked_at += slots;
            let last = stride[stride.len() - 1];
            self.cover(self.clinic.whole_day(first).start - self.clinic.look_back()..=self.clinic.whole_day(last).end)
                .await?;
            for day in stride {
                if free.len() <= query.limit() {
                    free.extend(slots_of(day, &self.busy(self.clinic.whole_day(day), obstacles)));
                }
            }
        }
        Ok(free)
    }

    fn day_up_to_the_end_of(&self, wanted: Interval) -> Window {
        self.clinic.whole_day(self.clinic.scope.zone.date(wanted.start)).start..=wanted.end
    }
}

impl CalendarClinic<'_> {
    pub(super) fn whole_day(&self, day: jiff::civil::Date) -> Interval {
        let midnight = |day| self.scope.zone.instant(day, Time::midnight());
        Interval { start: midnight(day), end: midnight(day + 1.day()) }
    }
}
