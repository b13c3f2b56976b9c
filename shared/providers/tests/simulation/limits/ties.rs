//! The limits on telling whether two calls, or a call and a row, mean one person.

use super::Limit::{self, *};
use crate::{
    ask::Ask,
    clinic::{Holder, Provider},
    entry::Entry,
    people::{Mention, Sender, are_alike},
    world::{Call, World},
};

impl World {
    fn is_tied(&self, mention: Mention, entry: &Entry) -> bool {
        let booked_it = entry.booking.is_some_and(|booking| booking.sender.is(mention.sender));
        entry.row.chart.is_some()
            || mention.is_tied_to(entry.mention())
            || booked_it && are_alike(mention.name, entry.holder.name)
    }

    /// Whether the ledger has what it takes to see that `other` is at this time, and this patient's.
    fn ledger_ties(&self, ask: &Ask, new: &Entry, other: &Entry) -> bool {
        let Some(placer) = other.placed_by.map(|number| &self.calls[number]) else { return false };
        let mention =
            |entry: &Entry, sender| Mention { name: entry.placed_as.name, phone: entry.placed_as.phone, sender };
        // A move is its booking's sender's, whoever asks for it.
        let booker = |entry: &Entry| {
            entry.booking.filter(|_| entry.staff_version == 0).map_or(Sender::default(), |booking| booking.sender)
        };
        let sees = |call: &Ask, own: &Entry, earlier: &Entry| {
            mention(own, call.sender).is_tied_to(mention(earlier, booker(earlier)))
        };
        // A write that lands late may have been claimed first.
        let was_surely_first = self.history[self.calls[ask.number].since]
            .iter()
            .any(|then| then.is(other) && then.placed_by == other.placed_by);
        other.row.chart.is_some() || sees(ask, new, other) && (was_surely_first || sees(&placer.ask, other, new))
    }

    /// Whether what stands on `other` tells that it is the patient's of this call, who now has `new`.
    fn row_ties(&self, ask: &Ask, new: &Entry, other: &Entry) -> bool {
        // A title tells nothing without a phone.
        let is_nameless = |entry: &Entry| entry.row.is_named_by_its_title && entry.holder.phone.is_none();
        let needs_a_phone = other.row.is_named_by_its_title || new.row.is_named_by_its_title;
        other.row.chart.is_some()
            || Mention { sender: ask.sender, ..new.mention() }.is_tied_to(other.mention())
                && ![new, other].into_iter().any(is_nameless)
                && (!needs_a_phone || new.holder.phone == other.holder.phone)
    }

    pub(crate) fn is_doubled_within_limits(&self, ask: &Ask, new: &Entry, other: &Entry) -> Option<Limit> {
        let shares_a_chair = self.configuration.excludes(new.row.spot, other.row.spot);
        let (row_ties, ledger_ties) = (self.row_ties(ask, new, other), self.ledger_ties(ask, new, other));
        let was_there_to_read = self.stood_throughout(ask, other) && self.may_not_be_listed_yet(ask, other).is_none();
        // What the agenda showed all along needs no ledger.
        let needed_the_ledger = !was_there_to_read || !row_ties && !shares_a_chair;
        // What the row says now goes before what the ledger remembers of it.
        let has_another_phone = other.holder.phone != other.placed_as.phone && other.holder.phone != new.holder.phone;
        let digits = self.has_digits_of_two_countries(other).or(self.has_digits_of_two_countries(new));
        None.or(self.staff_raced(ask, other).or(self.overwrote_staff(ask, new)))
            .or((new.row.chart != other.row.chart).then_some(OnePersonHasTwoCharts))
            .or((!shares_a_chair && !ledger_ties && (!row_ties || !was_there_to_read)).then_some(NothingTiesTwoCalls))
            .or(self.is_lost_to_the_ledger(other).or(self.lost_its_claim(ask)).filter(|_| needed_the_ledger))
            .or((!shares_a_chair && !row_ties && (other.was_renamed || has_another_phone)).then_some(RewrittenByStaff))
            .or(self.lost_the_registration_of(other))
            .or(self.is_edited_and_unlisted(ask, other))
            .or(self.staff_shifted_the_pages(ask))
            .or(digits.filter(|_| !shares_a_chair))
            .or(self.booked_with_no_list(ask))
    }

    /// We never learnt the number of that pre-registration, so what staff book in it cannot be read.
    fn lost_the_registration_of(&self, entry: &Entry) -> Option<Limit> {
        let is_lost = |call: &Call| call.registered(entry.holder.person) && call.lost_its_reply;
        (self.configuration.provider == Provider::Klingo && self.calls.iter().any(is_lost))
            .then_some(RegistrationIsUnresolved)
    }

