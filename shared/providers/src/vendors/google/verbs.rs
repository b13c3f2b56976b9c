//! A calendar's verbs on Google.

use std::collections::{BTreeMap, BTreeSet};

use agenda_domain::{ToolError, values::Interval};
use async_trait::async_trait;
use futures_util::future::try_join_all;
use http::{Method, StatusCode, header};
use jiff::{SignedDuration, Timestamp, civil::Time};
use serde_json::{Value, json};

use super::{
    api::{Google, READ, WRITE, failure},
    description,
    event::{CONFIRMED, Event, row_id},
};
use crate::{
    calendar::{Calendar, ListError, ListQuery, NewRow, Row, RowChange, Status, Window, WriteReply},
    http::Reply,
};

const SECOND: SignedDuration = SignedDuration::from_secs(1);
/// A series may have no end, so a list stops this long after the clinic's horizon.
const BEYOND_THE_HORIZON: SignedDuration = SignedDuration::from_hours(366 * 24);
/// More would not fit in a function's memory.
const MOST_EVENTS: usize = 30_000;

/// A row, with its event's id and whether it is that event's original.
type Listed = (Row, String, bool);

impl Google<'_> {
    /// Also returns how many pages it took. A page may be short or empty with more to come.
    async fn list_one(
        &self,
        calendar: &str,
        window: &Window,
        with_cancelled: bool,
    ) -> Result<(Vec<Listed>, usize), ToolError> {
        let (zone, now) = (self.scope.zone, self.scope.call.now());
        let horizon = self.scope.rules.last_day(now, zone).map_or(now, |day| zone.instant(day, Time::MAX));
        let last = (*window.end()).min(horizon.max(*window.start()) + BEYOND_THE_HORIZON);
        // Both bounds are exclusive.
        let (from, to, deleted) =
            (zone.iso(*window.start() - SECOND), zone.iso(last + SECOND), with_cancelled.to_string());
        let query = [
            ("timeMin", &*from),
            ("timeMax", &to),
            ("singleEvents", "true"),
            ("maxResults", "2500"),
            ("showDeleted", &deleted),
        ];
        let (mut listed, mut token, mut pages) = (Vec::new(), None::<String>, 0);
        loop {
            let next = token.as_deref().map(|token| ("pageToken", token));
            let page = self.page(calendar, &Vec::from_iter(query.into_iter().chain(next))).await?;
            pages += 1;
            for event in page.items.0.iter().filter(|event| !event.is_left_out(zone)) {
                let row = self.row_of(event, calendar).filter(|_| listed.len() < MOST_EVENTS);
                listed.push((
                    row.ok_or_else(|| READ.unreadable())?,
                    event.id.owned().unwrap_or_default(),
                    event.is_the_original(),
                ));
            }
            match page.next_page_token.filter(|next| !next.is_empty()) {
                None => return Ok((listed, pages)),
                next if next == token => return Err(READ.unreadable()),
                next => token = next,
            }
        }
    }

    async fn get_in(&self, calendar: &str, event: &str) -> Result<Option<Row>, ToolError> {
        let reply = self.send(READ, self.request(Method::GET, calendar, Some(event), &[])).await?;
        match reply.status {
            StatusCode::GONE => return Ok(None),
            // A calendar that is no longer shared answers the same.
            StatusCode::NOT_FOUND => return self.page(calendar, &[("maxResults", "1")]).await.map(|_| None),
            status if !status.is_success() => return Err(failure(READ, &reply)),
            _ => {}
        }
        let shown = READ.body::<Event>(&reply)?.filter(|shown| shown.id.get() == Some(event));
        match shown.ok_or_else(|| READ.unreadable())? {
            // A change touches one instance, and never its series.
            shown if shown.is_left_out(self.scope.zone) || shown.is_a_series() => Ok(None),
            shown => self.row_of(&shown, calendar).map(Some).ok_or_else(|| READ.unreadable()),
        }
    }

    /// An event that staff moved to another calendar may stay behind as a cancelled one, though nobody cancelled it.
    async fn get_elsewhere(&self, calendar: &str, event: &str) -> Result<Vec<Row>, ToolError> {
        let others = self.calendars().into_iter().filter(|other| *other != calendar);
        let copies = try_join_all(Vec::from_iter(others.map(|other| self.get_in(other, event)))).await?;
        Ok(copies.into_iter().flatten().collect())
    }

    fn times(&self, time: Interval) -> Value {
        let when = |instant: Timestamp| json!({"dateTime": self.scope.zone.iso(instant)});
        json!({"start": when(time.start), "end": when(time.end)})
    }

    /// A move and a confirmation change the summary's prefix and its property together.
    fn patch(&self, row: &Row, change: &RowChange) -> Value {
        let mut patch = change.time.map_or_else(|| json!({}), |time| self.times(time));
        if row.is_all_day && change.time.is_some() {
            (patch["start"]["date"], patch["end"]["date"]) = (Value::Null, Value::Null);
        }
        let (title, confirms) = (change.title.as_ref().unwrap_or(&row.title), change.status == Some(Status::Confirmed));
        patch["summary"] = if confirms { format!("{CONFIRMED} {title}") } else { title.clone() }.into();
        let mut private = json!({"agendaConfirmedStart": confirms.then(|| self.scope.zone.iso(row.start))});
        if let Some(stamp) = &change.stamp {
            private["agendaStamp"] = stamp.to_string().into();
        }
        patch["extendedProperties"] = json!({"private": private});
        patch
    }

    fn written(&self, reply: &Reply, calendar: &str) -> Result<WriteReply, ToolError> {
        if !reply.status.is_success() {
            return Err(failure(WRITE, reply));
        }
        let row = reply.parse().filter(|_| reply.is_an_object()).and_then(|event| self.row_of(&event, calendar));
        Ok(row.map_or(WriteReply::UnknownShape, |row| WriteReply::Row(Box::new(row))))
    }
}

