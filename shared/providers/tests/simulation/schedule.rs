//! One seed's story: agents that retry and improvise while things fail and staff edit, then a calm.

use std::{sync::Arc, time::Duration};

use fastrand::Rng;
use tokio::{task::JoinSet, time::sleep};

use crate::{
    agent::{hoard, improvise, react, twin},
    checks::check_what_is_kept,
    clinic::SETTLE_SECONDS,
    report::Report,
    sabotage::Sabotage,
    stage::Stage,
    support::on_virtual_clock,
    world::World,
};

const MOST_TRIES: usize = 4;
/// Well past the two hours that a chat with no sender is taken to last.
const UNTIL_LATER: Duration = Duration::from_secs(4 * 3_600);

pub(crate) fn run(seed: u64, sabotage: Sabotage, report: Report) -> Report {
    on_virtual_clock(async {
        let mut world = World::new(seed, sabotage, report);
        let (mut rng, configuration, fault_rate) = (world.rng.fork(), world.configuration, world.fault_rate);
        world.trace(format_args!("{configuration:?}, with a fault rate of {fault_rate}"));
        let settings = match (configuration.is_bare, configuration.has_profile) {
            (true, _) => "only the required settings",
            (false, true) => "a profile",
            (false, false) => "no profile",
        };
        world.report.count(&format!("{:?} with {settings}", configuration.provider));
        let (stage, has_staff) = (Arc::new(Stage::new(world)), rng.u8(..4) > 0);
        stage.bustle(rng.u8(2..=4), has_staff, &mut rng).await;
        if rng.u8(..if configuration.names_senders { 8 } else { 2 }) == 0 {
            sleep(UNTIL_LATER).await;
            stage.bustle(1, has_staff, &mut rng).await;
        }
        stage.calm(&mut rng).await;
        let now = stage.world().now();
        check_what_is_kept(&stage.chaos.store, now).await(&mut stage.world());
        std::mem::take(&mut stage.world().report)
    })
}

async fn pause(rng: &mut Rng) {
    let longest_ms = [100, 2_000, 30_000, SETTLE_SECONDS * 3_000][rng.usize(..4)];
    sleep(Duration::from_millis(rng.u64(..longest_ms))).await;
}

impl Stage {
    async fn bustle(self: &Arc<Self>, agents: u8, has_staff: bool, rng: &mut Rng) {
        let mut actors = JoinSet::new();
        for _ in 0..agents {
            actors.spawn(self.clone().agent(has_staff, rng.fork()));
        }
        if has_staff {
            actors.spawn(self.clone().staff(rng.fork()));
        }
        if rng.u8(..10) == 0 {
            actors.spawn(self.clone().hoarder(rng.fork()));
        }
        actors.join_all().await;
    }

    async fn hoarder(self: Arc<Self>, mut rng: Rng) {
        let asks = hoard(&self.world(), &mut rng);
        for ask in asks {
            self.call(ask).await;
            pause(&mut rng).await;
        }
    }

    async fn agent(self: Arc<Self>, has_staff: bool, mut rng: Rng) {
        for _ in 0..rng.u8(3..=5) {
            let wish = improvise(&self.world(), &mut rng);
            let mut next = Some(wish);
            for _ in 0..MOST_TRIES {
                let Some(ask) = next else { break };
                let twin = twin(ask, &self.world(), &mut rng);
                let (result, _) = tokio::join!(biased; self.call(ask), async { self.call(twin?).await });
                // Staff tidy up what has just appeared in the agenda.
                if has_staff && rng.u8(..5) == 0 {
                    self.world().staff_improvise(&mut rng);
                }
                pause(&mut rng).await;
                next = react(wish, ask, result.as_ref(), &self.world(), &mut rng);
            }
        }
    }

    async fn staff(self: Arc<Self>, mut rng: Rng) {
        for _ in 0..rng.u8(1..=5) {
            self.world().staff_improvise(&mut rng);
            pause(&mut rng).await;
        }
    }
}