    /// By any name and phone that the appointment has had, since the ledger remembers what staff rewrite.
    pub(crate) fn is_taken_for_the_patient(&self, ask: &Ask, entry: &Entry) -> Option<Limit> {
        let fits = match entry.row.chart {
            Some(chart) => are_alike(ask.name, chart.name) && !self.clinic.can_tell_apart(ask, chart.person),
            None => {
                let is_tied = |call: &&Call| ask.mention().is_tied_to(call.ask.mention());
                self.versions_of(entry).any(|then| self.is_tied(ask.mention(), then))
                    || self.calls.iter().filter(is_tied).any(|call| self.may_have_adopted(call, entry))
            }
        };
        fits.then_some(TwoPeopleFitOneCall)
    }

    pub(crate) fn is_taken_for_the_same_call(&self, ask: &Ask, other: &Ask) -> Option<Limit> {
        ask.mention().is_tied_to(other.mention()).then_some(TwoPeopleFitOneCall)
    }

    /// Two calls with no sender are one chat when they seem to be about one patient.
    pub(crate) fn seems_the_same_chat(&self, ask: &Ask, other: &Ask) -> Option<Limit> {
        let is_one_chart = !self.configuration.provider.is_a_calendar()
            && are_alike(ask.name, other.patient.name())
            && !self.clinic.can_tell_apart(ask, other.patient);
        self.is_taken_for_the_same_call(ask, other)
            .or(is_one_chart.then_some(TwoPeopleFitOneCall))
            .filter(|_| ask.may_continue(other))
    }

    pub(crate) fn is_unasked_within_limits(&self, ask: &Ask, new: &Entry, other: &Entry) -> Option<Limit> {
        let call = &self.calls[ask.number];
        let own_booking = other.patients_booking().filter(|booking| ask.is_from_the_sender_of(booking));
        let is_on_its_phone = ask.sender.is_on(other.holder.phone);
        let stood_throughout = self.history[call.since..]
            .iter()
            .all(|agenda| agenda.iter().any(|then| then.is(other) && then.stands() && then.is_the_senders(ask)));
        let is_read = is_on_its_phone && stood_throughout && self.is_tied(ask.mention(), other);
        let is_tied_as_booked = own_booking.is_some_and(|booking| {
            let placed = Mention { name: other.placed_as.name, phone: other.placed_as.phone, sender: booking.sender };
            other.row.chart.is_some() || ask.mention().is_tied_to(placed)
        });
        // With no sender, only the ledger is asked, and it knows the booking as it was made.
        let is_tied_as_it_stands = self.is_tied(ask.mention(), other) && ask.sender != Sender::default();
        // Asked by the phone alone, Klingo cannot say that the chart which a CPF opened is one of several on it.
        let is_one_of_several = self.configuration.provider == Provider::Klingo
            && ask.cpf.is_some()
            && !ask.gives_birth_date
            && self.clinic.charts().iter().filter(|chart| chart.phone == other.holder.phone).count() > 1;
        let came_meanwhile = !self.history[call.since].iter().any(|then| then.is(other));
        let is_one_more = other.booking.is_some_and(|booking| booking.additional);
        let anothers = |applies: bool, limit| (applies && own_booking.is_none()).then_some(limit);
        None.or((new.row.chart != other.row.chart).then_some(OnePersonHasTwoCharts))
            .or((came_meanwhile && is_one_more && call.lost_its_reply).then_some(WriteWasOnItsWay))
            .or(self.staff_raced(ask, other).filter(|_| !is_tied_as_booked))
            .or(anothers(came_meanwhile && other.booking.is_some(), TwoSendersAtOnce))
            .or(anothers(is_one_of_several, SharedPhoneHidesAChart))
            .or(self.lost_the_registration_of(other).filter(|_| own_booking.is_none()))
            .or(self.may_not_be_listed_yet(ask, other).filter(|_| own_booking.is_none()))
            .or((!is_tied_as_it_stands && !is_tied_as_booked).then_some(NothingTiesTwoCalls))
            .or(self
                .is_lost_to_the_ledger(other)
                .or(other.was_renamed.then_some(RewrittenByStaff))
                .filter(|_| !is_read))
            .or(self.has_digits_of_two_countries(other))
            .or(self.lost_its_claim(ask))
            .or(self.booked_with_no_list(ask))
    }

    pub(crate) fn is_registered_twice_within_limits(&self, ask: &Ask, chart: &Holder) -> Option<Limit> {
        let is_the_first = |call: &&Call| call.registered(chart.person) && call.ask.number != ask.number;
        let cpf_on_file = self.calls.iter().find(is_the_first).map_or(Some(chart.person.cpf), |call| call.ask.cpf);
        (cpf_on_file != ask.cpf && chart.phone != ask.phone()).then_some(OnePersonHasTwoCharts)
    }
}
