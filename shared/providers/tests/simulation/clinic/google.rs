use std::collections::BTreeMap;

use agenda_simulators::{
    Clinic as _, Google,
    google::{CALENDAR_ID, Event, Role},
};
use fastrand::Rng;
use http::{Request, Response};
use jiff::Timestamp;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{
    Act, Clinic, Configuration, Holder, Row, Spot, URL,
    practice::{self, HOURS, IN_CHAIRS, ON_THE_GRID, PROFESSIONALS},
};
use crate::{
    support::{minute, minute_of},
    writing::Pen,
};

const OWN_CALENDARS: [&str; 2] = ["irene@clinica.example", "saulo@clinica.example"];
const PHONE_LABELS: [&str; 4] = ["Telefone", "WhatsApp", "Celular", "Tel"];
const CONFIRMED: &str = "[Confirmado] ";

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    OneAgenda,
    ProfessionalsInTitles,
    OwnCalendars,
}

#[derive(Clone)]
pub(super) struct GoogleClinic {
    agenda: Google,
    layout: Layout,
    /// The events' ids, oldest first. A row's id is its place here, from 1.
    ids: Vec<String>,
}

pub(super) fn draw(configuration: &Configuration, rng: &mut Rng) -> GoogleClinic {
    let mut agenda = Google::default();
    (agenda.page_cap, agenda.empty_pages) = ([1, 2, 2_500, 2_500][rng.usize(..4)], rng.u8(..4) == 0);
    (agenda.deleted_keep_details, agenda.token_seconds) = (rng.bool(), [400, 3_599][rng.usize(..2)]);
    agenda.list_lag_ms = [0, 0, 2_000][rng.usize(..3)];
    let layouts = [Layout::OneAgenda, Layout::ProfessionalsInTitles, Layout::OwnCalendars];
    let layout = if configuration.is_bare { Layout::OneAgenda } else { layouts[rng.usize(..layouts.len())] };
    for calendar in OWN_CALENDARS {
        agenda.share(calendar, Role::Writer);
    }
    GoogleClinic { agenda, layout, ids: Vec::new() }
}

impl GoogleClinic {
    fn event_id(&self, id: u64) -> Option<&str> {
        self.ids.get(usize::try_from(id).ok()?.checked_sub(1)?).map(String::as_str)
    }

    fn note_new_events(&mut self) {
        for event in self.agenda.events() {
            if !self.ids.contains(&event.id) {
                self.ids.push(event.id.clone());
            }
        }
    }

    fn chair_of(&self, event: &Event) -> Option<usize> {
        let summary = event.summary.as_deref().unwrap_or_default();
        let by_calendar = OWN_CALENDARS.iter().position(|calendar| *calendar == event.calendar);
        by_calendar.or_else(|| PROFESSIONALS.iter().position(|name| summary.contains(name)))
    }

    /// Staff write the title, and type the description anew, with or without a line for the patient.
    fn fill_in(&mut self, id: &str, holder: Holder, chair: Option<usize>, pen: Pen, has_a_patient_line: bool) {
        let label = PHONE_LABELS[usize::from(pen.style) % PHONE_LABELS.len()];
        let lines = [
            has_a_patient_line.then(|| format!("Paciente: {}", pen.name(holder.name))),
            holder.phone.map(|phone| format!("{label}: {}", pen.stored_phone(phone))),
            Some("Trazer exames".to_owned()),
        ];
        self.agenda.describe(id, &Vec::from_iter(lines.into_iter().flatten()).join("\n"));
        self.agenda.retitle(id, &practice::title(&pen.name_in_a_title(holder.name), chair, pen.style));
    }
}

impl Clinic for GoogleClinic {
    fn variables(&self) -> BTreeMap<String, String> {
        Google::settings(URL)
    }

    fn profile(&self) -> String {
        let own = OWN_CALENDARS.map(|calendar| format!("calendar = '{calendar}'"));
        let sections = match self.layout {
            Layout::OneAgenda => String::new(),
            Layout::ProfessionalsInTitles => practice::sections(["", ""]),
            Layout::OwnCalendars => practice::sections([&own[0], &own[1]]),
        };
        format!("[agenda]\nhours = '{HOURS}'\n{sections}")
    }

