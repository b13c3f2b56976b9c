use std::ops::Range;

use agenda_domain::{
    ledger::Claim,
    values::{Interval, Name, Phone, is_digits},
};
use jiff::{SignedDuration, Timestamp};

use super::{Origin, Stamp, Status};

/// From 1900 to 3000. Beyond that a time is no appointment's, and sums of it could overflow.
pub(crate) const PLAUSIBLE_SECONDS: Range<i64> = -2_208_988_800..32_503_680_000;
pub(crate) const END_OF_TIME: Timestamp = Timestamp::constant(PLAUSIBLE_SECONDS.end - 1, 0);

/// One appointment or block in a calendar, of any patient, as its vendor shows it.
#[derive(Clone)]
pub(crate) struct Row {
    pub id: String,
    /// What a conditional write names.
    pub version: Option<String>,
    pub start: Timestamp,
    pub end: Option<Timestamp>,
    pub status: String,
    pub title: String,
    /// The patient's name and phone, as they were typed.
    pub name: Option<String>,
    pub phone: Option<String>,
    /// False when the row lacks the patient's very fields, which is unlike a row that has no patient.
    pub tells_whose: bool,
    /// It is linked to a contact, so its name may be a WhatsApp nickname.
    pub is_linked: bool,
    pub user_id: Option<u64>,
    /// The id of the calendar that it is in, if that is a professional's own.
    pub calendar: Option<String>,
    /// Other professionals' calendars that have a copy of it.
    pub also_in: Vec<String>,
    pub is_all_day: bool,
    /// Staff marked it as taking no time, or the calendar did so for them.
    pub is_marked_free: bool,
    pub origin: Origin,
    /// The text that shares a field with the stamp, and goes back with a new one. `None` unless it was read whole.
    pub below_stamp: Option<String>,
}

impl Row {
    pub(crate) fn new(id: String, start: Timestamp) -> Self {
        Self {
            id,
            version: None,
            start,
            end: None,
            status: Status::Pending.word().to_owned(),
            title: String::new(),
            name: None,
            phone: None,
            tells_whose: true,
            is_linked: false,
            user_id: None,
            calendar: None,
            also_in: Vec::new(),
            is_all_day: false,
            is_marked_free: false,
            origin: Origin::Unknown,
            below_stamp: None,
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.status.eq_ignore_ascii_case(Status::Cancelled.word())
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        self.status.eq_ignore_ascii_case(Status::Confirmed.word())
    }

    /// Time that staff keep free, with no patient.
    pub(super) fn is_a_block(&self) -> bool {
        self.tells_whose && self.name.is_none() && self.phone.is_none()
    }

    /// Whether it was marked as attended or missed.
    pub(super) fn is_closed(&self) -> bool {
        ["completed", "no_show"].iter().any(|status| self.status.eq_ignore_ascii_case(status))
    }

    /// What has begun, or was closed, is the clinic's history.
    pub(super) fn is_upcoming(&self, now: Timestamp) -> bool {
        self.start > now && !self.is_cancelled() && !self.is_closed()
    }

    pub(crate) fn interval(&self, slot: SignedDuration) -> Interval {
        Interval { start: self.start, end: self.end.unwrap_or(self.start + slot) }
    }

    pub(crate) fn stamp(&self) -> Option<&Stamp> {
        match &self.origin {
            Origin::Ours(stamp) => Some(stamp),
            Origin::Unknown | Origin::Unstamped => None,
        }
    }

    pub(super) fn was_made_by(&self, reference: &str) -> bool {
        self.stamp().is_some_and(|stamp| stamp.reference == reference)
    }

    /// Where a row cannot show our reference, any write with no result at its start may have made it.
    pub(super) fn may_be_the_work_of(&self, claim: &Claim) -> bool {
        let is_unanswered_here = claim.may_be_about(&self.id) && claim.intent.start == Some(self.start);
        claim.is_about(&self.id)
            || self.was_made_by(&claim.reference)
            || is_unanswered_here && matches!(self.origin, Origin::Unknown)
    }

    pub(super) fn name(&self) -> Option<Name> {
        Name::parse(self.name.as_deref()?).ok()
    }

    /// The phones that the row's may be, the likeliest first. Staff leave out the 55, so 51912345678 is in Porto Alegre
    /// unless we wrote it for Peru. A stamp says whether we did, and for a row with none only the ledger can.
    pub(super) fn possible_phones(&self) -> Vec<Phone> {
        let Some(text) = self.phone.as_deref() else { return Vec::new() };
        let as_foreign = is_digits(text).then(|| Phone::parse(&format!("+{text}")).ok()).flatten();
        let as_foreign = as_foreign.filter(Phone::could_pass_for_brazilian);
        let mut phones = match self.stamp() {
            Some(stamp) if stamp.foreign_phone.as_deref() == Some(text) => Vec::from_iter(as_foreign),
            Some(_) => Vec::from_iter(Phone::parse_stored(text)),
            None => Vec::from_iter(Phone::parse_stored(text).into_iter().chain(as_foreign)),
        };
        phones.dedup();
        phones
    }
}
