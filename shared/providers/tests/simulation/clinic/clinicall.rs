use std::collections::BTreeMap;

use agenda_simulators::{
    Clinic as _, Clinicall,
    clinicall::{Envelope, Patient, row_id},
};
use fastrand::Rng;
use http::{Request, Response};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Act, Clinic, Holder, Row, Spot, URL};
use crate::{
    ask::Ask,
    people::{PEOPLE, Who},
    support::{DAY, minute},
    writing::Pen,
};

const DOCTORS: [u64; 2] = [701, 702];
/// It is even, so a row's `person.id` is the id of the patient's neighbour among the people.
const FIRST_RECORD: u64 = 8000;
const SPOTS: [Spot; 4] =
    [Spot::at(8, 0, Some(0)), Spot::at(8, 30, Some(0)), Spot::at(8, 0, Some(1)), Spot::at(10, 0, Some(1))];

#[derive(Clone)]
pub(super) struct ClinicallClinic(Clinicall);

/// Everybody with a Brazilian phone has a record.
fn records() -> impl Iterator<Item = (u64, Who)> {
    (FIRST_RECORD..).zip(&PEOPLE).filter(|(_, person)| person.phone.national().is_some())
}

fn record_of(person: Who) -> u64 {
    records().find(|(_, who)| *who == person).map_or(0, |(id, _)| id)
}

fn row_at(spot: Spot) -> u64 {
    row_id(DAY, DOCTORS[spot.chair.unwrap()], spot.time())
}

pub(super) fn draw(rng: &mut Rng) -> ClinicallClinic {
    let mut agenda = Clinicall::default();
    (agenda.overwrites, agenda.refuses_in_2xx, agenda.excludes_last_day) = (rng.bool(), rng.bool(), rng.bool());
    (agenda.envelope, agenda.pages_show_totals) = (Envelope::ALL[rng.usize(..4)], rng.bool());
    (agenda.shows_birthdays, agenda.login_ends_sessions) = (rng.u8(..4) > 0, rng.u8(..4) == 0);
    (agenda.search_lag_ms, agenda.session_seconds) = ([0, 0, 2_000][rng.usize(..3)], [40, 3_600][rng.usize(..2)]);
    for (id, person) in records() {
        let (name, phone) = (person.name().to_uppercase().into(), person.phone.national().unwrap().into());
        agenda.add_patient(Patient { id, name, phone, cpf: person.cpf.into(), birth_date: Some(person.born) });
    }
    ClinicallClinic(agenda)
}

impl Clinic for ClinicallClinic {
    fn variables(&self) -> BTreeMap<String, String> {
        Clinicall::settings(URL)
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
        let slot = format!("{}|{}|{}", row_at(spot), minute(spot.start.into()), DOCTORS[spot.chair.unwrap()]);
        json!({"slotId": slot})
    }

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.0.handle(request, now)
    }

    fn rows(&self) -> Vec<Row> {
        Vec::from_iter(self.0.appointments().map(|row| Row {
            cancelled: row.cancelled,
            chart: records().find(|(id, _)| Some(*id) == row.patient_id).map(|(_, person)| Holder::of(person)),
            ..Row::new(row.id, Spot::of(row.time, DOCTORS.iter().position(|id| *id == row.doctor_id)))
        }))
    }

    fn act(&mut self, act: Act, _: Pen, _: &mut Rng) {
        let agenda = &mut self.0;
        match act {
            Act::Book(holder, spot) => agenda.book(row_at(spot), record_of(holder.person)),
            Act::Cancel(id) => agenda.cancel(id),
            Act::Remove(id) => agenda.free(id),
            Act::Move(id, spot) => {
                let patient = agenda.row(id).and_then(|row| row.patient_id).unwrap();
                agenda.free(id) && agenda.book(row_at(spot), patient)
            }
            Act::Rewrite { id, to, .. } => agenda.reassign(id, record_of(to.person)),
            Act::Complete(_) => false,
        };
    }

    fn fork(&self) -> Box<dyn Clinic> {
        Box::new(self.clone())
    }

    fn lags(&self) -> bool {
        self.0.search_lag_ms > 0
    }

    fn charts(&self) -> Vec<Holder> {
        records().map(|(_, person)| Holder::of(person)).collect()
    }

    fn can_tell_apart(&self, ask: &Ask, chart: Who) -> bool {
        ask.cpf.is_some_and(|cpf| cpf != chart.cpf) || ask.gives_birth_date && self.0.shows_birthdays
    }
}
