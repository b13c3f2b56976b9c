//! What follows a call: its events become items and counts. Nothing here can change its result.

use std::time::Duration;

use agenda_domain::{
    Call, Event, OpenWrite,
    ledger::{Action, StoreError},
    random_id,
    sender::Sender,
};
use jiff::{SignedDuration, Timestamp};

use crate::{
    Contact, Counter, Counts, Item, Kind, Reception, Shelf, Visit,
    inbox::{Inbox, fresh_id},
    notes,
};

const SHORT_NOTICE: SignedDuration = SignedDuration::from_hours(24);
/// After its appointment, which is longer than the ledger holds a write.
const COUNTED_KEPT: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How long a result waits for all this, since a Lambda is frozen once it has answered. On a server the work goes on.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// For a call whose time is up. It still answers within 25 seconds.
const SHORTEST_WAIT: Duration = Duration::from_millis(300);

/// What all the events of one call share.
struct Filing {
    reception: Reception,
    call: Call,
    contact: Contact,
    /// The appointment that the call set out to cancel or move, if it was less than a day away.
    late: Option<Visit>,
}

impl Reception {
    /// Acts on what `call` has noted. A failure is logged.
    pub async fn after_call(&self, sender: &Sender, call: &Call) {
        let (events, now) = (call.take_events(), call.now());
        if events.iter().all(|event| matches!(event, Event::Patient { .. } | Event::Changing(_))) {
            return;
        }
        let work = tokio::spawn(self.act_on(events, sender, now));
        let time_left = Duration::try_from(call.deadline().duration_since(now)).unwrap_or_default();
        if tokio::time::timeout(time_left.clamp(SHORTEST_WAIT, LONGEST_WAIT), work).await.is_err() {
            tracing::warn!("reception's store is slow, so the call answers before its items and counts are stored");
        }
    }

    pub(crate) fn act_on(
        &self,
        events: Vec<Event>,
        sender: &Sender,
        now: Timestamp,
    ) -> impl Future<Output = ()> + use<> {
        Filing::new(self.clone(), sender, &events, now).act_on_all(events)
    }
}

impl Filing {
    fn new(reception: Reception, sender: &Sender, events: &[Event], now: Timestamp) -> Self {
        let (mut name, mut phone, mut late) = (None, None, None);
        for event in events {
            match event {
                Event::Patient { name: its_name, phone: its_phone } => {
                    (name, phone) = (its_name.clone().or(name), its_phone.as_ref().or(phone));
                }
                Event::Changing(appointment) => {
                    name = name.or(appointment.patient_first_name.clone());
                    let is_near = appointment.start.is_some_and(|start| start < now + SHORT_NOTICE);
                    late = late.or(is_near.then(|| Visit::from(&**appointment)));
                }
                _ => {}
            }
        }
        Self { reception, call: Call::start(None, now), contact: Contact::of(sender, name, phone), late }
    }

    async fn act_on_all(self, events: Vec<Event>) {
        let (clinic, mut counts) = (&*self.reception.clinic_id, Counts::default());
        for event in events {
            if let Err(error) = self.act_on(event, &mut counts).await {
                tracing::error!(clinic, cause = %error, "an item for reception could not be filed or closed");
            }
        }
        if let Err(error) = self.reception.count(counts, self.call.now()).await {
            tracing::error!(clinic, cause = %error, "a call could not be counted");
        }
    }

    async fn act_on(&self, event: Event, counts: &mut Counts) -> Result<(), StoreError> {
        match event {
            Event::Patient { .. } | Event::Changing(_) => {}
            Event::Searched { found_any } => *counts += Counts::of_search(found_any),
            Event::HandedOver => *counts += Counts::one(Counter::HandedOver),
            Event::Wrote { action, start, found_by_another } => {
                if !found_by_another {
                    *counts += self.counts_of(action);
                }
                self.file_late_change(self.freed_by(action, start), action, start, &self.contact).await?;
            }
            Event::Unsettled(write) => self.file_unsettled(write).await?,
            Event::Settled { write, landed } => self.settle(write, landed, counts).await?,
            Event::PlanNotKept(appointment) => {
                self.file_once(Kind::CheckPlan, Visit::from(&*appointment), notes::CHECK_PLAN).await?;
            }
            Event::Clash(appointment) => self.file_once(Kind::Clash, Visit::from(&*appointment), notes::CLASH).await?,
            Event::CredentialsRefused => {
                let inbox = self.inbox().await?;
                let item =
                    inbox.draft(fresh_id(&inbox.subject(&["provider"])), Kind::Provider, Contact::default(), None);
                inbox.put(&with_notes(item, notes::PROVIDER), None).await?;
            }
        }
        Ok(())
    }

