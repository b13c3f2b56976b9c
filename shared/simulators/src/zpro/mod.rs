//! Z-PRO's agenda, and what staff can do to it. Like the real one, it checks for no duplicate and no overlap.

mod api;
mod list;

use std::collections::BTreeMap;

use http::{Request, Response};
use jiff::Timestamp;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{
    Clinic, Page,
    page::{Entry, SHOWN_ENTRIES},
    time_zone,
};
pub use list::Envelope;

pub const API_ID: &str = "api-simulada";
pub const TOKEN: &str = "zpro-token-simulado";

/// One row of the agenda, which serialises as Z-PRO's record.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Appointment {
    pub id: u64,
    pub title: String,
    pub status: String,
    #[serde(serialize_with = "with_milliseconds")]
    pub start_at: Timestamp,
    #[serde(serialize_with = "optional_with_milliseconds")]
    pub end_at: Option<Timestamp>,
    pub contact_name: Option<String>,
    pub contact_phone: Option<String>,
    pub contact_id: Option<u64>,
    pub contact: Option<Contact>,
}

/// Staff often link a contact instead of typing a name and a phone.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contact {
    pub id: u64,
    pub name: String,
    pub number: String,
}

impl Appointment {
    /// A pending row with no end and no patient.
    pub fn at(start_at: Timestamp) -> Self {
        Self { title: "Consulta".into(), status: "pending".into(), start_at, ..Self::default() }
    }

    pub fn until(self, end_at: Timestamp) -> Self {
        Self { end_at: Some(end_at), ..self }
    }

    pub fn of(self, name: &str, phone: &str) -> Self {
        Self { contact_name: Some(name.into()), contact_phone: Some(phone.into()), ..self }
    }

    pub fn is_cancelled(&self) -> bool {
        self.status == "cancelled"
    }
}

fn with_milliseconds<S: Serializer>(time: &Timestamp, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{time:.3}"))
}

fn optional_with_milliseconds<S: Serializer>(time: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    match time {
        Some(time) => with_milliseconds(time, serializer),
        None => serializer.serialize_none(),
    }
}

#[derive(Clone, Debug)]
pub struct Zpro {
    pub envelope: Envelope,
    /// The most rows in a page, whatever `limit` asks for.
    pub page_cap: usize,
    by_start: BTreeMap<(Timestamp, u64), Appointment>,
    start_of: BTreeMap<u64, Timestamp>,
    last_id: u64,
}

impl Default for Zpro {
    fn default() -> Self {
        let (by_start, start_of) = Default::default();
        Self { envelope: Envelope::Nested, page_cap: 100, by_start, start_of, last_id: 3000 }
    }
}

impl Zpro {
    /// Every row, oldest first.
    pub fn appointments(&self) -> impl DoubleEndedIterator<Item = &Appointment> {
        self.start_of.iter().map(|(id, start)| &self.by_start[&(*start, *id)])
    }

    /// The rows that are not cancelled, oldest first.
    pub fn standing(&self) -> impl Iterator<Item = &Appointment> {
        self.appointments().filter(|row| !row.is_cancelled())
    }

    pub fn appointment(&self, id: u64) -> Option<&Appointment> {
        self.by_start.get(&(*self.start_of.get(&id)?, id))
    }

    /// Stores the row under a new id, which it returns.
    pub fn add(&mut self, appointment: Appointment) -> u64 {
        self.last_id += 1;
        self.store(Appointment { id: self.last_id, ..appointment });
        self.last_id
    }

    /// False when there is no such row.
    pub fn cancel(&mut self, id: u64) -> bool {
        self.remove(id).map(|row| self.store(Appointment { status: "cancelled".into(), ..row })).is_some()
    }

    /// Keeps the row's length. False when there is no such row.
    pub fn move_to(&mut self, id: u64, start_at: Timestamp) -> bool {
        let Some(row) = self.remove(id) else { return false };
        let end_at = row.end_at.map(|end| start_at + end.duration_since(row.start_at));
        self.store(Appointment { start_at, end_at, ..row });
        true
    }

    pub fn remove(&mut self, id: u64) -> Option<Appointment> {
        let start = self.start_of.remove(&id)?;
        self.by_start.remove(&(start, id))
    }

    fn store(&mut self, row: Appointment) {
        self.start_of.insert(row.id, row.start_at);
        self.by_start.insert((row.start_at, row.id), row);
    }
}

impl Clinic for Zpro {
    const ROUTES: &'static [&'static str] = &["create", "list", "show", "update", "delete"];

    fn route(request: &Request<Vec<u8>>) -> &'static str {
        api::Target::of(request).map_or(crate::OTHER_ROUTE, |target| target.route)
    }

    fn settings(url: &str) -> BTreeMap<String, String> {
        let pairs = [("PROVIDER", "zpro"), ("ZPRO_BASE_URL", url), ("ZPRO_API_ID", API_ID), ("ZPRO_API_TOKEN", TOKEN)];
        pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect()
    }

    fn respond(&mut self, request: &Request<Vec<u8>>, now: Timestamp) -> Response<Vec<u8>> {
        self.handle(request, now)
    }

    fn agenda(&self, _now: Timestamp) -> Value {
        json!({"appointments": self.appointments().collect::<Vec<_>>()})
    }

    fn page(&self) -> Page {
        let zone = time_zone();
        let entry = |row: &Appointment| Entry {
            id: row.id,
            when: zone.to_datetime(row.start_at).into(),
            patient: row.contact_name.clone().or_else(|| Some(row.contact.as_ref()?.name.clone())),
            phone: row.contact_phone.clone().or_else(|| Some(row.contact.as_ref()?.number.clone())),
            detail: row.title.clone(),
            status: match row.status.as_str() {
                "confirmed" => "confirmado",
                "cancelled" => "cancelado",
                "completed" => "atendido",
                "no_show" => "faltou",
                _ => "pendente",
            },
        };
        let entries = self.appointments().rev().take(SHOWN_ENTRIES).map(entry).collect();
        Page { provider: "Z-PRO", detail_heading: "Título", total: self.start_of.len(), entries, patients: Vec::new() }
    }
}
