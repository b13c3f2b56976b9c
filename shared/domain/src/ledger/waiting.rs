//! Waiting for another call's write to end.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    records::Records,
    rules::{Relation, Rival},
    write::{Evidence, Write},
};
use crate::{Appointment, Call};

const FIRST_POLL: Duration = Duration::from_millis(10);
const SLOWEST_POLL: Duration = Duration::from_millis(250);
/// What a waiter keeps for itself, to answer.
const TIME_AFTER_WAITING: Duration = Duration::from_secs(2);
/// A call that can go on without its rival's result still has an agenda to read, so it waits no longer than this.
const LONGEST_OPTIONAL_WAIT: Duration = Duration::from_secs(8);
/// A write in flight for longer may belong to a function that died, so the agenda is asked too, this often.
const SUSPECT_AFTER: Duration = Duration::from_secs(3);

pub(super) enum Waited {
    Ended,
    /// It has not recorded its result, but the agenda shows it.
    Found(Box<Appointment>),
    StillRunning,
}

/// `since` is when the waiting call read the ledger.
pub(super) async fn wait_for(rival: &Rival<'_>, write: &impl Write, records: &Records<'_>, since: Timestamp) -> Waited {
    let (call, mut pause) = (records.call, FIRST_POLL);
    let gives_up_at = since + if rival.relation.must_be_over() { Call::BUDGET } else { LONGEST_OPTIONAL_WAIT };
    let mut asks_at = rival.claim.ends_at - Call::BUDGET + SUSPECT_AFTER;
    while call.time_left_for_provider() > TIME_AFTER_WAITING && call.now() < gives_up_at {
        if rival.relation == Relation::Repeat && call.now() >= asks_at {
            if let Evidence::Found(appointment) = write.find_in_agenda(rival.claim).await {
                return Waited::Found(appointment);
            }
            asks_at = call.now() + SUSPECT_AFTER;
        }
        tokio::time::sleep(pause).await;
        pause = SLOWEST_POLL.min(pause * 2);
        if let Ok(current) = records.read([rival.key]).await
            && !current
                .all_claims()
                .any(|claim| claim.reference == rival.claim.reference && claim.is_running(call.now()))
        {
            return Waited::Ended;
        }
    }
    Waited::StillRunning
}