    async fn file_unsettled(&self, write: OpenWrite) -> Result<(), StoreError> {
        let inbox = self.inbox().await?;
        let (id, notes) = (inbox.subject(&["unsettled", &write.reference]), notes::unsettled(&write));
        // One that was accepted has been filed as a late change already.
        let frees = self.freed_by(write.action, write.start).filter(|_| !write.was_accepted);
        let kind = Kind::Unsettled { reference: write.reference, action: write.action, frees };
        let visit = Visit { id: write.appointment_id, start: write.start, professional: None };
        let item = with_notes(inbox.draft(id, kind, self.contact.clone(), Some(visit)), notes);
        // The second look is for a call that learnt the outcome meanwhile, and found nothing to close.
        if !inbox.was_closed(&item.id).await? && inbox.put(&item, None).await? && inbox.was_closed(&item.id).await? {
            inbox.remove(&item).await?;
        }
        Ok(())
    }

    async fn settle(&self, write: OpenWrite, landed: bool, counts: &mut Counts) -> Result<(), StoreError> {
        let inbox = self.inbox().await?;
        let id = inbox.subject(&["unsettled", &write.reference]);
        // A call that may only read the ledger finds the same write each time.
        let until = write.start.unwrap_or(inbox.now).max(inbox.now) + COUNTED_KEPT;
        let is_news = landed && !write.was_accepted && inbox.mark(Shelf::Counted, &id, until).await?;
        if is_news {
            *counts += self.counts_of(write.action);
        }
        inbox.mark_closed(&id).await?;
        let Some(item) = inbox.get(Shelf::Notices, &id).await? else { return Ok(()) };
        if let (true, Kind::Unsettled { frees, .. }) = (is_news, &item.kind) {
            self.file_late_change(frees.clone(), write.action, write.start, &item.contact).await?;
        }
        inbox.remove(&item).await.map(drop)
    }

    async fn file_late_change(
        &self,
        freed: Option<Visit>,
        action: Action,
        moved_to: Option<Timestamp>,
        contact: &Contact,
    ) -> Result<(), StoreError> {
        let Some(freed) = freed else { return Ok(()) };
        let inbox = self.inbox().await?;
        let item = inbox.draft(random_id(), Kind::LateChange, contact.clone(), Some(freed));
        inbox.put(&with_notes(item, notes::late_change(action, moved_to, &self.reception.zone)), None).await.map(drop)
    }

    /// One item of this kind for an appointment at its time, which does not come back while it is known as closed.
    async fn file_once(&self, kind: Kind, visit: Visit, notes: [&str; 2]) -> Result<(), StoreError> {
        let inbox = self.inbox().await?;
        let start = visit.start.map(|start| start.to_string()).unwrap_or_default();
        let id = inbox.subject(&[kind.name(), visit.id.as_deref().unwrap_or_default(), &start]);
        if !inbox.was_closed(&id).await? {
            inbox.put(&with_notes(inbox.draft(id, kind, self.contact.clone(), Some(visit)), notes), None).await?;
        }
        Ok(())
    }

    /// The time that a write gives up at short notice.
    fn freed_by(&self, action: Action, start: Option<Timestamp>) -> Option<Visit> {
        self.late.clone().filter(|late| action == Action::Cancel || action == Action::Move && late.start != start)
    }

    fn counts_of(&self, action: Action) -> Counts {
        Counts::of_write(action, self.reception.zone.local(self.call.now()))
    }

    async fn inbox(&self) -> Result<Inbox<'_>, StoreError> {
        self.reception.inbox(&self.call).await
    }
}

fn with_notes(item: Item, notes: [impl Into<String>; 2]) -> Item {
    Item { notes: notes.map(Into::into).into(), ..item }
}
