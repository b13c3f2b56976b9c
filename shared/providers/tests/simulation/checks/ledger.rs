//! What the ledger may keep, and for how long.

use agenda_domain::ledger::{Action, Claim, Kind, MemoryStore, Record, Store};
use jiff::{SignedDuration, Timestamp};

use crate::{
    people::STRANGER,
    report::Promise::*,
    support::minute,
    world::{Moment, World},
};

const DAY: SignedDuration = SignedDuration::from_hours(24);

impl World {
    /// For claims that the store holds. One that was left behind would block its booking until it settles.
    pub(crate) fn check_claims<'a>(&mut self, claims: impl Iterator<Item = &'a Claim>) {
        for claim in claims {
            let now = Moment { calls: self.calls.len(), version: self.version() };
            let call = &mut self.calls[self.claims[&claim.reference]];
            call.recorded = call.recorded.or(claim.result().map(|_| now));
            if claim.is_open() && std::mem::take(&mut call.must_leave_no_claim) {
                let ask = call.ask;
                self.breach(UnchangedLeavesNoClaim, &ask, &claim.state, None);
            }
        }
    }
}

/// At the end of a schedule. It moves the store's clock on by years.
pub(crate) async fn check_what_is_kept(store: &MemoryStore, now: Timestamp) -> impl FnOnce(&mut World) + use<> {
    // The check value of the ledger's key holds no claim, and never expires.
    let kept = async |now| {
        let records = store.scan(now).await.unwrap().records;
        Vec::from_iter(records.into_iter().filter(|record| !record.claims.is_empty()))
    };
    let text = String::from_iter(kept(now).await.iter().map(Record::encoded_claims)).to_lowercase();
    // A claim that tells no date, as the cancel of a voucher that is gone, lasts a year.
    let outlives_its_day = |claim: &Claim| claim.intent.action == Action::Register || claim.start().is_none();
    let after_a_week = kept(minute(0) + DAY * 8).await;
    // Staff may postpone an appointment, so its confirmation and the copies in its sender's records last longer.
    let is_followed = |claim: &Claim| {
        let copies =
            after_a_week.iter().flat_map(|record| &record.claims).filter(|copy| copy.reference == claim.reference);
        claim.intent.action == Action::Confirm
            || copies.count() <= claim.intent.locks.iter().filter(|lock| lock.kind == Kind::Sender).count()
    };
    let is_due = |record: &&Record| !record.claims.iter().any(|claim| outlives_its_day(claim) || is_followed(claim));
    let mut overdue = Vec::from_iter(after_a_week.iter().filter(is_due).cloned());
    overdue.extend(
        kept(minute(0) + DAY * 181).await.into_iter().filter(|record| !record.claims.iter().any(outlives_its_day)),
    );
    kept(now + DAY * 731).await;
    // Asked for the present again, a store that only hid them would show them.
    let is_freed = kept(now).await.is_empty();
    move |world| {
        let ask = world.calls[0].ask;
        let facts = world.cast.iter().flat_map(|person| {
            [person.names[person.names.len() - 1], &person.phone.0[2..], person.cpf, person.chat].map(str::to_lowercase)
        });
        let found = Vec::from_iter(facts.chain(STRANGER.id.map(str::to_owned)).filter(|fact| text.contains(fact)));
        world.require(found.is_empty(), TheLedgerNamesNobody, &ask, found);
        world.require(overdue.is_empty() && is_freed, ExpiredRecordsAreFreed, &ask, overdue);
    }
}
