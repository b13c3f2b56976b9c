//! The provider's agenda through time, and what each call did to it.

use std::{collections::BTreeMap, fmt::Arguments};

use crate::tool::Tool;
use agenda_providers::Reply;
use fastrand::Rng;
use jiff::Timestamp;
use tokio::time::Instant;

use crate::{
    ask::Ask,
    clinic::{self, Clinic, Configuration, Holder, Provider},
    entry::Entry,
    people::{PEOPLE, Who},
    report::Report,
    sabotage::Sabotage,
};

pub(crate) struct World {
    pub rng: Rng,
    pub configuration: Configuration,
    pub clinic: Box<dyn Clinic>,
    pub cast: [Who; 3],
    /// The chance of a fault at each step.
    pub fault_rate: f32,
    pub ledger_is_down_until: Instant,
    /// How many calls had begun at the last crash.
    pub calls_before_restart: usize,
    pub sabotage: Sabotage,
    pub report: Report,
    /// Each version of the agenda.
    pub history: Vec<Vec<Entry>>,
    pub calls: Vec<Call>,
    /// The call that made each claim, by its reference.
    pub claims: BTreeMap<String, usize>,
    began: Instant,
}

pub(crate) struct Call {
    pub ask: Ask,
    /// The agenda's version when it began.
    pub since: usize,
    /// And when it answered or crashed.
    pub until: Option<usize>,
    /// And when it last read the provider before it sent its write.
    pub read_version: usize,
    pub made_a_claim: bool,
    pub sent_its_write: bool,
    pub wrote: bool,
    pub said_unchanged: bool,
    /// One of its reads of the provider failed.
    pub was_blind: bool,
    /// One got a 200 that was no answer.
    pub read_an_unknown_shape: bool,
    /// How many of them the provider itself refused, for its rate limit or a session that had ended.
    pub refused_reads: u8,
    /// Its write was sent, and got no answer that told what became of it.
    pub lost_its_reply: bool,
    /// Its write got a 2xx.
    pub was_accepted: bool,
    /// When the ledger first had its result.
    pub recorded: Option<Moment>,
    /// Its write will land, though the call has given up on it.
    pub is_on_its_way: bool,
    /// It said `unchanged` with time left to take its claim back.
    pub must_leave_no_claim: bool,
}

