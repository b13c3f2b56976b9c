//! The two steps that come before a write is sent: facing the earlier writes, and claiming its records.

use std::time::Duration;

use jiff::Timestamp;

use super::{
    claim::{Claim, State},
    conclusion::{Conclusion, Obstacle},
    edits::Snapshot,
    intent::Intent,
    keys::Key,
    lock::Kind,
    records::Records,
    rules::{self, Relation, Rival, Verdict},
    sending::Claimed,
    waiting::{Waited, wait_for},
    write::{Earlier, Evidence, Write},
};
use crate::{Appointment, Call, Code, Event, ToolError};

const TIME_TO_SEND: Duration = Duration::from_secs(3);

pub(super) enum Next {
    Proceed,
    Answer(Conclusion),
    /// The ledger has changed, so the write must be judged afresh.
    Retry,
}

pub(crate) struct Writing<'a> {
    records: Records<'a>,
    /// The reference of the claim that this call waited for. Its result is too fresh to need the provider's word.
    awaited: Option<String>,
    /// How much of the call had passed when the earlier writes had been faced.
    faced_after: Duration,
}

impl<'a> Writing<'a> {
    pub(super) fn new(records: Records<'a>) -> Self {
        Self { records, awaited: None, faced_after: Duration::ZERO }
    }

    /// Reads the write's records, and returns them with the answer that an earlier write gives, if one does.
    pub(crate) async fn face_earlier_writes(
        &mut self,
        write: &impl Write,
    ) -> Result<(Earlier, Option<Conclusion>), ToolError> {
        loop {
            let read_at = self.records.call.now();
            let mut earlier = self.earlier(self.records.read(keys_of(write)).await?, read_at);
            match self.face(write, &mut earlier).await? {
                Next::Proceed => return Ok((earlier, None)),
                Next::Answer(conclusion) => return Ok((earlier, Some(conclusion))),
                Next::Retry => {}
            }
        }
    }

    pub(super) fn earlier(&self, seen: Snapshot, read_at: Timestamp) -> Earlier {
        Earlier { reserved: Vec::new(), seen, read_at, settle: self.records.settle }
    }

    pub(super) async fn face(&mut self, write: &impl Write, earlier: &mut Earlier) -> Result<Next, ToolError> {
        let (call, seen) = (self.records.call, &earlier.seen.clone());
        call.note(Event::patient(&write.people().patient));
        for rival in rules::rivals(write, write.intent(), seen) {
            if rival.claim.is_running(call.now()) {
                match wait_for(&rival, write, &self.records, earlier.read_at).await {
                    Waited::Ended => {
                        self.awaited = Some(rival.claim.reference.clone());
                        return Ok(Next::Retry);
                    }
                    Waited::Found(appointment) => return self.uphold(appointment, &rival, seen).await,
                    Waited::StillRunning if !rival.relation.must_be_over() => {}
                    Waited::StillRunning => return Ok(stopped(Obstacle::Unknown, &rival)),
                }
            }
            let settled = earlier.is_settled(rival.claim);
            match rival.relation {
                // What has settled is in the agenda or nowhere, and the write reads the agenda.
                Relation::Reservation if settled => {}
                Relation::Reservation => earlier.reserved.push(rival.claim.intent.clone()),
                Relation::Counted => {}
                Relation::Predecessor if !rival.claim.is_open() => {}
                Relation::Predecessor | Relation::Repeat | Relation::Clash => {
                    let evidence = self.evidence(write, rival.claim).await;
                    // It can no longer land, and asking again would never tell more, so it would hold up a cancel for ever.
                    if rival.relation == Relation::Predecessor && settled && matches!(evidence, Evidence::InDoubt) {
                        continue;
                    }
                    let verdict = rules::verdict(rival.claim, evidence, earlier.read_at, earlier.settle);
                    return self.act_on(verdict, &rival, seen).await;
                }
            }
        }
        self.faced_after = call.elapsed();
        Ok(Next::Proceed)
    }

