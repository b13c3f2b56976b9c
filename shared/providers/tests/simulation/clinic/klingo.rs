use std::collections::BTreeMap;

use agenda_simulators::{
    Clinic as _, Klingo,
    klingo::{self, Account, Patient, RateLimit, SESSION_PREFIX, Slot},
};
use fastrand::Rng;
use http::{Request, Response, header::AUTHORIZATION};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Act, Clinic, Holder, Row, Spot, URL};
use crate::{
    ask::Ask,
    people::{PEOPLE, Person, STRANGER, Who},
    support::DAY,
    writing::Pen,
};

/// Each with their procedure.
const DOCTORS: [(u64, u64); 2] = [(311, 6101), (341, 6401)];
const SPOTS: [Spot; 4] =
    [Spot::at(8, 0, Some(0)), Spot::at(8, 30, Some(0)), Spot::at(8, 0, Some(1)), Spot::at(10, 30, Some(1))];

#[derive(Clone)]
pub(super) struct KlingoClinic {
    agenda: Klingo,
    /// Where staff book each patient.
    accounts: Vec<(Who, Account)>,
}

pub(super) fn draw(rng: &mut Rng) -> KlingoClinic {
    let (mut agenda, mut accounts) = (Klingo::default(), Vec::new());
    (agenda.books_twice, agenda.lists_external_ids, agenda.cpf_alone_decides) =
        (rng.u8(..4) > 0, rng.bool(), rng.bool());
    (agenda.finds_pre_registrations, agenda.merges_on_completion) = (rng.bool(), rng.bool());
    agenda.identification_shows_birth_date = rng.u8(..4) > 0;
    agenda.rate_limit = (rng.u8(..3) == 0).then_some(RateLimit { burst: 5, refill_ms: 800 });
    for (id, person) in (5001..).zip(&PEOPLE).filter(|(_, person)| person.is_known) {
        let (name, phone) = (person.name().to_uppercase().into(), person.phone.national().unwrap().into());
        agenda.add_patient(Patient { id, name, phone, cpf: person.cpf.into(), birth_date: person.born });
        accounts.push((person, Account::Chart(id)));
    }
    KlingoClinic { agenda, accounts }
}

fn slot(spot: Spot) -> Slot {
    Slot { date: DAY, doctor_id: DOCTORS[spot.chair.unwrap()].0, time: spot.time() }
}

fn holder(record: &klingo::Person) -> Option<Holder> {
    let mut phones = PEOPLE.iter().map(|person| person.phone).chain(STRANGER.phone);
    let phone = phones.find(|phone| phone.national() == Some(&record.patient.phone));
    Some(Holder { phone, ..Holder::of(Person::born_on(record.patient.birth_date)?) })
}

impl KlingoClinic {
    fn account_of(&self, person: Who) -> Option<Account> {
        let chart = self.accounts.iter().find(|(who, _)| *who == person).map(|(_, account)| *account);
        chart.or_else(|| self.registration_of(person).map(Account::PreRegistration))
    }
}

impl Clinic for KlingoClinic {
    fn variables(&self) -> BTreeMap<String, String> {
        Klingo::settings(URL)
    }

    fn spots(&self) -> &'static [Spot] {
        &SPOTS
    }

    fn spare_spots(&self) -> Vec<Spot> {
        let later =
            [(11, 30, 0), (15, 0, 0), (16, 30, 1)].map(|(hour, minute, chair)| Spot::at(hour, minute, Some(chair)));
        [&SPOTS[1..], &later].concat()
    }

    fn arguments_for(&self, spot: Spot) -> Value {
        json!({"slotId": slot(spot), "specialtyId": DOCTORS[spot.chair.unwrap()].1})
    }

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.agenda.handle(request, now)
    }

    /// A stranger's voucher is left out: the use of their session has been reported.
    fn rows(&self) -> Vec<Row> {
        let rows = self.agenda.vouchers().map(|voucher| Row {
            cancelled: voucher.cancelled,
            confirmed: voucher.is_confirmed(),
            plan: voucher.plan_id,
            chart: self.agenda.person(voucher.account).and_then(holder),
            ..Row::new(
                voucher.id,
                Spot::of(voucher.slot.time, DOCTORS.iter().position(|(id, _)| *id == voucher.slot.doctor_id)),
            )
        });
        rows.filter(|row| row.chart.is_some()).collect()
    }

    fn act(&mut self, act: Act, _: Pen, rng: &mut Rng) {
        match act {
            Act::Book(holder, spot) => {
                if let Some(account) = self.account_of(holder.person) {
                    self.agenda.add_for(account, slot(spot));
                }
            }
            Act::Cancel(id) | Act::Remove(id) => drop(self.agenda.cancel(id)),
            Act::Move(id, spot) if rng.bool() => drop(self.agenda.move_keeping_id(id, slot(spot))),
            Act::Move(id, spot) => drop(self.agenda.move_to(id, slot(spot))),
            Act::Rewrite { id, to, .. } => {
                if let Some(Account::Chart(chart)) = self.account_of(to.person) {
                    self.agenda.reassign(id, chart);
                }
            }
            Act::Complete(person) => {
                let chart = self.registration_of(person).and_then(|number| self.agenda.complete(number));
                self.accounts.extend(chart.map(|chart| (person, Account::Chart(chart))));
            }
        }
    }

    fn fork(&self) -> Box<dyn Clinic> {
        Box::new(self.clone())
    }

    fn shows_our_reference(&self) -> bool {
        self.agenda.lists_external_ids
    }

    fn charts(&self) -> Vec<Holder> {
        let known = PEOPLE.iter().filter(|person| person.is_known).map(Holder::of);
        known.chain(self.agenda.pre_registrations().filter_map(holder)).collect()
    }

    fn can_tell_apart(&self, ask: &Ask, chart: Who) -> bool {
        let ignores_birth_date =
            ask.cpf.is_some() && self.agenda.cpf_alone_decides && !self.agenda.identification_shows_birth_date;
        ask.cpf.is_some_and(|cpf| cpf != chart.cpf) || ask.gives_birth_date && !ignores_birth_date
    }

    fn session_of(&self, request: &Request<Vec<u8>>) -> Option<Option<Holder>> {
        let (_, token) = request.headers().get(AUTHORIZATION)?.to_str().ok()?.split_once(SESSION_PREFIX)?;
        Some(self.agenda.person(Account::parse(token.split_once('-')?.0)?).and_then(holder))
    }

    fn registration_of(&self, person: Who) -> Option<u64> {
        let mut records = self.agenda.pre_registrations().map(|record| &record.patient);
        records.find(|patient| patient.birth_date == person.born).map(|patient| patient.id)
    }

    fn holds(&self, now: Timestamp) -> usize {
        self.agenda.holds(now).count()
    }
}
