//! How the calls of one process share a clinic's system.
//!
//! Whole calls are admitted, in their order, so that a crowd does not spread the work thin until all run out of time.
//! Their requests then go oldest call first. Under a rate limit, the oldest call alone sets the pace.

use std::{
    collections::{BTreeMap, BTreeSet},
    pin::pin,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use agenda_domain::{Call, Code, ToolError};
use tokio::{
    sync::{Notify, Semaphore},
    time::{Instant, timeout, timeout_at},
};

use super::step::{Effect, Patience, Step};

const MOST_OPEN_REQUESTS: usize = 32;
const MOST_RUNNING_CALLS: usize = 32;
/// Each holds one of the server's connections, which other clinics need too.
const MOST_WAITING_CALLS: usize = 400;
/// A call that has got nowhere by then would only use up what the others need in order to finish.
const TIME_FOR_A_CALL: Duration = Duration::from_secs(5);
/// A call that is alone pauses this long after a 429, and up to as much again, so that processes drift apart.
const PAUSE_ALONE: Duration = Duration::from_secs(1);
/// The pause after a 429 among calls that take turns, and the silence after which a younger one may go.
const GAP: Duration = Duration::from_millis(800);
/// How long after a 429 the limit is taken to hold.
const LIMIT_LASTS: Duration = Duration::from_secs(5);

pub(super) struct Turns {
    /// Running and waiting calls.
    places: Semaphore,
    admissions: Semaphore,
    line: Mutex<Line>,
    moved: Notify,
}

#[derive(Default)]
struct Line {
    /// By [`Call::arrival`].
    running: BTreeMap<u64, Running>,
    waiting: BTreeSet<Ticket>,
    tickets_given: u64,
    open: usize,
    limit: Option<RateLimit>,
}

#[derive(Clone, Copy, Default)]
struct Running {
    has_company: bool,
    has_waited: bool,
    was_served: bool,
}

#[derive(Clone, Copy)]
struct RateLimit {
    resumes_at: Instant,
    /// When a call that is not the oldest may next send.
    gap_ends_at: Instant,
}

/// In the order of service. A write goes first, since it holds a claim and its read of the agenda is ageing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket {
    is_no_write: bool,
    arrival: u64,
    number: u64,
}

enum Wait {
    Until(Instant),
    ForOthers,
}

/// Changes the line when it is dropped, even by a call that was cut short.
struct Leaving<'a, F: FnMut(&mut Line)>(&'a Turns, F);

impl<F: FnMut(&mut Line)> Drop for Leaving<'_, F> {
    fn drop(&mut self) {
        (self.1)(&mut self.0.line());
        self.0.moved.notify_waiters();
    }
}

impl Default for Turns {
    fn default() -> Self {
        Self {
            places: Semaphore::new(MOST_RUNNING_CALLS + MOST_WAITING_CALLS),
            admissions: Semaphore::new(MOST_RUNNING_CALLS),
            line: Mutex::default(),
            moved: Notify::new(),
        }
    }
}

impl Turns {
    pub(super) async fn admit<T>(
        &self,
        call: &Call,
        work: impl Future<Output = Result<T, ToolError>>,
    ) -> Result<T, ToolError> {
        let _place = self.places.try_acquire().map_err(|_| crowded(Code::ServiceUnavailable))?;
        let has_waited = self.admissions.available_permits() == 0;
        let patience = call.time_left_for_provider().saturating_sub(TIME_FOR_A_CALL);
        let _admission =
            timeout(patience, self.admissions.acquire()).await.map_err(|_| crowded(Code::ServiceUnavailable))?;
        self.line().enter(call.arrival(), has_waited);
        let _running = Leaving(self, |line| {
            line.running.remove(&call.arrival());
        });
        // Time that went in waiting says nothing of the agenda's size, so a repeat may well succeed.
        work.await.map_err(|error| {
            if error.is_too_slow() && self.line().standing(call).has_waited { crowded(error.code) } else { error }
        })
    }

