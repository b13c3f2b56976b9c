//! The simulated providers behind one face.

mod clinicall;
mod configuration;
mod feegow;
mod google;
mod klingo;
mod practice;
mod zpro;

use std::collections::BTreeMap;

pub(crate) use configuration::{Configuration, SETTLE_SECONDS};
use fastrand::Rng;
use http::{Request, Response};
use jiff::{Timestamp, civil::Time};
use serde_json::Value;

use crate::{
    ask::Ask,
    people::{Phone, Who},
    writing::Pen,
};

const URL: &str = "http://127.0.0.1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Provider {
    Zpro,
    Klingo,
    Clinicall,
    Google,
    Feegow,
}

/// A place in the agenda of the one day on which everything is booked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spot {
    /// Minutes after midnight.
    pub start: i16,
    pub minutes: i16,
    /// The professional. In a wish, `None` is anyone; in the agenda it is nobody, and takes everybody's time.
    pub chair: Option<usize>,
}

/// An appointment as the provider holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Row {
    pub id: u64,
    pub spot: Spot,
    pub cancelled: bool,
    pub confirmed: bool,
    pub plan: Option<u64>,
    /// Where the provider has charts.
    pub chart: Option<Holder>,
    /// The phone of the WhatsApp contact that it is linked to.
    pub contact: Option<Phone>,
    /// No field of its own holds the patient's name.
    pub is_named_by_its_title: bool,
    /// Its status says that it was moved, and not whether to or from here.
    pub is_marked_as_moved: bool,
}

/// Whose an appointment or a chart really is, and the name and phone that stand on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Holder {
    pub person: Who,
    pub name: &'static str,
    pub phone: Option<Phone>,
}

/// What staff do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Act {
    Book(Holder, Spot),
    Cancel(u64),
    Remove(u64),
    Move(u64, Spot),
    /// Mends the name or the phone, or gives the appointment to somebody else.
    Rewrite {
        id: u64,
        from: Holder,
        to: Holder,
    },
    /// Makes a chart of a pre-registration.
    Complete(Who),
}

pub(crate) trait Clinic: Send {
    fn variables(&self) -> BTreeMap<String, String>;

    /// The provider's own sections of the profile.
    fn profile(&self) -> String {
        String::new()
    }

    /// Few, so that patients collide.
    fn spots(&self) -> &'static [Spot];

    /// At least as many as the default cap, for a chat that books all it can.
    fn spare_spots(&self) -> Vec<Spot>;

    /// The arguments that ask for a spot.
    fn arguments_for(&self, spot: Spot) -> Value;

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>>;

    fn rows(&self) -> Vec<Row>;

    /// Does nothing where this provider's staff cannot do that.
    fn act(&mut self, act: Act, pen: Pen, rng: &mut Rng);

    fn fork(&self) -> Box<dyn Clinic>;

    /// The row's id as the tools give it now, or as they did when it was made.
    fn id_text(&self, id: u64, _as_it_was: bool) -> String {
        id.to_string()
    }

    fn id_of(&self, text: &str) -> u64 {
        text.parse().unwrap()
    }

    /// Whether staff can give an appointment to another professional as they move it.
    fn moves_between_chairs(&self) -> bool {
        false
    }

    fn lists_without_a_total(&self) -> bool {
        false
    }

    /// Whether a list may miss a booking that was just made.
    fn lags(&self) -> bool {
        false
    }

    /// Whether a row that we made shows which of our writes made it.
    fn shows_our_reference(&self) -> bool {
        false
    }

    /// One for each record that the clinic made of a patient. A pre-registration and the chart made of it are one.
    fn charts(&self) -> Vec<Holder> {
        Vec::new()
    }

    /// Whether a call's birth date or CPF would show that this chart is not its patient's.
    fn can_tell_apart(&self, _ask: &Ask, _chart: Who) -> bool {
        false
    }

    /// For a request in a patient's session: whose that is, or `None` for a stranger's.
    fn session_of(&self, _request: &Request<Vec<u8>>) -> Option<Option<Holder>> {
        None
    }

    /// The id that staff would find for a patient whom we registered.
    fn registration_of(&self, _person: Who) -> Option<u64> {
        None
    }

    fn holds(&self, _now: Timestamp) -> usize {
        0
    }
}

pub(crate) fn draw(configuration: &Configuration, rng: &mut Rng) -> Box<dyn Clinic> {
    match configuration.provider {
        Provider::Zpro => Box::new(zpro::draw(configuration, rng)),
        Provider::Klingo => Box::new(klingo::draw(rng)),
        Provider::Clinicall => Box::new(clinicall::draw(rng)),
        Provider::Google => Box::new(google::draw(configuration, rng)),
        Provider::Feegow => Box::new(feegow::draw(rng)),
    }
}

impl Provider {
    /// Each comes as often as it has cases to show.
    pub(crate) fn of_seed(seed: u64) -> Self {
        use Provider::*;
        let turns = [Zpro, Klingo, Google, Feegow, Zpro, Clinicall, Zpro, Klingo, Google, Feegow];
        turns[seed as usize % turns.len()]
    }

    pub(crate) fn is_a_calendar(self) -> bool {
        matches!(self, Self::Zpro | Self::Google)
    }
}

impl Row {
    fn new(id: u64, spot: Spot) -> Self {
        Self {
            id,
            spot,
            cancelled: false,
            confirmed: false,
            plan: None,
            chart: None,
            contact: None,
            is_named_by_its_title: false,
            is_marked_as_moved: false,
        }
    }
}

impl Spot {
    const fn at(hour: i16, minute: i16, chair: Option<usize>) -> Self {
        Self { start: hour * 60 + minute, minutes: 30, chair }
    }

    fn of(time: Time, chair: Option<usize>) -> Self {
        Self::at(time.hour().into(), time.minute().into(), chair)
    }

    fn time(self) -> Time {
        Time::constant((self.start / 60) as i8, (self.start % 60) as i8, 0, 0)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.start < other.start + other.minutes && other.start < self.start + self.minutes
    }

    pub(crate) fn may_share_a_chair_with(self, other: Self) -> bool {
        self.chair.zip(other.chair).is_none_or(|(mine, theirs)| mine == theirs)
    }
}

impl std::fmt::Debug for Spot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}+{} in {:?}", self.time().strftime("%H:%M"), self.minutes, self.chair)
    }
}

impl Holder {
    pub(crate) fn of(person: Who) -> Self {
        Self { person, name: person.name(), phone: Some(person.phone) }
    }
}
