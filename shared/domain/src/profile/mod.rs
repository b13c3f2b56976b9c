//! The clinic's profile: its file, and the rules that hold on every provider. See `docs/profile.md`.

mod facts;
mod file;
mod minutes;
mod rules;
mod tidying;
mod wording;

pub use facts::Fact;
pub use file::{MAX_PROFILE_BYTES, Mistake, ProfileFile};
pub(crate) use minutes::Minutes;
pub use rules::Rules;
