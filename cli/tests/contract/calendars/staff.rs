//! What staff do in each vendor's calendar.

use agenda_simulators::{Clinic, Google, google::Event};
use jiff::{SignedDuration, Timestamp};

use crate::support::*;

const HALF_AN_HOUR: SignedDuration = SignedDuration::from_mins(30);

pub(crate) trait Staff: Clinic + Default {
    /// The routes that make a row, and that read one.
    const CREATES: &str;
    const SHOWS: &str;
    const API_ERROR: &str;

    fn books(&mut self, title: &str, name: &str, phone: &str, start: Timestamp);
    fn blocks(&mut self, title: &str, start: Timestamp, end: Timestamp);
    fn cancels_the_newest(&mut self);
    fn moves_the_newest(&mut self, start: Timestamp);
    /// The start and the title of what stands, oldest first.
    fn rows(&self) -> Vec<(Timestamp, String)>;

    fn starts(&self) -> Vec<Timestamp> {
        self.rows().into_iter().map(|(start, _)| start).collect()
    }
}

impl Staff for Zpro {
    const CREATES: &str = "create";
    const SHOWS: &str = "show";
    const API_ERROR: &str = "ZPRO_API_ERROR";

    fn books(&mut self, title: &str, name: &str, phone: &str, start: Timestamp) {
        self.add(Appointment::at(start).until(start + HALF_AN_HOUR).of(name, phone).titled(title));
    }

    fn blocks(&mut self, title: &str, start: Timestamp, end: Timestamp) {
        self.add(Appointment::at(start).until(end).titled(title));
    }

    fn cancels_the_newest(&mut self) {
        assert!(self.cancel(self.standing().last().unwrap().id));
    }

    fn moves_the_newest(&mut self, start: Timestamp) {
        assert!(self.move_to(self.standing().last().unwrap().id, start));
    }

    fn rows(&self) -> Vec<(Timestamp, String)> {
        self.standing().map(|row| (row.start_at, row.title.clone())).collect()
    }
}

impl Staff for Google {
    const CREATES: &str = "insert";
    const SHOWS: &str = "get";
    const API_ERROR: &str = "GOOGLE_API_ERROR";

    fn books(&mut self, title: &str, name: &str, phone: &str, start: Timestamp) {
        let description = format!("Paciente: {name}\nCelular: {phone}");
        self.add(Event::between(start, start + HALF_AN_HOUR).titled(title).described(&description));
    }

    fn blocks(&mut self, title: &str, start: Timestamp, end: Timestamp) {
        self.add(Event::between(start, end).titled(title));
    }

    fn cancels_the_newest(&mut self) {
        self.deleted_keep_details = true;
        assert!(self.cancel(&self.standing().last().unwrap().id.clone()));
    }

    fn moves_the_newest(&mut self, start: Timestamp) {
        assert!(self.move_to(&self.standing().last().unwrap().id.clone(), start));
    }

    fn rows(&self) -> Vec<(Timestamp, String)> {
        self.standing().map(|event| (event.start.instant(), event.summary.clone().unwrap_or_default())).collect()
    }
}
