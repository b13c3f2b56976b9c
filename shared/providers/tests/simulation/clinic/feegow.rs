use std::collections::BTreeMap;

use agenda_simulators::{
    Clinic as _, Feegow,
    feegow::{CARDIOLOGY, CONFIRMED, MOVED, MoveStyle, Patient, Professional},
};
use fastrand::Rng;
use http::{Request, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Act, Clinic, Holder, Row, Spot, URL};
use crate::{
    ask::Ask,
    people::{PEOPLE, Person, STRANGER, Who},
    support::DAY,
    writing::Pen,
};

const DOCTORS: [(u64, &[(i8, i8)]); 2] =
    [(911, &[(8, 0), (8, 30), (11, 30), (15, 0)]), (912, &[(8, 0), (10, 0), (18, 0)])];
const FIRST_CHART: u64 = 8000;
const SPOTS: [Spot; 4] =
    [Spot::at(8, 0, Some(0)), Spot::at(8, 30, Some(0)), Spot::at(8, 0, Some(1)), Spot::at(10, 0, Some(1))];

#[derive(Clone)]
pub(super) struct FeegowClinic(Feegow);

pub(super) fn draw(rng: &mut Rng) -> FeegowClinic {
    let mut agenda = Feegow::default();
    (agenda.move_style, agenda.one_booking_per_professional) = (MoveStyle::ALL[rng.usize(..3)], rng.u8(..3) == 0);
    (agenda.empty_is_conflict, agenda.refuses_in_200, agenda.ids_as_text) = (rng.bool(), rng.u8(..4) == 0, rng.bool());
    (agenda.ignores_slot_filters, agenda.ignores_row_filters) = (rng.bool(), rng.u8(..4) == 0);
    (agenda.ignores_patient_filters, agenda.shows_details) = (rng.u8(..4) == 0, rng.u8(..4) > 0);
    agenda.professionals =
        DOCTORS.map(|(id, times)| Professional::new(id, "Dra. Irene Couto", CARDIOLOGY, times)).into();
    let style = rng.u8(..3);
    for (id, person) in (FIRST_CHART..).zip(&PEOPLE).filter(|(_, person)| person.is_known) {
        let national = person.phone.national().unwrap();
        let phone = match style {
            0 => format!("({}) {} (mãe)", &national[..2], &national[2..]),
            _ => national.to_owned(),
        };
        let (name, cpf) = (person.name().to_uppercase().into(), person.cpf.into());
        agenda.add_patient(Patient { id, name, phone: phone.into(), cpf, birth_date: Some(person.born) });
    }
    FeegowClinic(agenda)
}

fn holder(chart: &Patient) -> Option<Holder> {
    let digits = chart.phone.replace(|letter: char| !letter.is_ascii_digit(), "");
    let mut phones = PEOPLE.iter().map(|person| person.phone).chain(STRANGER.phone);
    let phone = phones.find(|phone| phone.national() == Some(&digits));
    Some(Holder { phone, ..Holder::of(Person::born_on(chart.birth_date?)?) })
}

impl FeegowClinic {
    fn chart_of(&self, person: Who) -> Option<u64> {
        self.0.patients().find(|chart| chart.birth_date == Some(person.born)).map(|chart| chart.id)
    }
}

impl Clinic for FeegowClinic {
    fn variables(&self) -> BTreeMap<String, String> {
        Feegow::settings(URL)
    }

    fn spots(&self) -> &'static [Spot] {
        &SPOTS
    }

    fn spare_spots(&self) -> Vec<Spot> {
        let later =
            [(11, 30, 0), (15, 0, 0), (18, 0, 1)].map(|(hour, minute, chair)| Spot::at(hour, minute, Some(chair)));
        [&SPOTS[1..], &later].concat()
    }

    fn arguments_for(&self, spot: Spot) -> Value {
        let (doctor, time) = (DOCTORS[spot.chair.unwrap()].0, spot.time());
        json!({"slotId": format!("{DAY}|{doctor}|{CARDIOLOGY}|15|{time}|30"), "specialtyId": "5005"})
    }

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.0.handle(request, now)
    }

    fn rows(&self) -> Vec<Row> {
        Vec::from_iter(self.0.appointments().map(|row| Row {
            cancelled: !row.stands(),
            confirmed: row.status_id == CONFIRMED,
            is_marked_as_moved: row.status_id == MOVED,
            chart: self.0.patients().find(|chart| chart.id == row.patient_id).and_then(holder),
            ..Row::new(
                row.id,
                Spot::of(row.start.time(), DOCTORS.iter().position(|(id, _)| *id == row.professional_id)),
            )
        }))
    }

    fn act(&mut self, act: Act, _: Pen, _: &mut Rng) {
        let start = |spot: Spot| DAY.to_datetime(spot.time());
        match act {
            Act::Book(holder, spot) => {
                if let Some(chart) = self.chart_of(holder.person) {
                    self.0.add(chart, DOCTORS[spot.chair.unwrap()].0, start(spot));
                }
            }
            Act::Cancel(id) => drop(self.0.cancel(id)),
            Act::Remove(id) => drop(self.0.remove(id)),
            Act::Move(id, spot) => {
                let moved = self.0.move_to(id, start(spot)).unwrap();
                self.0.edit(moved, |row| row.professional_id = DOCTORS[spot.chair.unwrap()].0);
            }
            Act::Rewrite { id, to, .. } => {
                if let Some(chart) = self.chart_of(to.person) {
                    self.0.reassign(id, chart);
                }
            }
            Act::Complete(_) => {}
        }
    }

    fn fork(&self) -> Box<dyn Clinic> {
        Box::new(self.clone())
    }

    fn shows_our_reference(&self) -> bool {
        self.0.shows_details
    }

    fn charts(&self) -> Vec<Holder> {
        self.0.patients().filter_map(holder).collect()
    }

    fn can_tell_apart(&self, ask: &Ask, _: Who) -> bool {
        ask.gives_birth_date
    }

    fn registration_of(&self, person: Who) -> Option<u64> {
        self.chart_of(person).filter(|_| !person.is_known)
    }
}
