//! Records as they were read, and the pure edits that a claim makes to them.

use std::{collections::BTreeMap, sync::Arc};

use jiff::SignedDuration;

use super::{claim::Claim, keys::Key, lock::Kind, retention, store::Record};

/// A record is copied only when it is edited, since a sender's may hold a hundred claims.
#[derive(Clone, Default)]
pub(super) struct Snapshot(pub(super) BTreeMap<Key, Arc<Record>>);

impl Snapshot {
    pub(super) fn keys(&self) -> impl Iterator<Item = &Key> {
        self.0.keys()
    }

    pub(super) fn claims(&self, key: &Key) -> &[Claim] {
        self.0.get(key).map_or(&[], |record| &record.claims)
    }

    pub(super) fn all_claims(&self) -> impl Iterator<Item = &Claim> {
        self.0.values().flat_map(|record| &record.claims)
    }

    /// Whether none of `earlier`'s records was written since.
    pub(super) fn agrees_with(&self, earlier: &Self) -> bool {
        earlier.0.iter().all(|(key, then)| self.0.get(key).is_some_and(|now| now.revision == then.revision))
    }

    /// Puts a copy of a new claim in the record of each of its locks, where it replaces the bookings that are `over`.
    pub(super) fn place(&mut self, claim: &Claim, over: &[&Claim], settle: SignedDuration) {
        for lock in &claim.intent.locks {
            let claims = &mut Arc::make_mut(self.0.entry(lock.key.clone()).or_default()).claims;
            claims.retain(|stored| over.iter().all(|over| over.reference != stored.reference));
            retention::add(lock, claim, claims, settle);
        }
    }

    /// Gives the copies of `claim` its new state. A result is never taken back. Says whether it had none.
    pub(super) fn advance(&mut self, claim: &Claim, settle: SignedDuration) -> bool {
        let was_open = self.all_claims().any(|stored| stored.reference == claim.reference && stored.is_open());
        let ends_now = was_open && !claim.is_open();
        for (key, record) in &mut self.0 {
            let claims = &mut Arc::make_mut(record).claims;
            let (had_copy, lock) = (remove_copy(claims, claim), claim.intent.lock_on(key));
            if ends_now && lock.is_none_or(|lock| lock.kind != Kind::Agenda) {
                claims.retain(|earlier| !retention::supersedes(claim, lock, earlier));
            }
            if let Some(lock) = lock.filter(|lock| had_copy && retention::keeps(lock, claim)) {
                retention::add(lock, claim, claims, settle);
            }
        }
        was_open
    }

    /// Removes the copies of `claim`, unless it has gained a result since it was read.
    pub(super) fn withdraw(&mut self, claim: &Claim) {
        for record in self.0.values_mut() {
            remove_copy(&mut Arc::make_mut(record).claims, claim);
        }
    }
}

fn remove_copy(claims: &mut Vec<Claim>, claim: &Claim) -> bool {
    let count = claims.len();
    claims.retain(|stored| stored.reference != claim.reference || claim.is_open() && !stored.is_open());
    claims.len() < count
}
