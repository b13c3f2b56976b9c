//! Reads records and writes edits of them, all or none, each conditional on the revisions that were read.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use jiff::SignedDuration;
use tokio::time::{sleep, timeout};

use super::{
    claim::{Claim, State},
    edits::Snapshot,
    keys::Key,
    lock::Kind,
    store::{MOST_KEYS, Record, Replacement, Store, StoreError},
};
use crate::{Appointment, Call, Code, ToolError, random_id};

/// An emptied record stays this long, so that a write which was given up cannot land on it later.
const EMPTY_RECORD_SECONDS: i64 = 60;
const PAUSE_IN_OUTAGE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    pub store: &'a dyn Store,
    pub settle: SignedDuration,
    pub call: &'a Call,
}

pub(super) fn unavailable() -> ToolError {
    ToolError::transient(Code::ServiceUnavailable, "O controle de agendamentos duplicados está indisponível.")
}

impl Records<'_> {
    pub(super) async fn read(&self, keys: impl IntoIterator<Item = &Key>) -> Result<Snapshot, ToolError> {
        self.fetch(distinct(keys)).await.map_err(|_| unavailable())
    }

    /// Puts a new claim in its records, which `seen` holds, if they are still unopposed. Returns them as they are now.
    pub(super) async fn place(
        &self,
        claim: &Claim,
        seen: Snapshot,
        is_unopposed: impl Fn(&Snapshot) -> bool,
        over: &[&Claim],
    ) -> Result<Option<Snapshot>, ToolError> {
        let place = |records: &mut Snapshot| {
            // A write that reported failure may have landed.
            if !records.all_claims().any(|stored| stored.reference == claim.reference) {
                if !is_unopposed(records) {
                    return false;
                }
                records.place(claim, over, self.settle);
            }
            true
        };
        match self.update(seen, place).await {
            Ok((is_placed, records)) => Ok(is_placed.then_some(records)),
            Err(error) => {
                if error.may_have_written {
                    self.take_back(claim).await;
                }
                Err(unavailable())
            }
        }
    }

    /// Says whether the claim was open until now. `known` spares a read when it holds the claim's records.
    pub(super) async fn advance(&self, claim: &Claim, known: Snapshot) -> Result<bool, ToolError> {
        let known = self.with_records_of(claim, known).await?;
        self.update(known, |records| records.advance(claim, self.settle))
            .await
            .map(|(was_open, _)| was_open)
            .map_err(|_| unavailable())
    }

    /// Frees the time of a booking that staff moved. It stays its sender's.
    pub(super) async fn vacate(
        &self,
        claim: &Claim,
        moved: Box<Appointment>,
        known: Snapshot,
    ) -> Result<(), ToolError> {
        let known = self.with_records_of(claim, known).await?;
        let mut claim = Claim { state: State::Done(moved), ..claim.clone() };
        claim.intent.locks.retain(|lock| lock.kind == Kind::Sender);
        self.advance(&claim, known).await.map(drop)
    }

    pub(super) async fn withdraw(&self, claim: &Claim, known: Snapshot) -> Result<(), ToolError> {
        let known = self.with_records_of(claim, known).await?;
        self.update(known, |records| records.withdraw(claim)).await.map(drop).map_err(|_| unavailable())
    }

    /// Withdraws this call's claim, which changed nothing at the provider, for as long as the call's time lasts.
    /// Left there, it would block the booking until it settles.
    pub(super) async fn take_back(&self, claim: &Claim) {
        while !self.call.time_left().is_zero() {
            match self.try_to_take_back(claim).await {
                Ok(true) | Err(StoreError { may_have_written: false, .. }) => return,
                Ok(false) => {}
                Err(_) => sleep(PAUSE_IN_OUTAGE.min(self.call.time_left())).await,
            }
        }
    }

    /// Rewrites even the records that lack the claim: new revisions stop a write of it that is still on its way.
    async fn try_to_take_back(&self, claim: &Claim) -> Result<bool, StoreError> {
        let mut records = self.fetch(distinct(claim.intent.keys())).await?;
        records.withdraw(claim);
        let keys = distinct(records.keys());
        self.replace(&mut records, &keys).await
    }

    async fn with_records_of(&self, claim: &Claim, known: Snapshot) -> Result<Snapshot, ToolError> {
        if claim.intent.keys().all(|key| known.0.contains_key(key)) {
            return Ok(known);
        }
        self.read(claim.intent.keys().chain(known.keys())).await
    }

    /// Applies `edit` until its write meets no other. One failure is followed by a read and another try.
    pub(super) async fn update<T>(
        &self,
        mut known: Snapshot,
        edit: impl Fn(&mut Snapshot) -> T,
    ) -> Result<(T, Snapshot), StoreError> {
        let mut failure: Option<StoreError> = None;
        loop {
            let mut edited = known.clone();
            let outcome = edit(&mut edited);
            let changed = distinct(edited.keys().filter(|key| edited.claims(key) != known.claims(key)));
            if changed.is_empty() {
                return Ok((outcome, known));
            }
            match self.replace(&mut edited, &changed).await {
                Ok(true) => return Ok((outcome, edited)),
                Ok(false) => {}
                Err(second) if failure.is_some() => {
                    return Err(failure.filter(|first| first.may_have_written).unwrap_or(second));
                }
                Err(first) => failure = Some(first),
            }
            known = match self.fetch(distinct(known.keys())).await {
                Ok(current) => current,
                Err(unread) => return Err(failure.unwrap_or(unread)),
            };
        }
    }

    /// Writes the records under `keys` over the revisions that they were read with, and gives them their new one.
    async fn replace(&self, records: &mut Snapshot, keys: &[Key]) -> Result<bool, StoreError> {
        let (now, revision) = (self.call.now(), random_id());
        let replacements =
            Vec::from_iter(records.0.extract_if(.., |key, _| keys.contains(key)).map(|(key, record)| {
                let mut record = Arc::unwrap_or_clone(record);
                let last_claim_ends = record.claims.iter().map(|claim| claim.expires_at.as_second() + 1).max();
                record.expires_at = last_claim_ends.unwrap_or(now.as_second() + EMPTY_RECORD_SECONDS);
                let replaces = record.revision.replace(revision.clone());
                Replacement { key, record, replaces }
            }));
        let written = self.ask(self.store.write(&replacements, now)).await;
        records.0.extend(replacements.into_iter().map(|replacement| (replacement.key, Arc::new(replacement.record))));
        written
    }

    async fn fetch(&self, keys: Vec<Key>) -> Result<Snapshot, StoreError> {
        let mut records: Vec<Record> = Vec::new();
        for keys in keys.chunks(MOST_KEYS) {
            records.extend(self.ask(self.store.read(keys, self.call.now())).await?);
        }
        let now = self.call.now();
        records.iter_mut().for_each(|record| record.claims.retain(|claim| now < claim.expires_at));
        Ok(Snapshot(keys.into_iter().zip(records.into_iter().map(Arc::new)).collect()))
    }

    async fn ask<T>(&self, request: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
        let time_left = self.call.time_left();
        if time_left.is_zero() {
            return Err(StoreError::refused("no time left"));
        }
        let answer = self.call.ledger_time.time(timeout(time_left, request)).await;
        let answer = answer.unwrap_or_else(|_| Err(StoreError::unanswered("no answer in time")));
        answer.inspect_err(|error| tracing::error!(cause = %error, "the ledger failed"))
    }
}

fn distinct<'a>(keys: impl IntoIterator<Item = &'a Key>) -> Vec<Key> {
    BTreeSet::from_iter(keys).into_iter().cloned().collect()
}
