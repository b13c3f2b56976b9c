//! The provider and the store as the tools see them, with a delay and a chance of a fault at every step.

mod provider;
mod store;

use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use agenda_domain::ledger::MemoryStore;
use tokio::{sync::Notify, time::sleep};

use crate::world::World;

tokio::task_local! {
    /// The call that is running, and the signal that ends its process.
    pub(crate) static CALL: (usize, Arc<Notify>);
}

#[derive(Clone)]
pub(crate) struct Chaos {
    pub world: Arc<Mutex<World>>,
    pub store: Arc<MemoryStore>,
}

/// When a step takes effect, if its caller is to get no true answer.
#[derive(Clone, Copy, PartialEq)]
enum Lands {
    Never,
    Now,
    Late,
}

fn this_call() -> usize {
    CALL.with(|(number, _)| *number)
}

impl Chaos {
    pub(crate) fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap()
    }

    fn draw(&self, below: u64) -> u64 {
        self.world().rng.u64(..below)
    }

    async fn pause(&self, longest_ms: u64) {
        sleep(Duration::from_millis(self.draw(longest_ms))).await;
    }

    /// `weight` is the step's multiple of the fault rate.
    fn strike(&self, weight: f32, writes: bool) -> Option<Lands> {
        let mut world = self.world();
        let strikes = world.rng.f32() < world.fault_rate * weight;
        strikes
            .then(|| if writes { [Lands::Never, Lands::Now, Lands::Late][world.rng.usize(..3)] } else { Lands::Never })
    }

    async fn maybe_crash(&self) {
        if self.draw(4) == 0 {
            {
                let mut world = self.world();
                world.note(this_call(), "crash");
                world.calls_before_restart = world.calls.len();
            }
            CALL.with(|(_, crashed)| crashed.notify_one());
            std::future::pending().await
        }
    }
}
