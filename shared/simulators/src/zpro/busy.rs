//! An agenda of real size.

use jiff::civil::Date;

use super::{agenda::Zpro, appointment::Appointment};
use crate::busy::visits;

impl Zpro {
    /// Adds `per_day` appointments to each working day from 35 days before `today` to 30 days after it, and a quarter
    /// as many up to day 90. They fill the mornings only, and each is another patient's and no professional's.
    /// Returns how many were added.
    pub fn fill_busy(&mut self, today: Date, per_day: u16) -> usize {
        let visits = visits(today, per_day, self.rows.len());
        self.add_many(visits.map(|visit| Appointment::at(visit.start).until(visit.end).of(&visit.name, &visit.phone)))
            .len()
    }
}