#[async_trait]
impl Calendar for Google<'_> {
    async fn list(&self, query: &ListQuery<'_>, take: &mut (dyn FnMut(Row) + Send)) -> Result<usize, ListError> {
        let calendars = self.calendars();
        let each = calendars.iter().flat_map(|calendar| query.windows.iter().map(move |window| (calendar, window)));
        let lists =
            Vec::from_iter(each.map(|(calendar, window)| self.list_one(calendar, window, query.with_cancelled)));
        let (lists, pages): (Vec<_>, Vec<_>) = try_join_all(lists).await?.into_iter().unzip();

        // Copies of one event are one row, which takes the time of each calendar that has it.
        let mut listed = Vec::from_iter(lists.into_iter().flatten());
        // So is an event that staff moved to another calendar, and the cancelled one that it left behind.
        let standing = listed.iter().filter(|(row, ..)| !row.is_cancelled());
        let standing = BTreeSet::from_iter(standing.map(|(_, event, _)| event.clone()));
        listed.retain(|(row, event, _)| !row.is_cancelled() || !standing.contains(event));
        listed.sort_by_key(|(.., is_the_original)| !is_the_original);
        let mut rows = BTreeMap::<_, Row>::new();
        for (row, event, _) in listed {
            match rows.get_mut(&(row.start, event.clone())) {
                Some(first) => first.also_in.extend(row.calendar),
                None => drop(rows.insert((row.start, event), row)),
            }
        }
        rows.into_values().for_each(take);
        Ok(pages.into_iter().max().unwrap_or(0))
    }

    async fn get(&self, id: &str) -> Result<Option<Row>, ToolError> {
        let Some((calendar, event)) = self.place_of(id) else { return Ok(None) };
        let row = self.get_in(calendar, event).await?;
        if row.as_ref().is_some_and(|row| !row.is_cancelled()) {
            return Ok(row);
        }
        Ok(row.into_iter().chain(self.get_elsewhere(calendar, event).await?).min_by_key(Row::is_cancelled))
    }

    async fn create(&self, row: &NewRow<'_>) -> Result<WriteReply, ToolError> {
        let calendar = row.professional.and_then(|its| its.calendar.as_deref()).unwrap_or(&self.settings.calendar);
        let mut event = self.times(row.time);
        event["id"] = row.stamp.reference.as_str().into();
        event["summary"] = row.title.as_str().into();
        event["description"] = description::write(row).into();
        let private = json!({"agendaStamp": row.stamp.to_string(), "agendaId": row_id(calendar, &row.stamp.reference)});
        event["extendedProperties"] = json!({"private": private});
        match self.send(WRITE, self.request(Method::POST, calendar, None, &[]).json(event)).await? {
            // The id is this attempt's own, so something on the way has sent it twice.
            reply if reply.status == StatusCode::CONFLICT => Err(WRITE.not_shown()),
            reply => self.written(&reply, calendar),
        }
    }

    async fn update(&self, row: &Row, change: &RowChange) -> Result<WriteReply, ToolError> {
        let (_, event) = self.place_of(&row.id).ok_or_else(ToolError::appointment_not_found)?;
        let calendar = row.calendar.as_deref().unwrap_or(&self.settings.calendar);
        let cancels = change.status == Some(Status::Cancelled);
        let request = match cancels {
            true => self.request(Method::DELETE, calendar, Some(event), &[]),
            false => self.request(Method::PATCH, calendar, Some(event), &[]).json(self.patch(row, change)),
        };
        let conditional = row.version.as_deref().and_then(|etag| request.header(header::IF_MATCH, etag));
        let reply = self.send(WRITE, conditional.ok_or_else(|| READ.unreadable())?).await?;
        match reply.status {
            StatusCode::GONE if cancels && self.get_elsewhere(calendar, event).await?.iter().all(Row::is_cancelled) => {
                Ok(WriteReply::AlreadySo)
            }
            StatusCode::PRECONDITION_FAILED | StatusCode::GONE | StatusCode::NOT_FOUND => Ok(WriteReply::Stale),
            StatusCode::NO_CONTENT if cancels => {
                Ok(WriteReply::Row(Box::new(Row { status: Status::Cancelled.word().to_owned(), ..row.clone() })))
            }
            _ => self.written(&reply, calendar),
        }
    }

    fn id_of(&self, reference: &str) -> Option<String> {
        Some(row_id(&self.settings.calendar, reference))
    }
}
