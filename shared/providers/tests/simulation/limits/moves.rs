//! Feegow has one status for a row that was moved to its time and for one that was moved away from it.

use super::Limit;
use crate::{
    ask::Ask,
    entry::Entry,
    report::Promise::{self, *},
    world::World,
};

impl World {
    /// For what follows from taking a row on this patient's phone to stand when it does not, or the other way round.
    pub(crate) fn misreads_a_move(&self, promise: Promise, ask: &Ask) -> Option<Limit> {
        let follows = matches!(
            promise,
            WhatIsToldIsTrue
                | AListLeavesNothingOut
                | NobodyHasTwoAppointmentsAtOneTime
                | NothingCancelledIsRevived
                | AMoveLeavesOneAppointment
                | TheCapHolds
                | ASecondBookingIsAskedAbout
                | AllWorksOnceFaultsEnd
        );
        let is_misread = |agenda: &Vec<Entry>| {
            let mut marked = agenda.iter().filter(|entry| entry.row.is_marked_as_moved);
            marked.any(|entry| {
                entry.holder.person.phone == ask.patient.phone && self.looks_replaced(entry, agenda) == entry.stands()
            })
        };
        // A relative's row is read by its id alone, so its old half counts for the sender who booked it.
        let still_counts = |entry: &Entry| {
            entry.row.is_marked_as_moved
                && !entry.stands()
                && entry.holder.person != ask.patient
                && entry.booking.is_some_and(|booking| booking.sender.is(ask.sender))
        };
        (follows && self.history[self.calls[ask.number].since..].iter().any(is_misread)
            || promise == AllWorksOnceFaultsEnd && self.agenda().iter().any(still_counts))
        .then_some(Limit::MovedRowIsAmbiguous)
    }

    /// All that the patient's later rows can tell.
    fn looks_replaced(&self, entry: &Entry, agenda: &[Entry]) -> bool {
        let reference = |entry: &Entry| Some(entry.booking?.number).filter(|_| self.clinic.shows_our_reference());
        let mut later = agenda.iter().filter(|later| later.row.id > entry.row.id && later.row.chart == entry.row.chart);
        later.any(|later| match reference(entry).zip(reference(later)) {
            Some((its, laters)) => its == laters,
            None => (later.stands() || later.row.is_marked_as_moved) && later.row.spot.chair == entry.row.spot.chair,
        })
    }
}
