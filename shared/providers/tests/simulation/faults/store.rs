use std::time::Duration;

use agenda_domain::ledger::{GUESSES_PREFIX, Key, Record, Replacement, Scan, Store, StoreError};
use async_trait::async_trait;
use jiff::Timestamp;
use tokio::time::Instant;

use super::{Chaos, Lands, this_call};
use crate::sabotage::Sabotage;

const LONGEST_DELAY_MS: u64 = 30;
const LONGEST_OUTAGE_MS: u64 = 4_000;

fn down<T>() -> Result<T, StoreError> {
    Err(StoreError::unanswered("down"))
}

impl Chaos {
    fn is_down(&self) -> bool {
        Instant::now() < self.world().ledger_is_down_until
    }

    async fn store(&self, mut replacements: Vec<Replacement>, now: Timestamp) -> Result<bool, StoreError> {
        if self.world().sabotage == Sabotage::NoOwnerCheck {
            for replacement in &mut replacements {
                replacement.replaces =
                    self.store.read(std::slice::from_ref(&replacement.key), now).await?.remove(0).revision;
            }
        }
        let landed = self.store.write(&replacements, now).await?;
        if landed {
            self.world().check_claims(replacements.iter().flat_map(|replacement| &replacement.record.claims));
        }
        Ok(landed)
    }
}

#[async_trait]
impl Store for Chaos {
    async fn read(&self, keys: &[Key], now: Timestamp) -> Result<Vec<Record>, StoreError> {
        self.pause(LONGEST_DELAY_MS).await;
        if self.is_down() {
            return down();
        }
        if self.strike(0.15, false).is_some() {
            self.world().note(this_call(), "ledger read fault");
            self.maybe_crash().await;
            return down();
        }
        let mut records = self.store.read(keys, now).await?;
        records.iter_mut().for_each(|record| self.world().tamper_with_record(record, now));
        self.pause(LONGEST_DELAY_MS).await;
        Ok(records)
    }

    async fn write(&self, replacements: &[Replacement], now: Timestamp) -> Result<bool, StoreError> {
        for Replacement { key, record, .. } in replacements {
            let mut world = self.world();
            for claim in &record.claims {
                let maker = *world.claims.entry(claim.reference.clone()).or_insert_with(this_call);
                world.calls[maker].made_a_claim |= !key.as_str().starts_with(GUESSES_PREFIX);
            }
        }
        self.pause(LONGEST_DELAY_MS).await;
        if self.is_down() {
            return down();
        }
        let Some(lands) = self.strike(1.0, true) else { return self.store(replacements.to_vec(), now).await };
        self.world().note(this_call(), "ledger write fault");
        match lands {
            Lands::Never => {}
            Lands::Now => drop(self.store(replacements.to_vec(), now).await),
            Lands::Late => {
                let (chaos, replacements) = (self.clone(), replacements.to_vec());
                tokio::spawn(async move {
                    chaos.pause(5_000).await;
                    chaos.store(replacements, now).await
                });
            }
        }
        self.maybe_crash().await;
        match self.draw(4) {
            // The SDK may try again by itself, and meet its own first attempt.
            0 => self.write(replacements, now).await,
            1 => {
                let until = Instant::now() + Duration::from_millis(self.draw(LONGEST_OUTAGE_MS));
                let mut world = self.world();
                world.ledger_is_down_until = until;
                world.note(this_call(), "ledger outage");
                if world.sabotage == Sabotage::GiveUpInAnOutage { Err(StoreError::refused("down")) } else { down() }
            }
            _ => down(),
        }
    }

    async fn scan(&self, now: Timestamp) -> Result<Scan, StoreError> {
        self.store.scan(now).await
    }
}