    fn spots(&self) -> &'static [Spot] {
        if self.layout == Layout::OneAgenda { &ON_THE_GRID } else { &IN_CHAIRS }
    }

    fn spare_spots(&self) -> Vec<Spot> {
        practice::afternoon()
    }

    fn arguments_for(&self, spot: Spot) -> Value {
        practice::arguments_for(spot)
    }

    fn answer(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        let response = self.agenda.handle(request, now);
        self.note_new_events();
        response
    }

    fn rows(&self) -> Vec<Row> {
        Vec::from_iter((1..).zip(&self.ids).filter_map(|(id, event_id)| {
            let event = self.agenda.event(event_id)?;
            let [start, end] = [event.start, event.end].map(|moment| minute_of(moment.instant()));
            Some(Row {
                cancelled: event.is_cancelled(),
                confirmed: event.summary.as_ref().is_some_and(|summary| summary.starts_with(CONFIRMED)),
                is_named_by_its_title: event.description.as_ref().is_none_or(|text| !text.contains("Paciente:")),
                ..Row::new(id, Spot { start, minutes: end - start, chair: self.chair_of(event) })
            })
        }))
    }

    fn act(&mut self, act: Act, pen: Pen, rng: &mut Rng) {
        let event = |id| self.agenda.event(self.event_id(id).unwrap()).unwrap().clone();
        match act {
            Act::Book(holder, spot) => {
                let own = spot.chair.filter(|_| self.layout == Layout::OwnCalendars).map(|chair| OWN_CALENDARS[chair]);
                let [start, end] = [spot.start, spot.start + spot.minutes].map(|time| minute(time.into()));
                let id = self.agenda.add(Event::between(start, end).on(own.unwrap_or(CALENDAR_ID)));
                self.fill_in(&id, holder, spot.chair.filter(|_| own.is_none()), pen, rng.bool());
                self.note_new_events();
            }
            Act::Cancel(id) => drop(self.agenda.cancel(&event(id).id)),
            Act::Remove(id) => drop(self.agenda.purge(&event(id).id)),
            Act::Move(id, spot) => {
                let event = event(id);
                self.agenda.move_to(&event.id, minute(spot.start.into()));
                if let Some(chair) = spot.chair.filter(|_| spot.chair != self.chair_of(&event)) {
                    self.agenda.move_to_calendar(&event.id, OWN_CALENDARS[chair]);
                }
            }
            Act::Rewrite { id, to, .. } => {
                let event = event(id);
                let has_a_patient_line = event.description.as_ref().is_some_and(|text| text.contains("Paciente:"));
                self.fill_in(&event.id, to, self.chair_of(&event), pen, has_a_patient_line);
            }
            Act::Complete(_) => {}
        }
    }

    fn fork(&self) -> Box<dyn Clinic> {
        Box::new(self.clone())
    }

    fn id_text(&self, id: u64, as_it_was: bool) -> String {
        let event_id = self.event_id(id).unwrap_or("nenhum");
        let first = self.agenda.events().find(|event| event.id == event_id).filter(|_| as_it_was);
        let event = first.or(self.agenda.event(event_id));
        let by_calendar = || {
            let calendar = event.map_or(CALENDAR_ID, |event| &event.calendar);
            format!("{}-{event_id}", hex::encode(&Sha256::digest(calendar)[..4]))
        };
        event.and_then(|event| event.properties.get("agendaId").cloned()).unwrap_or_else(by_calendar)
    }

    fn id_of(&self, text: &str) -> u64 {
        (1..).zip(&self.ids).find(|(_, event_id)| text.ends_with(*event_id)).map_or(0, |(id, _)| id)
    }

    fn moves_between_chairs(&self) -> bool {
        self.layout == Layout::OwnCalendars
    }

    fn lags(&self) -> bool {
        self.agenda.list_lag_ms > 0
    }

    fn shows_our_reference(&self) -> bool {
        true
    }
}
