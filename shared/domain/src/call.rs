//! One call: how long it may take, where its time went, and what happened in it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    mem,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use jiff::Timestamp;
use tokio::{
    sync::{Semaphore, SemaphorePermit},
    time::Instant,
};

use crate::Event;

static CALLS_STARTED: AtomicU64 = AtomicU64::new(0);

/// Wall time is read once and carried on by the runtime's timer, which a simulation can drive.
pub struct Call {
    pub(crate) request_id: String,
    arrival: u64,
    started: Instant,
    started_at: Timestamp,
    provider_turns: Semaphore,
    pub(crate) provider_time: Stopwatch,
    pub(crate) ledger_time: Stopwatch,
    events: Mutex<Vec<Event>>,
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    micros: AtomicU64,
}

impl Call {
    /// Half a second under the promised 25, for the answer's way back.
    pub const BUDGET: Duration = Duration::from_millis(24_500);
    /// How many requests one call may have open at the provider.
    pub const MOST_REQUESTS_AT_ONCE: usize = 8;
    /// Kept from the provider, so that a write's outcome can still be recorded.
    const TIME_TO_RECORD: Duration = Duration::from_millis(1_500);

    pub fn start(request_id: Option<String>, now: Timestamp) -> Self {
        Self {
            request_id: request_id.unwrap_or_else(random_id),
            arrival: CALLS_STARTED.fetch_add(1, Relaxed),
            started: Instant::now(),
            started_at: now,
            provider_turns: Semaphore::new(Self::MOST_REQUESTS_AT_ONCE),
            provider_time: Stopwatch::default(),
            ledger_time: Stopwatch::default(),
            events: Mutex::default(),
        }
    }

    /// Its place among this process's calls. An older call has a lower one.
    pub fn arrival(&self) -> u64 {
        self.arrival
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn now(&self) -> Timestamp {
        self.started_at + self.elapsed()
    }

    pub fn deadline(&self) -> Timestamp {
        self.started_at + Self::BUDGET
    }

    pub(crate) fn time_left(&self) -> Duration {
        Self::BUDGET.saturating_sub(self.elapsed())
    }

    pub fn time_left_for_provider(&self) -> Duration {
        self.time_left().saturating_sub(Self::TIME_TO_RECORD)
    }

    /// A pause of up to `longest` that differs between calls, and that a simulation can repeat.
    pub fn jitter(&self, longest: Duration) -> Duration {
        let mut hasher = DefaultHasher::new();
        (&self.request_id, self.elapsed()).hash(&mut hasher);
        longest.mul_f64(hasher.finish() as f64 / u64::MAX as f64)
    }

    /// To be held for as long as a request to the provider is open.
    pub async fn provider_turn(&self) -> SemaphorePermit<'_> {
        self.provider_turns.acquire().await.expect("it is never closed")
    }

    /// Reception acts on it once the call's result is made.
    pub fn note(&self, event: Event) {
        self.events.lock().expect("a push does not panic").push(event);
    }

    pub fn take_events(&self) -> Vec<Event> {
        mem::take(&mut self.events.lock().expect("a push does not panic"))
    }

    pub async fn time_provider<T>(&self, work: impl Future<Output = T>) -> T {
        self.provider_time.time(work).await
    }
}

impl Stopwatch {
    pub(crate) async fn time<T>(&self, work: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let result = work.await;
        self.micros.fetch_add(started.elapsed().as_micros() as u64, Relaxed);
        result
    }

    pub(crate) fn total(&self) -> Duration {
        Duration::from_micros(self.micros.load(Relaxed))
    }
}

/// 80 random bits in hex: unique, and short enough to type.
pub fn random_id() -> String {
    let mut bytes = [0; 10];
    getrandom::fill(&mut bytes).expect("the operating system gives random bytes");
    hex::encode(bytes)
}
