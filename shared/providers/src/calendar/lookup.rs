//! Finding rows, and telling whose phone is on one.

use std::collections::BTreeSet;

use agenda_domain::{
    ToolError,
    ledger::{Action, Claim, Key, Keys},
    values::{Likeness, Name, Phone, fold},
};
use futures_util::future::try_join_all;
use jiff::{SignedDuration, Timestamp};

use super::{CalendarClinic, END_OF_TIME, ListError, ListQuery, Row, Window};

/// Beyond this, reading all that lies ahead would hold up a booking, and the calendar's search is used.
const MOST_REQUESTS_AHEAD: usize = 16;

pub(super) enum Located {
    Row(Box<Row>),
    /// Removed for good.
    Gone,
    /// It is not where it was expected, and the rest of the agenda cannot be read.
    Elsewhere(ToolError),
}

impl CalendarClinic<'_> {
    /// How long before a time a row that still takes it may have begun, and so must be asked for.
    pub(super) fn look_back(&self) -> SignedDuration {
        if self.capabilities.lists_by_overlap { SignedDuration::ZERO } else { self.practice.look_back }
    }

    /// The rows that `keep` takes. The rest is dropped page by page.
    pub(super) async fn list(
        &self,
        query: ListQuery<'_>,
        keep: impl Fn(&Row) -> bool + Sync,
    ) -> Result<Vec<Row>, ListError> {
        let mut rows = Vec::new();
        self.calendar.list(&query, &mut |row| rows.extend(keep(&row).then_some(row))).await?;
        Ok(rows)
    }

    /// Those that start in `window`, cancelled ones too.
    pub(super) async fn rows_in(
        &self,
        window: Window,
        keep: impl Fn(&Row) -> bool + Sync,
    ) -> Result<Vec<Row>, ToolError> {
        Ok(self
            .list(ListQuery { with_cancelled: true, ..ListQuery::of(window.clone()) }, |row| {
                window.contains(&row.start) && keep(row)
            })
            .await?)
    }

    pub(super) async fn rows_at(&self, start: Timestamp) -> Result<Vec<Row>, ToolError> {
        self.rows_in(start..=start, |_| true).await
    }

    /// Those that lie ahead or, on a busy calendar, that its search finds by this name.
    pub(super) async fn rows_ahead(
        &self,
        name: Option<&Name>,
        keep: impl Fn(&Row) -> bool + Sync,
    ) -> Result<Vec<Row>, ListError> {
        let ahead = || ListQuery::of(self.scope.call.now()..=END_OF_TIME);
        let Some(name) = name else { return self.list(ahead(), keep).await };
        match self.list(ListQuery { most_requests: Some(MOST_REQUESTS_AHEAD), ..ahead() }, &keep).await {
            Err(ListError::TooLong) => {}
            whole => return whole,
        }
        let words = Vec::from_iter(name.without_title().split_whitespace());
        let (first, last) = (words.first().copied().unwrap_or_default(), words.last().copied().unwrap_or_default());

        // A server that ignores the search answers the first with everything, and is not asked again.
        let (mut rows, mut unrelated, word) = (Vec::new(), 0_isize, fold(first));
        let mut take = |row: Row| {
            let has_word =
                [row.name.as_deref().unwrap_or_default(), &row.title].iter().any(|text| fold(text).contains(&word));
            unrelated += if has_word { -1 } else { 1 };
            rows.extend(keep(&row).then_some(row));
        };
        self.calendar.list(&ListQuery { search: Some(first), ..ahead() }, &mut take).await?;
        if unrelated < MOST_REQUESTS_AHEAD as isize {
            let mut others = BTreeSet::from([fold(first), last.to_owned(), fold(last)]);
            others.remove(first);
            let searches = others.iter().map(|word| self.list(ListQuery { search: Some(word), ..ahead() }, &keep));
            rows.extend(try_join_all(searches).await?.into_iter().flatten());
        }
        Ok(rows)
    }

    /// Where `get` fails, the list is asked: at the `expected` start first, then for all that is to come.
    pub(super) async fn locate(&self, id: &str, expected: Option<Timestamp>) -> Result<Located, ToolError> {
        let located = |row: Option<Row>| row.map_or(Located::Gone, |row| Located::Row(Box::new(row)));
        match self.calendar.get(id).await {
            Ok(row) => return Ok(located(row)),
            // What such a list lacks may only be new.
            Err(error) if self.capabilities.list_may_lag => return Err(error),
            Err(_) => {}
        }
        if let Some(start) = expected
            && let Some(row) = self.rows_in(start..=start, |row| row.id == id).await?.pop()
        {
            return Ok(located(Some(row)));
        }
        match self.rows_in(self.scope.call.now()..=END_OF_TIME, |row| row.id == id).await {
            Ok(mut rows) => Ok(located(rows.pop())),
            Err(error) if expected.is_some() => Ok(Located::Elsewhere(error)),
            Err(error) => Err(error),
        }
    }

    pub(super) async fn stands_on(&self, row: &Row, phone: &Phone) -> Result<bool, ToolError> {
        Ok(row.possible_phones().contains(phone) && self.phone_of(row).await?.as_ref() == Some(phone))
    }

    pub(super) async fn phone_of(&self, row: &Row) -> Result<Option<Phone>, ToolError> {
        Ok(self.phones_of(std::slice::from_ref(row)).await?.pop().flatten())
    }

    /// Each row's phone. Digits that form a Brazilian number are one, unless we wrote them as foreign.
    pub(super) async fn phones_of(&self, rows: &[Row]) -> Result<Vec<Option<Phone>>, ToolError> {
        if rows.iter().all(|row| row.possible_phones().len() < 2) {
            return Ok(rows.iter().map(|row| row.possible_phones().pop()).collect());
        }
        let keys = self.scope.ledger.keys(self.scope.call).await?;
        let records = Vec::from_iter(rows.iter().flat_map(|row| self.foreign_records(row, &keys)));
        let claims = self.scope.ledger.recall(&records, self.scope.call).await?;
        Ok(rows.iter().map(|row| self.phone_by(&claims, row, &keys)).collect())
    }

    /// The records that would hold our write of this row, had its digits been a foreign number.
    fn foreign_records(&self, row: &Row, keys: &Keys) -> Vec<Key> {
        let Some(foreign) = row.possible_phones().into_iter().nth(1) else { return Vec::new() };
        let former = row.name().and_then(|name| self.format_1_booking_key(keys, &name, row.start));
        former.into_iter().chain([self.foreign_phone_key(keys, &foreign)]).collect()
    }

    fn phone_by(&self, claims: &[Claim], row: &Row, keys: &Keys) -> Option<Phone> {
        let readings = row.possible_phones();
        let was_written = |phone: &&Phone| {
            claims
                .iter()
                .any(|claim| self.was_written_with(&claim.intent, phone, keys) && may_have_made(claim, row, keys))
        };
        readings.get(1).filter(was_written).or(readings.first()).cloned()
    }
}

/// A booking with no result yet can have made only a row at its start, or one in its name that staff moved. Staff also
/// copy a patient's digits to their next row.
fn may_have_made(claim: &Claim, row: &Row, keys: &Keys) -> bool {
    let names = claim.intent.patient.as_ref().zip(row.name()).and_then(|(patient, name)| patient.likeness(keys, &name));
    claim.is_about(&row.id)
        || claim.intent.action == Action::Book && claim.result_id().is_none() && claim.intent.start == Some(row.start)
        || names.is_some_and(Likeness::is_alike)
}
