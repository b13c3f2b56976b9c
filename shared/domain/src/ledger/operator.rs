//! A person's view of the writes that the provider's agenda has not settled.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use super::{
    claim::{Claim, State},
    edits::Snapshot,
    intent::Action,
    records::Records,
    store::{Store, StoreError},
};
use crate::{Appointment, Call, OpenWrite};

pub struct Pending {
    /// Writes that are unknown, overdue or accepted with no id, oldest first.
    pub claims: Vec<Claim>,
    /// How many records could not be looked at, since this release does not know their format.
    pub unreadable: usize,
}

pub enum Resolution {
    /// For a registration, the id is the patient's.
    Stands {
        appointment_id: Option<String>,
    },
    NeverLanded,
}

#[derive(Debug, thiserror::Error)]
pub enum ResolveError {
    #[error("nothing is pending under that reference; `agenda pending list` shows what is")]
    NotPending,
    #[error("the write may still land until {0:.0}; look at the agenda again after that")]
    NotSettled(Timestamp),
    #[error("that is a registration, and the patient is served by their id in the clinic's system; give --patient-id")]
    NoPatientId,
    #[error("the ledger cannot be read: {0}")]
    Read(#[from] StoreError),
    #[error("the ledger cannot be written; check your permission to write it, and run this again")]
    Write,
}

pub async fn pending(store: &dyn Store, now: Timestamp) -> Result<Pending, StoreError> {
    let scan = store.scan(now).await?;
    let claims = scan.records.into_iter().flat_map(|record| record.claims);
    let open = claims.filter(|claim| claim.is_open() && !claim.is_running(now) && now < claim.expires_at);
    let one_copy_each: BTreeMap<_, _> = open.map(|claim| (claim.reference.clone(), claim)).collect();
    let mut open: Vec<_> = one_copy_each.into_values().collect();
    open.sort_by_key(|claim| claim.ends_at);
    Ok(Pending { claims: open, unreadable: scan.unreadable })
}

/// Returns the write as it was.
pub async fn resolve(
    store: &dyn Store,
    reference: &str,
    resolution: Resolution,
    settle: SignedDuration,
    now: Timestamp,
) -> Result<OpenWrite, ResolveError> {
    let claim = pending(store, now).await?.claims.into_iter().find(|claim| claim.reference == reference);
    let claim = claim.ok_or(ResolveError::NotPending)?;
    let (write, call) = (OpenWrite::from(&claim), Call::start(None, now));
    let records = Records { store, settle, call: &call };
    let written = match resolution {
        Resolution::NeverLanded if !claim.is_settled(now, settle) => {
            return Err(ResolveError::NotSettled(claim.ends_at + settle));
        }
        Resolution::NeverLanded => records.withdraw(&claim, Snapshot::default()).await,
        Resolution::Stands { appointment_id: None } if claim.intent.action == Action::Register => {
            return Err(ResolveError::NoPatientId);
        }
        Resolution::Stands { appointment_id } => {
            let made = |status| Appointment { id: appointment_id, ..claim.intent.appointment(status) };
            let state = State::Done(Box::new(match claim.intent.action {
                Action::Book | Action::Move => made("confirmed"),
                Action::Register => made("registered"),
                Action::Confirm => {
                    Appointment { id: claim.intent.appointment_id.clone(), ..claim.intent.appointment("confirmed") }
                }
                Action::Hold => made("held"),
                Action::Cancel => claim.intent.cancelled(),
            }));
            records.advance(&Claim { state, ..claim }, Snapshot::default()).await.map(drop)
        }
    };
    written.map(|()| write).map_err(|_| ResolveError::Write)
}
