//! The ledger as the tools use it.

use std::sync::Arc;

use jiff::SignedDuration;
use secrecy::SecretString;

use super::{
    claim::Claim,
    conclusion::Conclusion,
    edits::Snapshot,
    key_check::KeyChecked,
    keys::{Key, Keys},
    lock::{Kind, Lock},
    memory::MemoryStore,
    operator::{self, Resolution, ResolveError},
    records::{self, Records},
    store::Store,
    write::Change,
    writing::{Next, Writing, keys_of},
};
use crate::{Call, Event, Secret, ToolError, Written, random_id};

const RENEWED_AT_MOST_EVERY: SignedDuration = SignedDuration::from_hours(24);

pub struct Ledger {
    store: KeyChecked,
    settle: SignedDuration,
}

impl Ledger {
    pub fn new(store: Arc<dyn Store>, key_secret: Secret, settle: SignedDuration) -> Self {
        Self { store: KeyChecked::new(store, key_secret), settle }
    }

    pub fn in_memory(settle: SignedDuration) -> Self {
        let key_secret = Secret::new("ledger key", SecretString::from(random_id()));
        Self::new(Arc::new(MemoryStore::default()), key_secret, settle)
    }

    pub async fn keys(&self, call: &Call) -> Result<Keys, ToolError> {
        self.store.keys(call.now()).await.map_err(|_| records::unavailable())
    }

    /// The claims under these keys.
    pub async fn recall(&self, keys: &[Key], call: &Call) -> Result<Vec<Claim>, ToolError> {
        Ok(self.records(call).read(keys).await?.all_claims().cloned().collect())
    }

    /// For how long after it ended a write may still land.
    pub fn settle(&self) -> SignedDuration {
        self.settle
    }

    /// Starts afresh the time for which a registration is kept. A failure is logged, and the next use tries again.
    pub async fn renew(&self, registration: &Claim, call: &Call) {
        if call.now().duration_since(registration.ends_at) > RENEWED_AT_MOST_EVERY {
            let mut renewed = Claim { ends_at: call.now(), ..registration.clone() };
            renewed.intent.locks.retain(|lock| lock.kind == Kind::Registry);
            let _ = self.records(call).advance(&renewed, Snapshot::default()).await;
        }
    }

    /// Records what a person saw in the agenda, as [`operator::resolve`] does.
    pub async fn resolve(&self, reference: &str, resolution: Resolution, call: &Call) -> Result<(), ResolveError> {
        let landed = matches!(resolution, Resolution::Stands { .. });
        let write = operator::resolve(&self.store, reference, resolution, self.settle, call.now()).await?;
        call.note(Event::Settled { write, landed });
        Ok(())
    }

    pub(crate) fn writing<'a>(&'a self, call: &'a Call) -> Writing<'a> {
        Writing::new(self.records(call))
    }

    /// Changes the appointment that `guards` lock. `plan` reads it from the provider after their records were read,
    /// so that a change of ours in between is noticed, and gives `None` if it is missing or somebody else's.
    /// `may_hear_of` says which earlier writes the caller may be told of.
    pub async fn change<C: Change, Plan: Future<Output = Result<Option<C>, ToolError>>>(
        &self,
        guards: &[Lock],
        plan: impl Fn() -> Plan,
        may_hear_of: impl Fn(&Claim) -> bool,
        call: &Call,
    ) -> Result<Written, ToolError> {
        let (records, mut writing) = (self.records(call), self.writing(call));
        loop {
            // 1. Read the appointment, between two reads of its records.
            let read_at = call.now();
            let before = records.read(guards.iter().map(|lock| &lock.key)).await?;
            let change = match plan().await {
                Ok(change) => change.ok_or_else(ToolError::appointment_not_found)?,
                // With the provider unreadable, an earlier change that may have landed stays unknown.
                Err(unreadable) => {
                    let open = before.all_claims().find(|claim| claim.is_open() && may_hear_of(claim));
                    return Err(open.map_or(unreadable, |claim| claim.outcome_unknown()));
                }
            };
            let seen = records.read(keys_of(&change).chain(before.keys())).await?;
            if !seen.agrees_with(&before) {
                continue;
            }

            // 2. Face the earlier writes. One appointment does not open the patient's others to whoever booked it.
            let (intent, mut earlier) = (change.intent(), writing.earlier(seen, read_at));
            let is_hidden = |other: &Claim| {
                intent.is_moving_onto(other) && !may_hear_of(other) && !change.people().booked(&other.intent)
            };
            match writing.face(&change, &mut earlier).await? {
                Next::Answer(Conclusion::Stopped { earlier: other, .. }) if is_hidden(&other) => {
                    return Err(change.taken(&earlier).await);
                }
                Next::Answer(conclusion) => return conclusion.answer(intent),
                Next::Retry => continue,
                Next::Proceed => {}
            }

            // 3. Check, claim, send once, and record.
            if let Some(as_asked) = change.check(&earlier).await? {
                return earlier.duplicate(as_asked, change.people()).answer(intent);
            }
            if let Some(claimed) = writing.claim(&change, intent.clone(), &earlier, &[]).await? {
                return claimed.send(&change).await?.answer(intent);
            }
        }
    }

    pub(super) fn records<'a>(&'a self, call: &'a Call) -> Records<'a> {
        Records { store: &self.store, settle: self.settle, call }
    }
}
