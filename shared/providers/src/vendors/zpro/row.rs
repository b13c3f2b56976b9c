//! A row as Z-PRO shows it. Only its id and its start must be readable: one odd row must not close the clinic.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};

use crate::{
    calendar::{Origin, PLAUSIBLE_SECONDS, Row},
    http::wire::{Lenient, NumberOrText},
};

/// A longer description is not kept, and so is never written back.
const LONGEST_KEPT_DESCRIPTION: usize = 4_000;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WireRow {
    id: NumberOrText,
    start_at: Lenient<Option<Timestamp>>,
    end_at: Lenient<Option<Timestamp>>,
    title: NumberOrText,
    user_id: NumberOrText,
    status: NumberOrText,
    #[serde(deserialize_with = "present")]
    contact_name: Option<NumberOrText>,
    contact_phone: NumberOrText,
    contact_id: NumberOrText,
    #[serde(deserialize_with = "present")]
    contact: Option<Lenient<Contact>>,
    #[serde(deserialize_with = "present")]
    description: Option<NumberOrText>,
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(field: D) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Contact {
    pub id: NumberOrText,
    name: NumberOrText,
    pub number: NumberOrText,
}

impl WireRow {
    pub(super) fn read(self) -> Option<Row> {
        let is_plausible = |time: &Timestamp| PLAUSIBLE_SECONDS.contains(&time.as_second());
        let mut row = Row::new(self.id.label()?, self.start_at.0.filter(is_plausible)?);
        row.end = self.end_at.0.filter(|end| is_plausible(end) && *end > row.start);
        row.title = self.title.owned().unwrap_or_default();
        row.user_id = self.user_id.get().and_then(|id| id.parse().ok());
        row.status = self.status.label().unwrap_or(row.status);

        row.tells_whose = self.contact_name.is_some() || self.contact.is_some();
        let Lenient(contact) = self.contact.unwrap_or_default();
        row.is_linked =
            [&self.contact_id, &contact.id, &contact.name, &contact.number].iter().any(|its| its.get().is_some());
        row.name = self.contact_name.and_then(|name| name.owned()).or_else(|| contact.name.owned());
        row.phone = self.contact_phone.owned().or_else(|| contact.number.owned());

        // No line but the first is read, so notes cannot forge a stamp.
        if let Some(description) = &self.description {
            let description = description.get().unwrap_or_default();
            let (first_line, rest) = description.split_once('\n').unwrap_or((description, ""));
            row.origin = Origin::of(first_line);
            row.below_stamp =
                (row.stamp().is_some() && description.len() < LONGEST_KEPT_DESCRIPTION).then(|| rest.to_owned());
        }
        Some(row)
    }
}
