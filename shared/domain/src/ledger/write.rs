//! What a tool supplies for one write, and what the ledger tells it.

use jiff::{SignedDuration, Timestamp};

use super::{
    claim::Claim, conclusion::Conclusion, edits::Snapshot, intent::Intent, keys::Key, lock::Lock, people::People,
};
use crate::{Appointment, ToolError};

pub trait Write: Sync {
    fn intent(&self) -> &Intent;

    fn people(&self) -> &People<'_>;

    /// The locks under which format 1 kept this write. Their records are judged, and never claimed.
    fn former_locks(&self) -> &[Lock] {
        &[]
    }

    /// Whether the clinic sees several patients at once, so that each competes only with themselves.
    fn may_overlap_others(&self) -> bool {
        false
    }

    /// Asks the provider what became of a write, an earlier one or this one.
    fn find_in_agenda(&self, claim: &Claim) -> impl Future<Output = Evidence> + Send;

    /// Sends the write, once. An error's outcome says whether it may have landed. What the provider
    /// tells on the way, such as instructions, may be added to the claim's intent.
    fn send(&self, claim: &mut Claim) -> impl Future<Output = Result<Sent, ToolError>> + Send;
}

/// A cancel, a move or a confirmation of an appointment that was just read.
pub trait Change: Write {
    /// The last check before the claim. It returns the appointment if that is already as asked.
    fn check(&self, earlier: &Earlier) -> impl Future<Output = Result<Option<Appointment>, ToolError>> + Send;

    /// For a move: the refusal of its new time, as it is given when another patient has it.
    fn taken(&self, _: &Earlier) -> impl Future<Output = ToolError> + Send {
        async { ToolError::patient_is_busy() }
    }
}

/// What the provider's agenda says of a write.
pub enum Evidence {
    /// It landed. A booking that staff moved is found at the time where it now stands.
    Found(Box<Appointment>),
    /// Its appointment stands in another name, which may be a mended nickname or a relative's.
    Mismatched,
    /// Only from a complete, readable answer.
    Absent,
    /// It landed, and its appointment has been cancelled or given away since.
    Undone,
    /// It is absent from its time, and the rest of the agenda cannot be read: staff may have moved it.
    Elsewhere,
    /// It is absent, and somebody else has the very row that it asked for.
    Displaced,
    /// The agenda was read, and an appointment in it may or may not be this one.
    InDoubt,
    /// The read failed.
    Unreadable(ToolError),
    /// No read would tell, as of a hold.
    CannotBeAsked,
}

pub enum Sent {
    Done(Appointment),
    /// The provider refused, because what was asked for already stands.
    Already(Appointment),
    /// A 2xx with a body that we do not know.
    MappingPending,
    /// A 2xx whose body says that nothing was done. Until the agenda bears that out, the answer is this error.
    Denied(ToolError),
}

/// The ledger as one attempt at a write read it.
pub struct Earlier {
    /// Other writes that overlap this one in the agenda, and may still land.
    pub reserved: Vec<Intent>,
    pub(super) seen: Snapshot,
    /// Nothing that the provider told this attempt is older.
    pub(super) read_at: Timestamp,
    pub(super) settle: SignedDuration,
}

impl Earlier {
    pub fn under(&self, key: &Key) -> &[Claim] {
        self.seen.claims(key)
    }

    /// Every claim in the write's records, some of them more than once.
    pub fn claims(&self) -> impl Iterator<Item = &Claim> {
        self.seen.all_claims()
    }

    /// Whether the write could no longer land when the ledger was read.
    pub fn is_settled(&self, claim: &Claim) -> bool {
        claim.is_settled(self.read_at, self.settle)
    }

    pub(crate) fn is_too_old_to_trust(&self, claim: &Claim) -> bool {
        claim.is_too_old_to_trust(self.read_at, self.settle)
    }

    pub(crate) fn duplicate(&self, appointment: Appointment, people: &People) -> Conclusion {
        Conclusion::duplicate(appointment, people, &self.seen)
    }
}

impl Evidence {
    pub fn found(appointment: Appointment) -> Self {
        Self::Found(Box::new(appointment))
    }

    /// The evidence that a search gives.
    pub fn of(search: Result<Option<Appointment>, ToolError>) -> Self {
        search.map_or_else(Self::Unreadable, |found| found.map_or(Self::Absent, Self::found))
    }
}
