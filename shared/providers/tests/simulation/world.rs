//! The provider's agenda through time, and the promise as checks on it.

use std::collections::{BTreeMap, BTreeSet};

use agenda_providers::Reply;
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;

use crate::clinic::{Clinic, Entry, instant};

/// One tool call.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ask {
    pub number: usize,
    pub tool: &'static str,
    pub patient: usize,
    pub time: &'static str,
    pub id: u64,
}

#[derive(Default)]
pub(crate) struct Report {
    pub violations: Vec<String>,
    pub events: BTreeMap<String, u64>,
    pub trace: Vec<String>,
}

pub(crate) struct World {
    pub rng: Rng,
    pub clinic: Clinic,
    /// The chance of a fault at each step.
    pub fault_rate: f32,
    pub report: Report,
    /// The agenda after each change.
    pub history: Vec<Vec<Entry>>,
    pub calls: usize,
    began: Instant,
    cancelled_by_staff: BTreeSet<u64>,
    /// For each appointment that was moved, what it was before its latest move.
    moved_from: BTreeMap<u64, Entry>,
    calls_that_wrote: BTreeSet<usize>,
    calls_said_unchanged: BTreeSet<usize>,
}

impl World {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            clinic: Clinic::draw(&mut rng),
            fault_rate: [0.03, 0.1, 0.25][rng.usize(..3)],
            rng,
            report: Report::default(),
            history: vec![Vec::new()],
            calls: 0,
            began: Instant::now(),
            cancelled_by_staff: BTreeSet::new(),
            moved_from: BTreeMap::new(),
            calls_that_wrote: BTreeSet::new(),
            calls_said_unchanged: BTreeSet::new(),
        }
    }

    pub(crate) fn now(&self) -> Timestamp {
        Timestamp::constant(4_075_000_000, 0) + self.began.elapsed()
    }

    pub(crate) fn agenda(&self) -> &[Entry] {
        self.history.last().unwrap()
    }

    pub(crate) fn note(&mut self, ask: Ask, event: &str) {
        *self.report.events.entry(event.to_owned()).or_default() += 1;
        self.report.trace.push(format!("{:9.3?} {ask:?} {event}", self.began.elapsed()));
    }

    pub(crate) fn require(&mut self, holds: bool, ask: Ask, violation: &str) {
        if !holds {
            self.report.violations.push(format!("{violation}: {ask:?} {:?}", self.agenda()));
        }
    }

    pub(crate) fn staff_cancel(&mut self, id: u64) {
        if self.agenda().iter().any(|entry| entry.id == id && !entry.cancelled) && self.clinic.cancel(id) {
            self.cancelled_by_staff.insert(id);
            self.history.push(self.clinic.entries());
            self.report.trace.push(format!("{:9.3?} staff cancel {id}", self.began.elapsed()));
        }
    }

    /// Hands a request to the provider, and checks whatever it changed.
    pub(crate) fn land(&mut self, ask: Ask, request: &http::Request<Vec<u8>>) -> Reply {
        let reply = self.clinic.answer(request, self.now());
        if request.method() == http::Method::GET {
            return reply;
        }
        let (before, after) = (self.agenda().to_vec(), self.clinic.entries());
        if after != before {
            self.history.push(after.clone());
            self.note(ask, "agenda changed");
            self.calls_that_wrote.insert(ask.number);
            self.require(!self.calls_said_unchanged.contains(&ask.number), ask, "an unchanged call wrote later");
            self.check_change(ask, &before, &after);
        }
        reply
    }

    fn check_change(&mut self, ask: Ask, before: &[Entry], after: &[Entry]) {
        let only_own = after.iter().all(|entry| entry.patient == ask.patient || before.contains(entry));
        self.require(only_own, ask, "another patient's appointment was changed");
        let standing = |entries: &[Entry]| Vec::from_iter(entries.iter().filter(|entry| !entry.cancelled).cloned());
        let (before, after) = (standing(before), standing(after));
        for (position, one) in after.iter().enumerate() {
            for other in &after[..position] {
                self.require((one.patient, one.start) != (other.patient, other.start), ask, "a booking stands twice");
                self.require(!self.clinic.excludes(one.start, other.start), ask, "two appointments overlap");
            }
        }
        if let Some(old) = before.iter().find(|entry| !after.contains(entry))
            && let Some(new) = after.iter().find(|entry| !before.contains(entry))
        {
            self.moved_from.insert(new.id, old.clone());
        }
        // Staff can always race with us.
        if ask.tool == "remarcar" && !self.cancelled_by_staff.contains(&ask.id) {
            let moved_a_standing_one = before.iter().any(|entry| entry.id == ask.id);
            self.require(
                moved_a_standing_one && before.len() == after.len(),
                ask,
                "a move left two appointments or none",
            );
        }
    }

    /// The promise's known limit: while the provider cannot be read, what staff cancelled is still reported. A move
    /// whose outcome was never learnt may have landed before or after, so it may be reported at its old time.
    fn lost_to_staff(&self) -> Vec<Entry> {
        let is_lost = |entry: &&Entry| self.fault_rate > 0.0 && self.cancelled_by_staff.contains(&entry.id);
        let last_standing = |lost: &Entry| {
            self.history.iter().flatten().rfind(|entry| entry.id == lost.id && !entry.cancelled).cloned()
        };
        let times = |lost: &Entry| [last_standing(lost), self.moved_from.get(&lost.id).cloned()];
        self.agenda().iter().filter(is_lost).flat_map(times).flatten().collect()
    }

    /// `since` is where the history stood when the call began: a success must have been true at some time after.
    pub(crate) fn check_result(&mut self, ask: Ask, result: &Value, since: usize) {
        if result["success"] != true {
            self.note(ask, &format!("{} {}", ask.tool, result["error"]["code"].as_str().unwrap()));
            if result["error"]["outcome"] == "unchanged" {
                self.calls_said_unchanged.insert(ask.number);
                self.require(!self.calls_that_wrote.contains(&ask.number), ask, "an unchanged call wrote");
            }
            return;
        }
        self.note(ask, &format!("{} {}", ask.tool, if result["duplicate"] == true { "duplicate" } else { "done" }));
        let single = [result["appointment"].clone()];
        for appointment in result["appointments"].as_array().map_or(&single[..], Vec::as_slice) {
            let id = appointment["id"].as_str().map(|id| id.parse::<u64>().unwrap());
            let start: Timestamp = appointment["startAt"].as_str().unwrap().parse().unwrap();
            let is_own = |entry: &&Entry| entry.patient == ask.patient && id.is_none_or(|id| id == entry.id);
            self.require(
                self.agenda().iter().any(|entry| is_own(&entry)),
                ask,
                "another patient's appointment was shown",
            );
            let bears_out = |entry: &Entry| match ask.tool {
                "cancelar" => entry.cancelled && entry.id == ask.id,
                "consultar_agendamentos" => !entry.cancelled && entry.start == start,
                _ => !entry.cancelled && entry.start == start && start == instant(ask.time),
            };
            let was_true = self.history[since..].iter().flatten().filter(is_own).any(bears_out);
            let excused = || self.lost_to_staff().iter().filter(is_own).any(bears_out);
            self.require(was_true || excused(), ask, "a success does not stand in the agenda");
        }
    }
}
