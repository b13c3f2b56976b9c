//! A calendar's verbs on Z-PRO.

use std::time::Duration;

use agenda_domain::{ToolError, values::Phone};
use async_trait::async_trait;
use http::Method;
use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::{
    api::{READ, Zpro, utc},
    row::Contact,
};
use crate::{
    calendar::{Calendar, ListError, ListQuery, NewRow, Row, RowChange, Stamp, Status, WriteReply},
    http::{wire::List, without_nulls},
};

/// A booking does without its contact, so it waits no longer for one.
const LONGEST_CONTACT_SEARCH: Duration = Duration::from_secs(4);

#[derive(Deserialize)]
struct Contacts {
    data: List<Contact>,
}

fn description(stamp: &Stamp, below: Option<&str>) -> String {
    below.filter(|text| !text.is_empty()).map_or_else(|| stamp.to_string(), |text| format!("{stamp}\n{text}"))
}

#[async_trait]
impl Calendar for Zpro<'_> {
    async fn list(&self, query: &ListQuery<'_>, take: &mut (dyn FnMut(Row) + Send)) -> Result<usize, ListError> {
        self.read_windows(query, take).await
    }

    async fn get(&self, id: &str) -> Result<Option<Row>, ToolError> {
        self.show(id).await
    }

    async fn create(&self, row: &NewRow<'_>) -> Result<WriteReply, ToolError> {
        let body = json!({
            "title": row.title,
            "status": Status::Pending.word(),
            "startAt": utc(row.time.start),
            "endAt": utc(row.time.end),
            "contactName": row.name.as_given(),
            "contactPhone": row.phone.map(Phone::digits),
            "contactId": row.contact_id,
            "userId": row.professional.and_then(|professional| professional.user_id),
            "description": description(&row.stamp, row.notes),
        });
        self.write(&["appointment", "create"], without_nulls(body)).await
    }

    async fn update(&self, row: &Row, change: &RowChange) -> Result<WriteReply, ToolError> {
        let restamped = change.stamp.as_ref().zip(row.below_stamp.as_deref());
        let mut body = without_nulls(json!({
            "startAt": change.time.map(|time| utc(time.start)),
            "endAt": change.time.map(|time| utc(time.end)),
            "status": change.status.map(Status::word),
            "title": change.title,
            "description": restamped.map(|(stamp, below)| description(stamp, Some(below))),
        }));
        if let Some(user_id) = change.user_id {
            // Null clears the one before.
            body["userId"] = user_id.into();
        }
        self.write(&["appointment", "update", &row.id], body).await
    }

    /// Whether the search knows the ninth digit is not known, so the last eight are tried too.
    async fn is_contact_on(&self, contact_id: u64, phone: &Phone) -> bool {
        let (id, digits) = (contact_id.to_string(), phone.digits());
        let is_it = |contact: &Contact| {
            let number = contact.number.get().and_then(|number| Phone::parse_sender(number).ok());
            contact.id.get() == Some(&id) && number.as_ref() == Some(phone)
        };
        let finds = async |digits: &str| {
            let request = self.request(Method::POST, &["contacts", "search"], &[]).json(json!({"searchParam": digits}));
            let reply = self.send(READ, request).await.ok().filter(|reply| reply.status.is_success());
            reply.and_then(|reply| reply.parse()).is_some_and(|Contacts { data }| data.0.iter().any(is_it))
        };
        let search = async { finds(digits).await || finds(&digits[digits.len().saturating_sub(8)..]).await };
        timeout(LONGEST_CONTACT_SEARCH, search).await.unwrap_or(false)
    }
}
