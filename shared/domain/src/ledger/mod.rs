//! At most one write for a booking or a change, until there is evidence that none stands. See `docs/ledger.md`.
//!
//! `claim`, `intent` and `lock` are what is stored, `write` is what a tool supplies, `writing` and `sending` are a
//! write's steps, `rules` decides with no I/O, and `records` reads and changes the store.

mod claim;
mod conclusion;
mod edits;
mod fingerprint;
mod guesses;
mod intent;
mod key_check;
mod keys;
mod lock;
mod memory;
mod operator;
mod people;
mod records;
mod retention;
mod rules;
mod sending;
mod service;
mod store;
mod waiting;
mod write;
mod writing;

pub use claim::{Claim, State};
pub(crate) use conclusion::{Conclusion, Obstacle};
pub use fingerprint::{Fingerprint, Patient};
pub use guesses::{GUESSES_PREFIX, Guess};
pub use intent::{Action, Intent};
pub use key_check::{KEY_CHECK_ID, KeyChecked};
pub use keys::{Key, Keys};
pub use lock::{Kind, Lock};
pub use memory::MemoryStore;
pub use operator::{Pending, Resolution, ResolveError, pending, resolve};
pub(crate) use people::sender_id_key;
pub use people::{People, is_same_patient, is_still_the_patient};
pub use retention::MOST_CLAIMS_OF_A_SENDER;
pub use service::Ledger;
pub use store::{FORMAT, MOST_KEYS, Record, Replacement, Scan, Store, StoreError};
pub use write::{Change, Earlier, Evidence, Sent, Write};
