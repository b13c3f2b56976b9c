//! Z-PRO's agenda, and what staff can do to it. Like the real one, it checks for no duplicate and no overlap.

use std::collections::BTreeMap;

use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::{
    appointment::Appointment, contacts::Contact, envelope::Envelope, professional::Professional, reminder::ReminderRule,
};

#[derive(Clone, Debug)]
pub struct Zpro {
    pub envelope: Envelope,
    /// The most rows in a page, whatever `limit` asks for.
    pub page_cap: usize,
    /// A larger `limit` is refused with a 400.
    pub largest_limit: Option<usize>,
    /// Whether `search` is taken as if it were not there.
    pub ignores_search: bool,
    /// Whether `startFrom` and `startTo` lose their time, and so mean midnight in UTC.
    pub cuts_bounds_to_date: bool,
    /// Whether `total`, and so `totalPages`, counts only the rows of the page.
    pub total_counts_page: bool,
    /// Whether records have `description`. It is stored either way.
    pub shows_description: bool,
    /// Whether rows with one start are shuffled anew for each request. By default they come by id.
    pub ties_in_any_order: bool,
    /// An older server has no `show` route.
    pub has_show: bool,
    /// An older server drops `userId`, answers success, and has no such key in its records.
    pub keeps_user_id: bool,
    /// The page has a column for each. Once there are any, a `userId` that is none of theirs is refused.
    pub professionals: Vec<Professional>,
    pub contacts: Vec<Contact>,
    pub reminder_rules: Vec<ReminderRule>,
    pub(super) rows: BTreeMap<u64, Appointment>,
    /// Sorted, so that a page and its total take a binary search.
    pub(super) by_start: Vec<(Timestamp, u64)>,
    pub(super) odd_fields: BTreeMap<u64, Map<String, Value>>,
    pub(super) shuffler: Rng,
    last_id: u64,
}

impl Default for Zpro {
    fn default() -> Self {
        Self {
            envelope: Envelope::Nested,
            page_cap: 100,
            largest_limit: None,
            ignores_search: false,
            cuts_bounds_to_date: false,
            total_counts_page: false,
            shows_description: true,
            ties_in_any_order: false,
            has_show: true,
            keeps_user_id: true,
            professionals: Vec::new(),
            contacts: Vec::new(),
            reminder_rules: Vec::new(),
            rows: BTreeMap::new(),
            by_start: Vec::new(),
            odd_fields: BTreeMap::new(),
            shuffler: Rng::with_seed(0),
            last_id: 3000,
        }
    }
}

/// An action that returns a `bool` gives false when there is no such row.
impl Zpro {
    /// Chooses the sequence of orders that [`Self::ties_in_any_order`] gives.
    pub fn seed(&mut self, seed: u64) {
        self.shuffler.seed(seed);
    }

    /// Every row, oldest first.
    pub fn appointments(&self) -> impl DoubleEndedIterator<Item = &Appointment> {
        self.rows.values()
    }

    /// The rows that are not cancelled, oldest first.
    pub fn standing(&self) -> impl Iterator<Item = &Appointment> {
        self.appointments().filter(|row| !row.is_cancelled())
    }

    pub fn appointment(&self, id: u64) -> Option<&Appointment> {
        self.rows.get(&id)
    }

    /// Stores the row under a new id, which it returns.
    pub fn add(&mut self, appointment: Appointment) -> u64 {
        let key = self.number(appointment);
        self.index(key);
        key.1
    }

    /// Like [`Self::add`] for each, but sorts the agenda only once.
    pub fn add_many(&mut self, appointments: impl IntoIterator<Item = Appointment>) -> Vec<u64> {
        let keys: Vec<_> = appointments.into_iter().map(|row| self.number(row)).collect();
        self.by_start.extend(&keys);
        self.by_start.sort();
        keys.into_iter().map(|(_, id)| id).collect()
    }

    /// Changes anything in the row but its id.
    pub fn edit(&mut self, id: u64, change: impl FnOnce(&mut Appointment)) -> bool {
        let Some(row) = self.rows.get_mut(&id) else { return false };
        let before = (row.start_at, id);
        change(row);
        row.id = id;
        let after = (row.start_at, id);
        if after != before {
            self.unindex(before);
            self.index(after);
        }
        true
    }

    pub fn cancel(&mut self, id: u64) -> bool {
        self.set_status(id, "cancelled")
    }

    /// Takes any text, as a newer server may have more statuses.
    pub fn set_status(&mut self, id: u64, status: &str) -> bool {
        self.edit(id, |row| row.status = status.into())
    }

    /// Changes `contactName`. The title and a linked contact stay.
    pub fn rename(&mut self, id: u64, name: &str) -> bool {
        self.edit(id, |row| row.contact_name = Some(name.into()))
    }

    /// Changes or clears `contactPhone`. A linked contact stays.
    pub fn set_phone(&mut self, id: u64, phone: Option<&str>) -> bool {
        self.edit(id, |row| row.contact_phone = phone.map(Into::into))
    }

    pub fn assign(&mut self, id: u64, user_id: Option<u64>) -> bool {
        self.edit(id, |row| row.user_id = user_id)
    }

    /// Keeps the row's length.
    pub fn move_to(&mut self, id: u64, start_at: Timestamp) -> bool {
        self.edit(id, |row| {
            row.end_at = row.end_at.and_then(|end| start_at.checked_add(end.duration_since(row.start_at)).ok());
            row.start_at = start_at;
        })
    }

    /// The API shows `value` under the record's key `field`, until an update writes that key.
    pub fn garble(&mut self, id: u64, field: &str, value: Value) -> bool {
        let found = self.rows.contains_key(&id);
        if found {
            self.odd_fields.entry(id).or_default().insert(field.into(), value);
        }
        found
    }

    pub fn remove(&mut self, id: u64) -> Option<Appointment> {
        let row = self.rows.remove(&id)?;
        self.unindex((row.start_at, id));
        self.odd_fields.remove(&id);
        Some(row)
    }

    /// The row as the API shows it.
    pub(super) fn record(&self, row: &Appointment) -> Value {
        let mut record = json!(row);
        if let Some(fields) = record.as_object_mut() {
            if !self.keeps_user_id {
                fields.remove("userId");
            }
            if !self.shows_description {
                fields.remove("description");
            }
            fields.extend(self.odd_fields.get(&row.id).cloned().unwrap_or_default());
        }
        record
    }

    fn number(&mut self, row: Appointment) -> (Timestamp, u64) {
        self.last_id += 1;
        let key = (row.start_at, self.last_id);
        self.rows.insert(self.last_id, Appointment { id: self.last_id, ..row });
        key
    }

    fn index(&mut self, key: (Timestamp, u64)) {
        self.by_start.insert(self.by_start.partition_point(|other| *other < key), key);
    }

    fn unindex(&mut self, key: (Timestamp, u64)) {
        self.by_start.remove(self.by_start.partition_point(|other| *other < key));
    }
}