impl Call {
    pub(crate) fn registered(&self, person: Who) -> bool {
        self.wrote && self.ask.tool == Tool::Cadastrar && self.ask.patient == person
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Moment {
    /// How many calls had begun.
    pub calls: usize,
    pub version: usize,
}

impl World {
    pub(crate) fn new(seed: u64, sabotage: Sabotage, report: Report) -> Self {
        let mut rng = Rng::with_seed(seed);
        let provider = sabotage.provider().unwrap_or(Provider::of_seed(seed));
        let configuration = if sabotage.is_an_old_default() {
            Configuration::bare(provider, &mut rng)
        } else {
            Configuration::draw(provider, &mut rng)
        };
        let first = rng.usize(..PEOPLE.len());
        Self {
            clinic: clinic::draw(&configuration, &mut rng),
            cast: [0, 1, 2].map(|next| &PEOPLE[(first + next) % PEOPLE.len()]),
            fault_rate: [0.0, 0.03, 0.1, 0.1, 0.25, 0.25][rng.usize(..6)],
            ledger_is_down_until: Instant::now(),
            calls_before_restart: 0,
            history: vec![Vec::new()],
            calls: Vec::new(),
            claims: BTreeMap::new(),
            began: Instant::now(),
            rng,
            configuration,
            sabotage,
            report,
        }
    }

    /// About two weeks before the day on which everything is booked.
    pub(crate) fn now(&self) -> Timestamp {
        Timestamp::constant(4_075_000_000, 0) + self.began.elapsed()
    }

    pub(crate) fn anyone(&self, rng: &mut Rng) -> Who {
        self.cast[rng.usize(..self.cast.len())]
    }

    pub(crate) fn version(&self) -> usize {
        self.history.len() - 1
    }

    pub(crate) fn agenda(&self) -> &[Entry] {
        &self.history[self.version()]
    }

    pub(crate) fn standing(&self) -> impl Iterator<Item = &Entry> {
        self.agenda().iter().filter(|entry| entry.stands())
    }

    pub(crate) fn trace(&mut self, line: Arguments) {
        if let Some(trace) = &mut self.report.trace {
            trace.push(format!("{:8.3} {line}", self.began.elapsed().as_secs_f32()));
        }
    }

    pub(crate) fn note(&mut self, number: usize, event: &str) {
        self.report.count(event);
        self.trace(format_args!("#{number} {event}"));
    }

    pub(crate) fn begin(&mut self, ask: Ask) -> Ask {
        let ask = Ask { number: self.calls.len(), began: self.now(), ..ask };
        self.calls.push(Call {
            ask,
            since: self.version(),
            until: None,
            read_version: self.version(),
            made_a_claim: false,
            sent_its_write: false,
            wrote: false,
            said_unchanged: false,
            was_blind: false,
            read_an_unknown_shape: false,
            refused_reads: 0,
            lost_its_reply: false,
            was_accepted: false,
            recorded: None,
            is_on_its_way: false,
            must_leave_no_claim: false,
        });
        self.report.count("call");
        self.trace(format_args!("{ask:?}"));
        ask
    }

    /// Hands a call's request to the provider, and checks whatever it changed.
    pub(crate) fn land(&mut self, number: usize, request: &http::Request<Vec<u8>>, writes: bool) -> Reply {
        let (ask, now) = (self.calls[number].ask, self.now());
        self.check_session(&ask, request);
        if !writes && !self.calls[number].sent_its_write {
            self.calls[number].read_version = self.version();
        }
        let charts_before = (writes && ask.tool == Tool::Cadastrar).then(|| self.clinic.charts());
        let reply = Reply::from(self.clinic.answer(request, now));
        // The id of an event of ours is a claim's reference, which no seed decides.
        let uri = request.uri().to_string();
        let uri = uri.split_once("/events/").map_or(&*uri, |(calendar, _)| calendar);
        self.trace(format_args!("#{number} {} {uri} {}", request.method(), reply.status));
        if let Some(before) = charts_before {
            self.check_registration(&ask, &before);
        } else if writes && self.record(None, |world, old, new| world.as_written(&ask, old, new)) {
            self.check_write(&ask);
        }
        reply
    }

    /// Adds a version if the provider's rows have changed. `amend` adds the truth to each that is new or changed.
    /// A row with no chart does not show whose it is, so one that was `rewritten` counts as changed.
    pub(crate) fn record(
        &mut self,
        rewritten: Option<u64>,
        amend: impl Fn(&Self, Option<&Entry>, Entry) -> Entry,
    ) -> bool {
        let before = self.agenda();
        let after =
            Vec::from_iter(self.clinic.rows().into_iter().map(
                |row| match before.iter().find(|old| old.row.id == row.id) {
                    Some(old) if old.row == row && rewritten != Some(row.id) => *old,
                    Some(old) => amend(self, Some(old), Entry { row, holder: row.chart.unwrap_or(old.holder), ..*old }),
                    None => amend(self, None, Entry::new(row, row.chart.unwrap_or(Holder::of(self.cast[0])))),
                },
            ));
        let has_changed =
            rewritten.is_some() || !after.iter().map(|entry| entry.row).eq(before.iter().map(|entry| entry.row));
        if has_changed {
            self.trace(format_args!("agenda: {after:#?}"));
            self.history.push(after);
        }
        has_changed
    }

    fn as_written(&self, ask: &Ask, old: Option<&Entry>, new: Entry) -> Entry {
        let new = Entry { written_by: Some(ask.number), ..new };
        let moved = self.agenda().iter().find(|entry| entry.row.id == ask.id);
        match ask.tool {
            Tool::Agendar => {
                let holder =
                    new.row.chart.unwrap_or(Holder { person: ask.patient, name: ask.name, phone: ask.phone() });
                let booking = Some(Ask { patient: holder.person, ..*ask });
                Entry {
                    booking,
                    booked_at: Some(self.now()),
                    placed_by: new.written_by,
                    written_by: new.written_by,
                    ..Entry::new(new.row, holder)
                }
            }
            Tool::Remarcar if new.stands() => {
                let old = old.or(moved).unwrap_or(&new);
                let staff_raced = old.staff_version > self.calls[ask.number].since;
                // The ledger is asked by the old time, and by this call's sender.
                let is_unseen = !old.stands()
                    || old.placed_by.is_none() && old.booking.is_some_and(|booking| !ask.sender.is(booking.sender));
                Entry {
                    was_moved_unseen: old.was_moved_unseen || is_unseen && old.row.id != new.row.id,
                    row: new.row,
                    holder: new.holder,
                    placed_as: new.holder,
                    placed_by: new.written_by,
                    written_by: new.written_by,
                    edited_before_it_was_recorded: old.edited_before_it_was_recorded || staff_raced,
                    ..*old
                }
            }
            // It landed after staff had cancelled the appointment, and the ledger has let go of that.
            Tool::Confirmar if new.stands() && old.is_some_and(|old| !old.stands()) => {
                Entry { placed_by: None, staff_version: self.version() + 1, edited_before_it_was_recorded: true, ..new }
            }
            _ => new,
        }
    }
}
