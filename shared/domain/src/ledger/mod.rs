//! At most one write for a booking or a change, until there is evidence that none stands. See `docs/ledger.md`.
//!
//! `claim` is what is stored, `rules` decides with no I/O, `records` reads and changes the store,
//! and `writing` takes one write through all three.

mod claim;
mod keys;
mod memory;
mod operator;
mod records;
mod rules;
mod store;
mod writing;

use std::sync::Arc;

pub use claim::{Action, Claim, Intent, Lock, State};
use jiff::SignedDuration;
pub use keys::{Key, Keys};
pub use memory::MemoryStore;
pub use operator::{Resolution, ResolveError, pending, resolve};
use records::Records;
pub use rules::Evidence;
use secrecy::SecretString;
pub use store::{FORMAT, Record, Store, StoreError};
use writing::{Writing, outcome_unknown};

use crate::{Appointment, Call, Secret, ToolError, Written, random_id, values::Interval};

/// One write to a provider, as its adapter carries it out.
pub trait Write: Sync {
    fn intent(&self) -> &Intent;

    /// Asks the provider whether an earlier write of this patient's stands.
    fn look(&self, claim: &Claim) -> impl Future<Output = Evidence> + Send;

    /// The last check before the claim: refuses the write, or returns the appointment that makes it needless.
    /// `reserved` holds the times of other patients' writes that may still land.
    fn check(&self, reserved: &[Interval]) -> impl Future<Output = Result<Option<Appointment>, ToolError>> + Send;

    /// Sends the write. An error's outcome says whether it may have landed.
    fn send(&self, reference: &str) -> impl Future<Output = Result<Sent, ToolError>> + Send;
}

pub enum Sent {
    Done(Appointment),
    /// The provider refused, because what was asked already stands.
    Already(Appointment),
    /// A 2xx with a body that we do not know.
    Accepted,
}

pub struct Ledger {
    store: Arc<dyn Store>,
    key_secret: Secret,
    settle: SignedDuration,
}

impl Ledger {
    pub fn new(store: Arc<dyn Store>, key_secret: Secret, settle: SignedDuration) -> Self {
        Self { store, key_secret, settle }
    }

    pub fn in_memory(settle: SignedDuration) -> Self {
        let key_secret = Secret::new("ledger key", SecretString::from(random_id()));
        Self::new(Arc::new(MemoryStore::default()), key_secret, settle)
    }

    pub async fn keys(&self, call: &Call) -> Result<Keys, ToolError> {
        let secret = self.key_secret.token(SignedDuration::MAX, call.now()).await;
        Ok(Keys::new(&secret.map_err(|_| records::unavailable())?))
    }

    pub async fn book(&self, write: &impl Write, call: &Call) -> Result<Written, ToolError> {
        let mut writing = Writing::new(self.records(call));
        // Most bookings are new, so the claim's own condition can stand in for a read.
        let mut first_record = (write.intent().locks.len() == 1).then(Record::default);
        loop {
            if let Some(written) = writing.attempt(write, first_record.take()).await? {
                return Ok(written);
            }
        }
    }

    /// Cancels or moves the appointment that `lock` guards; it must be the write's first lock. `plan` reads the
    /// appointment from the provider after its record was read, so any change of ours in between fails the claim.
    pub async fn change<W: Write, Plan: Future<Output = Result<W, ToolError>>>(
        &self,
        lock: &Lock,
        plan: impl Fn() -> Plan,
        call: &Call,
    ) -> Result<Written, ToolError> {
        let mut writing = Writing::new(self.records(call));
        loop {
            let record = self.records(call).read(&lock.key).await?;
            let write =
                plan().await.map_err(|error| match record.claims.iter().find(|claim| claim.result().is_none()) {
                    // With the provider unreadable, an earlier change that may have landed stays unknown.
                    Some(open) if error != ToolError::appointment_not_found() => outcome_unknown(open),
                    _ => error,
                })?;
            if let Some(written) = writing.attempt(&write, Some(record)).await? {
                return Ok(written);
            }
        }
    }

    fn records<'a>(&'a self, call: &'a Call) -> Records<'a> {
        Records { store: &*self.store, settle: self.settle, call }
    }
}
