//! Calendars of real size.

use jiff::civil::Date;

use super::{agenda::Google, event::Event};
use crate::busy::visits;

impl Google {
    /// Adds the visits of [`Zpro::fill_busy`](crate::Zpro::fill_busy), dealt out to the shared calendars in turn.
    /// Returns how many were added.
    pub fn fill_busy(&mut self, today: Date, per_day: u16) -> usize {
        let calendars = Vec::from_iter(self.calendars.keys().cloned());
        let before = self.events.len();
        for (visit, calendar) in visits(today, per_day, before).zip(calendars.iter().cycle()) {
            let event = Event::between(visit.start, visit.end).on(calendar).titled(&visit.name);
            self.add(event.described(&format!("Telefone: {}", visit.phone)));
        }
        self.events.len() - before
    }
}
