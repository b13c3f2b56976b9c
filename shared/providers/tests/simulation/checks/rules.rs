//! The cap, the question and `other_phones`, checked as each booking lands.

use crate::{ask::Ask, entry::Entry, limits::Limit, report::Promise::*, world::World};

impl World {
    pub(super) fn check_rules(&mut self, ask: &Ask, new: &Entry) {
        let rules = self.configuration.rules;
        if !rules.other_phones && ask.sender.phone.is_some() {
            self.require(ask.sender.is_on(new.holder.phone), OnlyTheSendersPhoneIsBooked, ask, new);
        }
        let others = Vec::from_iter(self.standing().filter(|other| other.row.id != new.row.id).copied());
        self.check_cap(ask, &others, |booking| booking.sender.is(ask.sender));
        // Calls with no verified phone have one more allowance, under the patient's.
        if ask.sender.phone.is_none() && ask.phone().is_some() {
            self.check_cap(ask, &others, |booking| booking.sender.phone.is_none() && booking.phone() == ask.phone());
        }
        if rules.asks && !ask.additional {
            for other in others.iter().filter(|other| other.holder.person == new.holder.person) {
                if other.is_the_senders(ask) {
                    self.breach(ASecondBookingIsAskedAbout, ask, other, self.is_unasked_within_limits(ask, new, other));
                }
            }
        }
    }

    fn check_cap(&mut self, ask: &Ask, others: &[Entry], counts: impl Fn(Ask) -> bool) {
        let (cap, call) = (self.configuration.rules.cap, &self.calls[ask.number]);
        let counted = Vec::from_iter(others.iter().filter(|other| other.patients_booking().is_some_and(&counts)));
        // While this write was on its way, a call with only one of its headers was counted under that one alone.
        let came_meanwhile = |other: &Entry| {
            call.lost_its_reply
                && other.booking.is_some_and(|booking| booking.sender != ask.sender)
                && !self.history[call.since].iter().any(|then| then.is(other))
        };
        if counted.len() >= cap {
            let excuses = Vec::from_iter(counted.iter().filter_map(|other| {
                self.is_lost_to_the_ledger(other).or(came_meanwhile(other).then_some(Limit::WriteWasOnItsWay))
            }));
            let excuse = excuses.first().copied().filter(|_| counted.len() - excuses.len() < cap);
            self.breach(TheCapHolds, ask, counted, excuse.or(self.lost_its_claim(ask)));
        }
    }
}
