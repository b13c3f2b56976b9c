//! Runs a clinic's tools in the server's own process, and stops an agent that loops.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use agenda_domain::{Code, Context, Dispatch, Tool, ToolError, ToolRequest, sender::Sender, values::trim};
use agenda_providers::Tools;
use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::Value;
use tokio::time::Instant;

use super::log_label::labelled;

const MOST_CALLS: usize = 120;
const WINDOW: Duration = Duration::from_secs(60);

pub(super) struct InProcess {
    pub tools: Arc<Tools>,
    pub recent_calls: Arc<RecentCalls>,
}

#[async_trait]
impl Dispatch for InProcess {
    async fn dispatch(&self, tool: Tool, request: ToolRequest) -> Result<Value, ToolError> {
        // A patient whose agent loops must still be able to reach a person.
        if sender_of(&request.context)
            .filter(|_| tool.asks_provider())
            .is_some_and(|sender| !self.recent_calls.admit(sender, Instant::now()))
        {
            let message = "Esta conversa fez chamadas demais no último minuto. Esta chamada não alterou a agenda. Pare \
                           de repetir: responda ao paciente com o que já sabe, e só chame de novo depois de um minuto.";
            return Err(ToolError::unchanged(Code::LimitReached, message));
        }
        let (tools, clinic) = (self.tools.clone(), self.tools.setup().settings.clinic_id.as_str().into());
        let call = async move { tools.call(request, Timestamp::now()).await };
        // In a task of its own, a write and its record outlive a client that hangs up.
        tokio::spawn(labelled(clinic, call)).await.map_err(|_| tool.lost())
    }
}

#[derive(PartialEq, Eq, Hash)]
enum KnownSender {
    Phone(String),
    Id(String),
}

/// Calls with no sender may be those of many patients, so they are not counted.
fn sender_of(context: &Context) -> Option<KnownSender> {
    let sender = Sender::of(context);
    match &sender.phone {
        Some(phone) => Some(KnownSender::Phone(phone.canonical().to_owned())),
        None => context.sender_id.as_deref().filter(|_| sender.is_known()).map(|id| KnownSender::Id(trim(id).into())),
    }
}

/// When each sender's admitted calls of the last minute came, oldest first.
#[derive(Default)]
pub(super) struct RecentCalls(Mutex<HashMap<KnownSender, VecDeque<Instant>>>);

impl RecentCalls {
    fn admit(&self, sender: KnownSender, now: Instant) -> bool {
        let mut senders = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_recent = |call: &Instant| now.duration_since(*call) < WINDOW;
        // Swept only when the map would otherwise grow, so that a call does not pay for every sender.
        if senders.len() == senders.capacity() {
            senders.retain(|_, calls| calls.back().is_some_and(is_recent));
        }
        let calls = senders.entry(sender).or_default();
        calls.retain(is_recent);
        let has_room = calls.len() < MOST_CALLS;
        if has_room {
            calls.push_back(now);
        }
        has_room
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn web(visitor: usize) -> KnownSender {
        KnownSender::Id(format!("web:{visitor}"))
    }

    #[test]
    fn a_sender_is_served_again_a_minute_later_however_often_it_was_refused() {
        let (calls, start) = (RecentCalls::default(), Instant::now());
        let admitted_at =
            |second| (0..200).filter(|_| calls.admit(web(1), start + Duration::from_secs(second))).count();
        assert_eq!([0, 30, 59, 60].map(admitted_at), [120, 0, 0, 120]);
    }

    #[test]
    fn senders_who_have_left_are_forgotten() {
        let (calls, start) = (RecentCalls::default(), Instant::now());
        for visitor in 0..10_000 {
            assert!(calls.admit(web(visitor), start + Duration::from_secs(visitor as u64)));
        }
        assert!(calls.0.lock().unwrap().len() < 500);
    }
}
