//! Z-PRO. `docs/providers.md` says what is known of its API.

mod api;
mod availability;
mod booking;
mod evidence;
mod paging;
mod row;
mod self_service;

use agenda_domain::{
    Answer, Arguments, Tool, ToolError, ZproSettings,
    ledger::{Key, Keys, Lock},
    values::{Interval, Name, Phone},
};
use jiff::Timestamp;

use crate::tools::{Scope, not_offered};

#[derive(Clone, Copy)]
pub(crate) struct Zpro<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a ZproSettings,
}

impl Zpro<'_> {
    pub(crate) async fn run(self, tool: Tool, arguments: Arguments) -> Result<Answer, ToolError> {
        match tool {
            Tool::Agendar => self.book(arguments).await,
            Tool::ConsultarHorarios => self.search(arguments).await,
            Tool::ConsultarCatalogo => Err(not_offered()),
            Tool::ConsultarAgendamentos => self.list_own(arguments).await,
            Tool::Cancelar => self.cancel(arguments).await,
            Tool::Remarcar => self.reschedule(arguments).await,
        }
    }

    /// `startAt`, and `endAt` if it was given.
    fn read_times(&self, arguments: &mut Arguments) -> Option<(Timestamp, Option<Timestamp>)> {
        let (zone, now) = (self.scope.zone, self.scope.call.now());
        let start = arguments.required("startAt", |text| zone.parse_instant(text));
        let end = arguments.optional("endAt", |text| zone.parse_instant(text));
        let start = start?;
        if start < now {
            arguments.refuse("startAt", zone.past_problem(now));
        }
        if end.is_some_and(|end| end <= start) {
            arguments.refuse("endAt", "deve ser depois do início");
        }
        Some((start, end))
    }

    /// Only a clinic with opening hours has a single agenda, in which patients compete for a time.
    fn day_lock(&self, keys: &Keys, wanted: Interval) -> Option<Lock> {
        let day = self.settings.hours.as_ref().map(|_| self.scope.zone.date(wanted.start))?;
        Some(Lock::day(keys.digest(&["zpro-day", &day.to_string()])))
    }
}

/// A booking is a name and a start. Phones are its variants.
fn booking_key(keys: &Keys, name: &Name, start: Timestamp) -> Key {
    keys.digest(&["zpro-booking", name.comparable(), &start.as_second().to_string()])
}

/// Differs for each booking, so that the table does not link one patient's bookings.
fn phone_variant(keys: &Keys, booking: &Key, phone: &Phone) -> Key {
    keys.digest(&["zpro-phone", booking.as_str(), phone.canonical()])
}
