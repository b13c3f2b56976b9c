//! A booking with no result is looked for by patient and time. These say when that search could find an appointment
//! which the booking did not make, and which the ledger has no means to tell from its own.

use crate::tool::Tool;

use crate::{
    entry::Entry,
    people::{Sender, are_alike},
    world::{Call, World},
};

impl World {
    /// It stays with whoever had it when a move of ours gives it a new id.
    pub(crate) fn may_have_adopted(&self, call: &Call, entry: &Entry) -> bool {
        self.could_adopt(call).any(|then| then.first_id == entry.first_id)
    }

    pub(crate) fn may_have_adopted_any(&self, call: &Call) -> bool {
        self.could_adopt(call).next().is_some()
    }

    /// A move on Klingo makes a new voucher, which is looked for in the same way.
    pub(crate) fn move_may_have_adopted(&self, entry: &Entry) -> bool {
        let Some(call) = entry.placed_by.map(|number| &self.calls[number]) else { return false };
        let is_beside_it = |then: &Entry| {
            then.first_id != entry.first_id
                && then.stands()
                && then.row.chart == entry.row.chart
                && then.is_at(call.ask.spot)
        };
        let mut later = self.history[call.since..].iter().flatten();
        call.ask.tool == Tool::Remarcar
            && entry.row.chart.is_some()
            && later.any(|then| is_beside_it(then) && then.staff_version > call.since)
    }

    /// Whether a move of this sender's booking may have been taken to have made `entry`.
    pub(crate) fn senders_move_may_have_adopted(&self, sender: Sender, entry: &Entry) -> bool {
        let is_beside_it = |moved: &&Entry| {
            moved.first_id != entry.first_id && moved.row.chart == entry.row.chart && moved.row.spot == entry.row.spot
        };
        let is_senders = |moved: &Entry| moved.booking.is_some_and(|booking| booking.sender.is(sender));
        self.history
            .iter()
            .flatten()
            .filter(is_beside_it)
            .any(|moved| is_senders(moved) && self.move_may_have_adopted(moved))
    }

    fn could_adopt<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = &'a Entry> {
        let is_left_behind = |then: &Entry| {
            let Some(maker) = then.booking.map(|booking| &self.calls[booking.number]) else { return false };
            self.would_find(maker).any(|found| is_unknown_to_the_ledger(maker, found))
        };
        self.would_find(call).filter(move |then| is_unknown_to_the_ledger(call, then) || is_left_behind(then))
    }

    /// The versions of others' appointments that fit this call, from its start until the ledger has its result.
    fn would_find<'a>(&'a self, call: &'a Call) -> impl Iterator<Item = &'a Entry> {
        let ask = &call.ask;
        let until = match call.recorded {
            _ if self.configuration.provider.is_a_calendar() && self.clinic.shows_our_reference() => call.since,
            _ if !call.made_a_claim || ask.tool != Tool::Agendar => call.since,
            Some(recorded) => recorded.version + 1,
            None => self.history.len(),
        };
        self.history[call.since..until].iter().flatten().filter(move |then| {
            let fits = match then.row.chart {
                Some(chart) => then.is_at(ask.spot) && (chart.person == ask.patient || are_alike(ask.name, chart.name)),
                None => then.row.spot.start == ask.spot.start && ask.mention().may_be_written_as(then.holder),
            };
            fits && (then.stands() || then.row.is_marked_as_moved)
                && then.booking.is_none_or(|booking| booking.number != ask.number)
        })
    }
}

fn is_unknown_to_the_ledger(call: &Call, entry: &Entry) -> bool {
    let is_staffs = entry.placed_by.is_none() || entry.was_given_away || entry.edited_before_it_was_recorded;
    let is_tied = |mention| entry.holder == entry.placed_as && call.ask.mention().is_tied_to(mention);
    is_staffs || entry.row.chart.is_none() && !entry.booking.is_some_and(|booking| is_tied(booking.mention()))
}