    /// Claims every record of `intent` at once, and drops from them the bookings that are `over`. `None` when a
    /// rival came or changed since they were read.
    pub(crate) async fn claim(
        &self,
        write: &impl Write,
        intent: Intent,
        earlier: &Earlier,
        over: &[&Claim],
    ) -> Result<Option<Claimed<'a>>, ToolError> {
        let call = self.records.call;
        if call.time_left_for_provider() < TIME_TO_SEND {
            return Err(if call.elapsed() - self.faced_after > Call::BUDGET * 3 / 4 {
                ToolError::too_slow(Code::ServiceUnavailable)
            } else {
                ToolError::transient(Code::ServiceUnavailable, "O tempo acabou antes do envio à clínica.")
            });
        }
        let claim = Claim::new(intent, State::InFlight, call.deadline());
        let claimed = self.place(&claim, write, earlier, over).await?;
        Ok(claimed.map(|known| Claimed { claim, known, records: self.records }))
    }

    /// Counts a refusal among the write's tries. False when the write must be judged afresh.
    pub(crate) async fn count_refusal(&self, write: &impl Write, earlier: &Earlier) -> Result<bool, ToolError> {
        let tries = write.intent().locks.iter().filter(|lock| lock.kind == Kind::Tries).cloned().collect();
        let claim = Claim::new(Intent::new(write.intent().action, tries), State::Refused, self.records.call.now());
        Ok(self.place(&claim, write, earlier, &[]).await?.is_some())
    }

    async fn place(
        &self,
        claim: &Claim,
        write: &impl Write,
        earlier: &Earlier,
        over: &[&Claim],
    ) -> Result<Option<Snapshot>, ToolError> {
        let is_unopposed = |current: &Snapshot| {
            let rivals = rules::rivals(write, &claim.intent, current);
            rivals.iter().all(|rival| earlier.under(rival.key).contains(rival.claim))
        };
        self.records.place(claim, earlier.seen.clone(), is_unopposed, over).await
    }

    async fn evidence(&self, write: &impl Write, claim: &Claim) -> Evidence {
        match claim.result() {
            // A change has just read its appointment, and what was read goes before what the ledger remembers.
            Some(result)
                if self.awaited.as_ref() == Some(&claim.reference) && write.intent().appointment_id.is_none() =>
            {
                Evidence::found(result.clone())
            }
            _ => write.find_in_agenda(claim).await,
        }
    }

    async fn act_on(&self, verdict: Verdict, rival: &Rival<'_>, seen: &Snapshot) -> Result<Next, ToolError> {
        let obstacle = match (verdict, rival.relation) {
            (Verdict::Stands(appointment), _) => return self.uphold(appointment, rival, seen).await,
            (Verdict::Moved(appointment), _) => {
                return self.records.vacate(rival.claim, appointment, seen.clone()).await.map(|()| Next::Retry);
            }
            (Verdict::Mismatched, Relation::Repeat) => Obstacle::Mismatched,
            (Verdict::Unchecked(error), Relation::Repeat) => Obstacle::Unchecked(error),
            (Verdict::Mismatched, Relation::Clash) | (Verdict::Unchecked(_), _) => Obstacle::Clash,
            (Verdict::Presumed, Relation::Repeat) => Obstacle::MappingPending,
            (Verdict::Presumed | Verdict::Unknown, _) => Obstacle::Unknown,
            // An earlier change that landed on what is now another name holds up nothing more.
            (Verdict::Mismatched | Verdict::Void, _) => {
                rival.claim.note_outcome(false, self.records.call);
                return self.records.withdraw(rival.claim, seen.clone()).await.map(|()| Next::Retry);
            }
        };
        // The call that sent it may have died before it could say so.
        if rival.relation == Relation::Repeat && rival.claim.is_open() {
            self.records.call.note(Event::Unsettled(rival.claim.into()));
        }
        Ok(stopped(obstacle, rival))
    }

    /// Ends or restarts the attempt for a rival that stands, and records its result if that is news.
    async fn uphold(
        &self,
        appointment: Box<Appointment>,
        rival: &Rival<'_>,
        seen: &Snapshot,
    ) -> Result<Next, ToolError> {
        let is_news = rival.claim.result().is_none_or(|result| result.id != appointment.id);
        let done = Claim { state: State::Done(appointment.clone()), ..rival.claim.clone() };
        let recorded = if is_news { self.records.advance(&done, seen.clone()).await } else { Ok(false) };
        match recorded {
            Ok(true) => self.records.call.note(Event::Settled { write: rival.claim.into(), landed: true }),
            _ => rival.claim.note_outcome(true, self.records.call),
        }
        match rival.relation {
            Relation::Repeat => Ok(Next::Answer(Conclusion::Duplicate { appointment, earlier: Some(Box::new(done)) })),
            Relation::Clash if !is_news => Ok(stopped(Obstacle::Clash, rival)),
            _ => recorded.map(|_| Next::Retry),
        }
    }
}

fn stopped(obstacle: Obstacle, rival: &Rival) -> Next {
    Next::Answer(Conclusion::Stopped { obstacle, earlier: Box::new(rival.claim.clone()) })
}

pub(super) fn keys_of(write: &impl Write) -> impl Iterator<Item = &Key> {
    write.intent().keys().chain(write.former_locks().iter().map(|lock| &lock.key))
}
