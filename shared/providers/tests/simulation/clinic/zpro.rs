use std::collections::BTreeMap;

use agenda_simulators::{
    Clinic as _, Zpro,
    zpro::{Appointment, Envelope, Professional},
};
use fastrand::Rng;
use http::{Request, Response};
use jiff::Timestamp;
use serde_json::Value;

use super::{
    Act, Clinic, Configuration, Holder, Row, Spot, URL,
    practice::{self, ANY_TIME, HOURS, IN_CHAIRS, ON_THE_GRID, PROFESSIONALS},
};
use crate::{
    people::{PEOPLE, Phone},
    support::{minute, minute_of},
    writing::Pen,
};

const USER_IDS: [Option<u64>; 2] = [Some(12), None];
/// What every contact calls itself on WhatsApp.
const WHATSAPP_NAME: &str = "Deus é fiel 🙏";

#[derive(Clone)]
pub(super) struct ZproClinic {
    agenda: Zpro,
    has_hours: bool,
    spots: &'static [Spot],
}

/// The Brazilian phones, each of which has a contact.
fn contacts() -> impl Iterator<Item = Phone> {
    PEOPLE
        .chunk_by(|one, other| one.phone == other.phone)
        .map(|family| family[0].phone)
        .filter(|phone| phone.national().is_some())
}

pub(super) fn draw(configuration: &Configuration, rng: &mut Rng) -> ZproClinic {
    let mut agenda = Zpro::default();
    agenda.seed(rng.u64(..));
    (agenda.envelope, agenda.page_cap) = (Envelope::ALL[rng.usize(..4)], [2, 3, 50, 500][rng.usize(..4)]);
    (agenda.ties_in_any_order, agenda.has_show, agenda.keeps_user_id) = (rng.bool(), rng.u8(..5) > 0, rng.u8(..5) > 0);
    (agenda.shows_description, agenda.ignores_search) = (rng.u8(..5) > 0, rng.u8(..4) == 0);
    agenda.largest_limit = (rng.u8(..5) == 0).then_some(200);
    for phone in contacts() {
        agenda.add_contact(WHATSAPP_NAME, phone.0);
    }
    let has_a_grid = configuration.has_profile && configuration.has_hours;
    let spots: &[Spot] = if has_a_grid && rng.u8(..4) > 0 {
        agenda.professionals =
            PROFESSIONALS.iter().zip(USER_IDS).map(|(name, id)| Professional::new(name, id)).collect();
        &IN_CHAIRS
    } else if has_a_grid {
        &ON_THE_GRID
    } else {
        &ANY_TIME
    };
    ZproClinic { agenda, has_hours: configuration.has_hours, spots }
}

impl ZproClinic {
    fn chair_of(&self, row: &Appointment) -> Option<usize> {
        self.agenda.professionals.iter().position(|professional| professional.has(row))
    }

    /// The row as staff's form leaves it. If they pick a contact, the patient's name is only in the title.
    fn filled_in(&self, row: Appointment, holder: Holder, picks_a_contact: bool, pen: Pen) -> Appointment {
        let (name, chair) = (pen.name(holder.name), self.chair_of(&row));
        let row = Appointment { contact: None, contact_id: None, ..row };
        let contact =
            self.agenda.contacts.iter().find(|contact| Some(&*contact.number) == holder.phone.map(|phone| phone.0));
        match contact.filter(|_| picks_a_contact) {
            Some(contact) => {
                row.linked_to(contact).titled(&practice::title(&pen.name_in_a_title(holder.name), chair, pen.style))
            }
            None => Appointment {
                title: match pen.style % 3 {
                    0 => practice::title(&name, chair, pen.style),
                    _ => chair.map_or("Encaixe", |chair| PROFESSIONALS[chair]).to_owned(),
                },
                contact_name: Some(name),
                contact_phone: holder.phone.map(|phone| pen.stored_phone(phone)),
                ..row
            },
        }
    }
}

impl Clinic for ZproClinic {
    fn variables(&self) -> BTreeMap<String, String> {
        let mut variables = Zpro::settings(URL);
        variables.extend(self.has_hours.then(|| ("ZPRO_OPENING_HOURS".into(), HOURS.into())));
        variables
    }

    fn profile(&self) -> String {
        if self.agenda.professionals.is_empty() { String::new() } else { practice::sections(["user_id = 12", ""]) }
    }

    fn spots(&self) -> &'static [Spot] {
        self.spots
    }

    fn spare_spots(&self) -> Vec<Spot> {
        practice::afternoon()
    }

    fn arguments_for(&self, spot: Spot) -> Value {
        practice::arguments_for(spot)
    }

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.agenda.handle(request, now)
    }

    fn rows(&self) -> Vec<Row> {
        Vec::from_iter(self.agenda.appointments().map(|row| {
            let minutes = row.end_at.map_or(30, |end| minute_of(end) - minute_of(row.start_at));
            Row {
                cancelled: row.is_cancelled(),
                confirmed: row.status == "confirmed",
                contact: row.contact.as_ref().and_then(|contact| contacts().find(|phone| phone.0 == contact.number)),
                is_named_by_its_title: row.contact_name.as_deref() == Some(WHATSAPP_NAME),
                ..Row::new(row.id, Spot { start: minute_of(row.start_at), minutes, chair: self.chair_of(row) })
            }
        }))
    }

    fn act(&mut self, act: Act, pen: Pen, rng: &mut Rng) {
        match act {
            Act::Book(holder, spot) => {
                let row = Appointment {
                    end_at: (spot.minutes != 30 || rng.bool()).then(|| minute((spot.start + spot.minutes).into())),
                    ..Appointment::at(minute(spot.start.into()))
                        .titled(spot.chair.map_or("", |chair| PROFESSIONALS[chair]))
                };
                self.agenda.add(self.filled_in(row, holder, rng.u8(..3) == 0, pen));
            }
            Act::Cancel(id) => drop(self.agenda.cancel(id)),
            Act::Remove(id) => drop(self.agenda.remove(id)),
            Act::Move(id, spot) => drop(self.agenda.move_to(id, minute(spot.start.into()))),
            Act::Rewrite { id, from, to } => {
                let mut row = self.agenda.appointment(id).unwrap().clone();
                if row.contact.is_some() {
                    row = self.filled_in(row, to, true, pen);
                } else {
                    row.contact_name = Some(pen.name(to.name));
                    if to.phone != from.phone {
                        row.contact_phone = to.phone.map(|phone| pen.stored_phone(phone));
                    }
                }
                self.agenda.edit(id, |stored| *stored = row);
            }
            Act::Complete(_) => {}
        }
    }

    fn fork(&self) -> Box<dyn Clinic> {
        Box::new(self.clone())
    }

    fn lists_without_a_total(&self) -> bool {
        self.agenda.envelope == Envelope::Bare
    }

    fn shows_our_reference(&self) -> bool {
        self.agenda.shows_description
    }
}
