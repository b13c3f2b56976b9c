//! Z-PRO's list route: filters, order and pages.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use fastrand::Rng;
use http::StatusCode;
use jiff::Timestamp;
use serde_json::json;

use super::{
    agenda::Zpro,
    appointment::Appointment,
    fields::{Refusal, instant, invalid},
};
use crate::wire::{self, Reply};

type Key = (Timestamp, u64);

impl Zpro {
    pub(super) fn list(&mut self, query: &BTreeMap<String, String>) -> Result<Reply, Refusal> {
        let number = |name, default| query.get(name).and_then(|text| text.parse().ok()).unwrap_or(default);
        if self.largest_limit.is_some_and(|largest| number("limit", 20) > largest) {
            return Err(invalid("ERR_INVALID_FIELD"));
        }
        let (page, limit): (usize, usize) = (number("page", 1).max(1), number("limit", 20).min(self.page_cap).max(1));
        let shuffler = self.ties_in_any_order.then(|| self.shuffler.fork());

        let matching = self.matching(query)?;
        let total = matching.len();
        let wanted = (page - 1).saturating_mul(limit).min(total)..page.saturating_mul(limit).min(total);
        let keys = match shuffler {
            Some(shuffler) if !wanted.is_empty() => with_ties_shuffled(&matching, wanted, shuffler),
            _ => matching[wanted].to_vec(),
        };
        let rows = keys.iter().map(|(_, id)| self.record(&self.rows[id])).collect();
        let total = if self.total_counts_page { keys.len() } else { total };
        let pagination = json!({"total": total, "page": page, "limit": limit, "totalPages": total.div_ceil(limit)});
        Ok(wire::json(StatusCode::OK, &self.envelope.wrap(rows, &pagination)))
    }

    fn matching(&self, query: &BTreeMap<String, String>) -> Result<Cow<'_, [Key]>, Refusal> {
        let read = |text: &String| instant(if self.cuts_bounds_to_date { text.get(..10)? } else { text });
        let bound = |name, open| query.get(name).map_or(Some(open), read);
        let first = bound("startFrom", Timestamp::MIN).ok_or(invalid("ERR_INVALID_FIELD"))?;
        let last = bound("startTo", Timestamp::MAX).ok_or(invalid("ERR_INVALID_FIELD"))?;
        let window = &self.by_start[starting(&self.by_start, first, last)];
        let status = query.get("status");
        let search = query.get("search").filter(|_| !self.ignores_search).map(|text| text.to_lowercase());
        if status.is_none() && search.is_none() {
            return Ok(window.into());
        }
        let passes = |row: &Appointment| {
            status.is_none_or(|status| *status == row.status) && search.as_ref().is_none_or(|text| mentions(row, text))
        };
        Ok(window.iter().copied().filter(|(_, id)| passes(&self.rows[id])).collect())
    }
}

/// Where the rows that start from `first` to `last` are.
fn starting(keys: &[Key], first: Timestamp, last: Timestamp) -> Range<usize> {
    let begin = keys.partition_point(|(start, _)| *start < first);
    begin..keys.partition_point(|(start, _)| *start <= last).max(begin)
}

/// The page is cut after the shuffle, so a row at its edge may come on two pages, or on none.
fn with_ties_shuffled(keys: &[Key], page: Range<usize>, mut shuffler: Rng) -> Vec<Key> {
    let touched = starting(keys, keys[page.start].0, keys[page.end - 1].0);
    let mut shuffled = keys[touched.clone()].to_vec();
    shuffled.chunk_by_mut(|one, other| one.0 == other.0).for_each(|tie| shuffler.shuffle(tie));
    shuffled[page.start - touched.start..page.end - touched.start].to_vec()
}

fn mentions(row: &Appointment, search: &str) -> bool {
    row.contact_name.iter().chain([&row.title]).any(|text| text.to_lowercase().contains(search))
}
