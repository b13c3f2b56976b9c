//! An appointment, with what only the simulation knows of it.

use jiff::Timestamp;

use crate::tool::Tool;

use crate::{
    ask::Ask,
    clinic::{Configuration, Holder, Row, Spot},
    people::{Mention, Sender, are_equal},
};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub row: Row,
    pub holder: Holder,
    /// The id that it had before any move of ours.
    pub first_id: u64,
    /// The call that booked it, or that booked the one which we moved here. `None` for one of staff's.
    pub booking: Option<Ask>,
    pub booked_at: Option<Timestamp>,
    /// The call that gave it its time, unless staff have moved it or given it away since.
    pub placed_by: Option<usize>,
    /// The last call that wrote it.
    pub written_by: Option<usize>,
    /// The agenda's version at which staff last changed it, or 0.
    pub staff_version: usize,
    /// Staff changed it before the ledger had the result of the call that wrote it.
    pub edited_before_it_was_recorded: bool,
    /// What stood on it when a call last gave it its time, which is what the ledger remembers.
    pub placed_as: Holder,
    /// Staff moved it before that.
    pub moved_before_it_was_recorded: bool,
    /// A move by staff gave it a new id.
    pub has_an_id_from_staff: bool,
    /// A move of ours gave it a new id, and could not tell which booking had made the old one.
    pub was_moved_unseen: bool,
    /// Staff have at some time given it a name that is not alike to that one.
    pub was_renamed: bool,
    /// Or another phone and a name that is not equal, or they gave it to somebody else.
    pub was_given_away: bool,
}

impl Entry {
    pub(crate) fn new(row: Row, holder: Holder) -> Self {
        Self {
            row,
            holder,
            first_id: row.id,
            booking: None,
            booked_at: None,
            placed_by: None,
            written_by: None,
            staff_version: 0,
            edited_before_it_was_recorded: false,
            moved_before_it_was_recorded: false,
            has_an_id_from_staff: false,
            was_moved_unseen: false,
            placed_as: holder,
            was_renamed: false,
            was_given_away: false,
        }
    }

    pub(crate) fn stands(&self) -> bool {
        !self.row.cancelled
    }

    pub(crate) fn is_at(&self, wish: Spot) -> bool {
        self.row.spot.start == wish.start && self.row.spot.may_share_a_chair_with(wish)
    }

    /// A row of ClinicAll keeps its id from one patient to the next.
    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.row.id, self.holder.person) == (other.row.id, other.holder.person)
    }

    /// The booking, while the appointment is still that patient's.
    pub(crate) fn patients_booking(&self) -> Option<Ask> {
        self.booking.filter(|booking| booking.patient == self.holder.person)
    }

    /// What its row tells.
    pub(crate) fn mention(&self) -> Mention {
        let Holder { name, phone, .. } = self.holder;
        Mention { name, phone, sender: Sender::default() }
    }

    pub(crate) fn is_the_senders(&self, ask: &Ask) -> bool {
        ask.sender.is_on(self.holder.phone)
            || self.patients_booking().is_some_and(|booking| ask.is_from_the_sender_of(&booking))
    }

    /// Whether a booking with no sender may be told its id and times.
    fn is_named_by(&self, ask: &Ask) -> bool {
        let has_its_name = [self.holder.name, self.placed_as.name].into_iter().any(|name| are_equal(ask.name, name));
        ask.phone() == self.holder.phone && (ask.phone().is_some() || has_its_name)
    }

    /// Whether this call may learn of it, or change it.
    pub(crate) fn is_open_to(&self, ask: &Ask, configuration: &Configuration) -> bool {
        if ask.tool == Tool::Agendar {
            return self.is_the_senders(ask) || !ask.sender.is_known() && self.is_named_by(ask);
        }
        let knows_second_fact = match self.row.chart {
            Some(chart) => ask.gives_birth_date && ask.patient == chart.person,
            None => ask.gives_name && are_equal(ask.name, self.holder.name) && !self.row.is_named_by_its_title,
        };
        let has_two_facts = knows_second_fact && ask.typed_phone.is_some() && ask.typed_phone == self.holder.phone;
        ask.sender.is_on(self.holder.phone)
            || self.patients_booking().is_some_and(|booking| booking.sender.has_the_id_of(ask.sender))
            || configuration.takes_two_facts && ask.sender.phone.is_none() && has_two_facts
    }
}

impl std::fmt::Debug for Entry {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (Row { id, spot, cancelled, confirmed, .. }, Holder { person, name, phone }) = (self.row, self.holder);
        let state = if cancelled {
            " cancelled"
        } else if confirmed {
            " confirmed"
        } else {
            ""
        };
        let (phone, by) = (phone.map_or("no phone", |phone| phone.0), self.booking.map(|booking| booking.number));
        write!(formatter, "{id}{state} {spot:?} {person:?} as {name}, {phone}, booked by {by:?}")
    }
}