    /// To be held while the request is open. `None` when it did not come in time for the call to finish.
    pub(super) async fn take(&self, step: Step, call: &Call) -> Option<impl Sized + '_> {
        let ticket = self.line().join(step, call);
        let _waiting = Leaving(self, move |line| {
            line.waiting.remove(&ticket);
        });
        loop {
            let mut moved = pin!(self.moved.notified());
            moved.as_mut().enable();
            let now = Instant::now();
            let Err(wait) = self.line().open_request(ticket, now) else {
                return Some(Leaving(self, |line: &mut Line| line.open -= 1));
            };
            let kept = self.line().note_wait(step, call);
            let gives_up_at = now + call.time_left_for_provider().saturating_sub(kept);
            let looks_again_at = match wait {
                Wait::Until(moment) => moment,
                Wait::ForOthers => gives_up_at,
            };
            if gives_up_at <= now || gives_up_at < looks_again_at {
                return None;
            }
            let _ = timeout_at(looks_again_at, moved).await;
        }
    }

    /// Notes a reply other than 429.
    pub(super) fn served(&self, call: &Call) {
        self.line().running.entry(call.arrival()).and_modify(|running| running.was_served = true);
    }

    /// Notes a 429, which pauses every call.
    pub(super) fn refused(&self, call: &Call) {
        let mut line = self.line();
        let pause = if line.standing(call).has_company { GAP } else { PAUSE_ALONE + call.jitter(PAUSE_ALONE) };
        let now = Instant::now();
        let resumes_at = line.limit.map_or(now, |limit| limit.resumes_at).max(now + pause);
        line.limit = Some(RateLimit { resumes_at, gap_ends_at: resumes_at + GAP });
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        self.line.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Line {
    fn enter(&mut self, arrival: u64, has_waited: bool) {
        self.running.insert(arrival, Running { has_waited, ..Running::default() });
        if self.running.len() > 1 {
            self.running.values_mut().for_each(|running| running.has_company = true);
        }
    }

    fn standing(&self, call: &Call) -> Running {
        self.running.get(&call.arrival()).copied().unwrap_or_default()
    }

    fn join(&mut self, step: Step, call: &Call) -> Ticket {
        self.tickets_given += 1;
        let ticket =
            Ticket { is_no_write: step.effect != Effect::Write, arrival: call.arrival(), number: self.tickets_given };
        self.waiting.insert(ticket);
        ticket
    }

    fn open_request(&mut self, ticket: Ticket, now: Instant) -> Result<(), Wait> {
        self.limit.take_if(|limit| limit.resumes_at + LIMIT_LASTS <= now);
        let is_oldest = self.running.range(..ticket.arrival).next().is_none();
        let free = MOST_OPEN_REQUESTS - self.open;
        let ahead = self.waiting.range(..ticket).take(free).count();
        match self.limit {
            Some(limit) if now < limit.resumes_at => return Err(Wait::Until(limit.resumes_at)),
            Some(_) if is_oldest && free > 0 => {}
            // The oldest call may be waiting for a slow reply, or for this very call.
            Some(limit) if now < limit.gap_ends_at => return Err(Wait::Until(limit.gap_ends_at)),
            Some(_) if ahead > 0 => return Err(Wait::ForOthers),
            _ if ahead == free => return Err(Wait::ForOthers),
            _ => {}
        }
        self.open += 1;
        self.limit = self.limit.map(|limit| RateLimit { gap_ends_at: now + GAP, ..limit });
        Ok(())
    }

    /// Returns how much of the call's time must be left when the wait ends.
    fn note_wait(&mut self, step: Step, call: &Call) -> Duration {
        self.running.entry(call.arrival()).and_modify(|running| running.has_waited = true);
        let standing = self.standing(call);
        let for_later_steps = match step.on_429 {
            _ if !standing.was_served => TIME_FOR_A_CALL,
            // Its later steps will go before those of younger calls, and so wait less.
            Patience::Keeping(time) if standing.has_company => time / 2,
            Patience::Keeping(time) => time,
            Patience::None | Patience::Twice => Duration::ZERO,
        };
        for_later_steps.max(step.least_time())
    }
}

pub(super) fn crowded(code: Code) -> ToolError {
    ToolError::transient(code, "O sistema da clínica está recebendo pedidos demais neste momento.")
}
