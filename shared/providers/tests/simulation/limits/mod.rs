//! The known limits of the promise. Each excuses one case that no rule could tell from an innocent one, or that the
//! design accepts, and `docs/ledger.md` lists it under the same name.

mod adoption;
mod ceilings;
mod moves;
mod ties;

use crate::tool::Tool;
use jiff::SignedDuration;

use crate::{
    ask::Ask,
    clinic::Provider,
    entry::Entry,
    people::{FOREIGNER, Phone, are_alike, are_equal},
    world::{Call, World},
};

const LONGEST_LAG: SignedDuration = SignedDuration::from_secs(2);
const LONGEST_CALL: SignedDuration = SignedDuration::from_secs(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Limit {
    NothingTiesTwoCalls,
    TwoPeopleFitOneCall,
    OnePersonHasTwoCharts,
    SharedPhoneHidesAChart,
    StaffRace,
    TwoSendersAtOnce,
    WriteWasOnItsWay,
    JustWrittenAndUnreadable,
    ListIsUnreadable,
    SearchLags,
    EditedBeforeItWasFound,
    MovedToANewId,
    MovedRowIsAmbiguous,
    StaffReuseARow,
    RewrittenByStaff,
    LostReplyFindsAnothersRow,
    DigitsOfTwoCountries,
    RegistrationIsUnresolved,
    TriesAreUsedUp,
    CancelledElsewhereStillCounts,
    PlanIsNotKnown,
}

use Limit::*;

impl World {
    /// Staff changed this appointment after the call began.
    pub(crate) fn staff_raced(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        (entry.staff_version > self.calls[ask.number].since).then_some(StaffRace)
    }

    /// Only Google refuses a write to what has changed since it was read.
    pub(crate) fn overwrote_staff(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        self.staff_raced(ask, entry).filter(|_| self.configuration.provider != Provider::Google)
    }

    /// Whether a write with no result could miss the appointment that it made, as staff have left it.
    fn was_edited_out_of_sight(&self, entry: &Entry) -> bool {
        match self.configuration.provider {
            Provider::Google => false,
            // It is looked for at its start, and then by its patient's name.
            Provider::Zpro if self.clinic.shows_our_reference() => {
                entry.moved_before_it_was_recorded
                    && self.versions_of(entry).any(|then| then.holder.name != entry.placed_as.name)
            }
            _ => entry.edited_before_it_was_recorded,
        }
    }

    /// Staff put somebody else in the row of ClinicAll that this call was booking, so it is taken to have failed.
    pub(crate) fn staff_took_its_row(&self, ask: &Ask) -> Option<Limit> {
        let call = &self.calls[ask.number];
        let until = call.recorded.map_or(self.version(), |recorded| recorded.version);
        let took_it = |entry: &Entry| entry.stands() && entry.is_at(ask.spot) && entry.staff_version > call.since;
        let was_taken = self.history[call.since..=until].iter().flatten().any(took_it);
        (self.configuration.provider == Provider::Clinicall && call.was_accepted && was_taken).then_some(StaffRace)
    }

    /// Why the ledger may have given up this call's claim while its write could still land.
    pub(crate) fn lost_its_claim(&self, ask: &Ask) -> Option<Limit> {
        let adopted = self.may_have_adopted_any(&self.calls[ask.number]);
        adopted.then_some(LostReplyFindsAnothersRow).or(self.staff_took_its_row(ask))
    }

    /// Why the ledger may not know this appointment as the booking that made it.
    pub(crate) fn is_lost_to_the_ledger(&self, entry: &Entry) -> Option<Limit> {
        let keeps_our_reference = self.configuration.provider == Provider::Feegow && self.clinic.shows_our_reference();
        None.or(self.was_edited_out_of_sight(entry).then_some(EditedBeforeItWasFound))
            .or((entry.has_an_id_from_staff && !keeps_our_reference || entry.was_moved_unseen).then_some(MovedToANewId))
            .or(entry.was_given_away.then_some(RewrittenByStaff))
            .or_else(|| self.lost_its_claim(&entry.booking?))
            .or_else(|| {
                let mut versions = self.history.iter().flatten().filter(|then| then.first_id == entry.first_id);
                versions.any(|then| self.move_may_have_adopted(then)).then_some(LostReplyFindsAnothersRow)
            })
    }

    pub(crate) fn shares_a_chair_within_limits(&self, ask: &Ask, other: &Entry) -> Option<Limit> {
        let came_unseen = self.is_lost_to_the_ledger(other).filter(|_| !self.stood_throughout(ask, other));
        self.staff_raced(ask, other)
            .or(self.lost_its_claim(ask))
            .or(came_unseen)
            .or(self.is_edited_and_unlisted(ask, other))
            .or(self.staff_shifted_the_pages(ask))
            .or(self.booked_with_no_list(ask))
    }

    /// The ledger knows a new booking only at the time, and for the patient, that it was made for.
    fn is_edited_and_unlisted(&self, ask: &Ask, other: &Entry) -> Option<Limit> {
        self.may_not_be_listed_yet(ask, other).filter(|_| other.staff_version > 0)
    }

    /// Where a list has no total, a row that is deleted between two pages hides another.
    fn staff_shifted_the_pages(&self, ask: &Ask) -> Option<Limit> {
        let lost_a_row =
            self.history[self.calls[ask.number].since..].windows(2).any(|pair| pair[1].len() < pair[0].len());
        (lost_a_row && self.clinic.lists_without_a_total()).then_some(StaffRace)
    }

    /// With no hours, Z-PRO is booked on the ledger alone when its list has an unknown shape or, under
    /// `ZPRO_OVERLAPS=allow`, fails in any way.
    fn booked_with_no_list(&self, ask: &Ask) -> Option<Limit> {
        let call = &self.calls[ask.number];
        let is_blind = call.read_an_unknown_shape || self.configuration.allows_overlaps && call.was_blind;
        (!self.configuration.has_hours && is_blind).then_some(ListIsUnreadable)
    }

    /// It was made so shortly before this call that a list could still miss it.
    pub(crate) fn may_not_be_listed_yet(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        (self.clinic.lags() && entry.booked_at.is_some_and(|at| ask.began < at + LONGEST_LAG)).then_some(SearchLags)
    }

    fn stood_throughout(&self, ask: &Ask, entry: &Entry) -> bool {
        let is_there = |then: &Entry| then.stands() && then.is(entry) && then.row.spot == entry.row.spot;
        self.history[self.calls[ask.number].since..].iter().all(|agenda| agenda.iter().any(is_there))
    }

    fn versions_of(&self, entry: &Entry) -> impl Iterator<Item = &Entry> {
        self.history.iter().flatten().filter(move |then| then.row.id == entry.row.id)
    }

    /// For an appointment that is not open to the call.
    pub(crate) fn seems_the_senders(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let was_the_patients_name = |then: &Entry| {
            let (was, is) = (then.placed_as, entry.holder);
            let has_another_phone = was.phone.zip(is.phone).is_some_and(|(was, is)| was != is);
            then.patients_booking().is_some()
                && (are_equal(was.name, is.name) || are_alike(was.name, is.name) && !has_another_phone)
        };
        let is_namesakes = entry.row.chart.is_none()
            && entry.booking.is_some_and(|booking| ask.is_from_the_sender_of(&booking))
            && self.versions_of(entry).any(was_the_patients_name);
        let was_booked_there = |then: &Entry| {
            then.is(entry) && then.patients_booking().is_some_and(|booking| ask.is_from_the_sender_of(&booking))
        };
        let is_refilled =
            self.configuration.provider == Provider::Clinicall && self.versions_of(entry).any(was_booked_there);
        let is_the_senders = |call: &Call| ask.sender.is(call.ask.sender) || ask.may_continue(&call.ask);
        let adopted = self.calls.iter().any(|call| is_the_senders(call) && self.may_have_adopted(call, entry))
            || self.senders_move_may_have_adopted(ask.sender, entry);
        let has_its_digits = |phone: &Phone| entry.holder.phone.is_some_and(|its| its.digits() == phone.digits());
        let gives_its_digits = ask.sender.phone.iter().chain(&ask.typed_phone).any(has_its_digits);
        None.or((is_namesakes || is_refilled).then_some(StaffReuseARow))
            .or(adopted.then_some(LostReplyFindsAnothersRow))
            .or(self.has_digits_of_two_countries(entry).filter(|_| gives_its_digits))
            .or_else(|| self.seems_the_same_chat(ask, &entry.booking?))
    }

    /// We write a foreign number as bare digits, and staff write a Brazilian one so.
    pub(crate) fn has_digits_of_two_countries(&self, entry: &Entry) -> Option<Limit> {
        // The description says how we wrote it, which only staff's typing the same digits can make untrue.
        let is_explained = self.clinic.shows_our_reference()
            && entry.booking.is_some()
            && !self
                .versions_of(entry)
                .any(|then| then.placed_as.phone == Some(FOREIGNER.phone) && then.holder.phone != then.placed_as.phone);
        if self.configuration.provider != Provider::Zpro
            || is_explained
            || entry.staff_version == 0 && self.is_lost_to_the_ledger(entry).is_none()
        {
            return None;
        }
        let is_foreign = |phone| phone == Some(FOREIGNER.phone);
        let is_like_it = |start, name| start == entry.row.spot.start || are_alike(name, entry.holder.name);
        let may_have_made_it = |call: &Call| {
            call.made_a_claim && is_foreign(call.ask.phone()) && is_like_it(call.ask.spot.start, call.ask.name)
        };
        let is_a_foreigners =
            |other: &Entry| is_foreign(other.holder.phone) && are_alike(other.holder.name, entry.holder.name);
        let resembles_a_foreigners = entry.holder.phone.map(Phone::digits) == Some(FOREIGNER.phone.digits())
            && (self.calls.iter().any(may_have_made_it) || self.history.iter().flatten().any(is_a_foreigners));
        // It has our title, and the ledger does not show how we wrote its phone.
        let staff_typed_on_ours = entry.booking.is_some()
            && self.versions_of(entry).any(|then| then.holder.phone != entry.holder.phone)
            && (entry.placed_by.is_none() || self.is_lost_to_the_ledger(entry).is_some());
        let was_foreign = self.versions_of(entry).any(|then| is_foreign(then.holder.phone));
        (was_foreign || resembles_a_foreigners || staff_typed_on_ours).then_some(DigitsOfTwoCountries)
    }

    pub(crate) fn is_stale_within_limits(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let now = self.agenda().iter().find(|now| now.row.id == entry.row.id);
        let was_edited = now.is_none_or(|now| now.staff_version > entry.staff_version);
        self.may_not_see_an_edit(ask, entry).filter(|_| was_edited)
    }

    pub(crate) fn is_reassigned_unseen(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let was_edited = entry.staff_version > 0 || self.versions_of(entry).any(|then| !then.is(entry));
        self.staff_raced(ask, entry).or(self.may_not_see_an_edit(ask, entry).filter(|_| was_edited))
    }

    /// A call believes the ledger when it cannot read the agenda and the write has not settled, and when the result came while it waited.
    fn may_not_see_an_edit(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let was_awaited = |call: &Call| {
            call.ask.spot.start == entry.row.spot.start
                && call.recorded.is_some_and(|recorded| recorded.calls > ask.number)
        };
        let unsettled = SignedDuration::from_secs(self.configuration.settle_seconds as i64) + LONGEST_CALL;
        let is_recent = |call: &Call| {
            call.made_a_claim && call.ask.spot.start == entry.row.spot.start && ask.began < call.ask.began + unsettled
        };
        let is_blind = self.calls[ask.number].was_blind;
        None.or((is_blind && self.calls.iter().any(is_recent)).then_some(JustWrittenAndUnreadable))
            .or((ask.tool == Tool::Agendar && self.calls.iter().any(was_awaited)).then_some(StaffRace))
    }

    pub(crate) fn is_unlisted_within_limits(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let is_unresolved = |call: &Call| {
            call.registered(entry.holder.person) && call.recorded.is_none_or(|recorded| recorded.calls > ask.number)
        };
        let lost = self.is_lost_to_the_ledger(entry).or(entry.was_renamed.then_some(RewrittenByStaff));
        None.or(lost.filter(|_| !ask.sender.is_on(entry.holder.phone)))
            .or(self.has_digits_of_two_countries(entry))
            .or(self
                .may_not_be_listed_yet(ask, entry)
                .filter(|_| entry.booking.is_some_and(|booking| !booking.sender.has_the_id_of(ask.sender))))
            .or(self.calls.iter().any(is_unresolved).then_some(RegistrationIsUnresolved))
    }

    /// A voucher shows no plan, so only the booking that the ledger keeps at its time can tell.
    pub(crate) fn loses_its_plan(&self, old: &Entry) -> Option<Limit> {
        let is_staffs = old.booking.is_none() || old.staff_version > 0;
        is_staffs.then_some(PlanIsNotKnown).or(self.is_lost_to_the_ledger(old))
    }
}
