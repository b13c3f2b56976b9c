//! One page of Z-PRO's list, and the pages of one start.

use std::{collections::HashMap, sync::atomic::Ordering::Relaxed};

use http::{Method, StatusCode};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    api::{READ, Zpro, failure, utc},
    row::WireRow,
};
use crate::{
    calendar::{ListError, Row, Window},
    http::wire::{List, NumberOrText},
};

/// As Z-PRO's panel asks. Older servers cut it to the smaller size, or refuse it.
const PAGE_SIZE: usize = 500;
const SMALL_PAGE_SIZE: usize = 200;
const LARGEST_UNKNOWN_SHAPE: usize = 1 << 20;
/// How often a window's pages are gone through before its rows are given up as unreadable.
const PASSES: usize = 8;
/// No start has this many rows, so a list that gives more has no end.
const MOST_PAGED_ROWS: usize = 10_000;

/// The rows that a request asks for.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub window: &'a Window,
    pub search: Option<&'a str>,
}

impl<'a> Asked<'a> {
    pub(super) fn all(window: &'a Window) -> Self {
        Self { window, search: None }
    }
}

pub(super) struct Page {
    pub rows: Vec<Row>,
    /// How many rows the window has. A bare array does not say, and ends with an empty page.
    pub total: Option<usize>,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    success: Option<bool>,
    #[serde(borrow)]
    data: &'a RawValue,
    pagination: Option<Pagination>,
}

#[derive(Deserialize)]
struct Pagination {
    total: NumberOrText,
}

impl Page {
    /// Takes a bare array, `{data, pagination}`, or that inside `{data}`.
    fn parse(json: &str) -> Option<(Vec<WireRow>, Option<usize>)> {
        let rows = |json| serde_json::from_str(json).ok().map(|List(rows)| rows);
        if json.starts_with('[') {
            return Some((rows(json)?, None));
        }
        let open = |json| serde_json::from_str(json).ok().filter(|envelope: &Envelope| envelope.success != Some(false));
        let outer = open(json)?;
        let inner = if outer.data.get().starts_with('{') { open(outer.data.get())? } else { outer };
        Some((rows(inner.data.get())?, Some(inner.pagination?.total.get()?.parse().ok()?)))
    }
}

/// A reply that says that it failed, or that is too long to be held, is a list that failed, and not one of another shape.
fn unknown_shape(json: &str) -> ListError {
    #[derive(Deserialize)]
    struct Outcome {
        success: bool,
    }
    let has_failed = serde_json::from_str(json).is_ok_and(|Outcome { success }| !success);
    if has_failed || json.len() > LARGEST_UNKNOWN_SHAPE {
        READ.unreadable().into()
    } else {
        ListError::Missing(READ.unreadable())
    }
}

impl Zpro<'_> {
    pub(super) fn page_size(&self) -> usize {
        if self.needs_small_pages.load(Relaxed) { SMALL_PAGE_SIZE } else { PAGE_SIZE }
    }

    pub(super) async fn page(&self, asked: Asked<'_>, number: usize, size: usize) -> Result<Page, ListError> {
        let ask = async |size: usize| {
            let (from, to) = (utc(*asked.window.start()), utc(*asked.window.end()));
            let (number, size) = (number.to_string(), size.to_string());
            let query = [("startFrom", &*from), ("startTo", &to), ("page", &number), ("limit", &size)];
            let query = Vec::from_iter(query.into_iter().chain(asked.search.map(|word| ("search", word))));
            self.send(READ, self.request(Method::GET, &["appointment", "list"], &query)).await
        };
        let mut reply = ask(size).await?;
        if reply.status == StatusCode::BAD_REQUEST && size > SMALL_PAGE_SIZE {
            reply = ask(SMALL_PAGE_SIZE).await?;
            self.needs_small_pages.fetch_or(reply.status.is_success(), Relaxed);
        }
        match reply.status {
            StatusCode::NOT_FOUND => return Err(ListError::Missing(failure(READ, &reply))),
            status if !status.is_success() => return Err(failure(READ, &reply).into()),
            _ => {}
        }
        // A body that is no JSON came from something in the way, and says nothing of the list's shape.
        let json = READ.body::<&RawValue>(&reply)?.ok_or_else(|| READ.unreadable())?;
        let (listed, total) = Page::parse(json.get()).ok_or_else(|| unknown_shape(json.get()))?;
        let count = listed.len();
        match Vec::from_iter(listed.into_iter().filter_map(WireRow::read)) {
            rows if rows.len() == count => Ok(Page { rows, total }),
            rows if rows.is_empty() => Err(ListError::Missing(READ.unreadable())),
            _ => Err(READ.unreadable().into()),
        }
    }

    /// Reads a window that cannot be cut, beginning with its `first` page. Rows with one start may come in any order,
    /// so the pages are gone through, in several sizes, until the distinct rows add up.
    pub(super) async fn page_through(&self, asked: Asked<'_>, first: Page) -> Result<Vec<Row>, ListError> {
        let (cap, mut first, mut rows) = (first.rows.len(), Some(first), HashMap::new());
        let mut last_total = None;
        for pass in 0..PASSES {
            let size = if pass % 2 == 0 { self.page_size() } else { (cap * 2 / (pass + 4)).max(1) };
            let (mut listed, mut last_ids) = (0, Vec::new());
            for number in 1.. {
                let page = match first.take() {
                    Some(page) => page,
                    None => self.page(asked, number, size).await?,
                };
                let ids = Vec::from_iter(page.rows.iter().map(|row| row.id.clone()));
                listed += ids.len();
                // A row that left after it was read would make up for one that slid onto an earlier page.
                if page
                    .total
                    .zip(std::mem::replace(&mut last_total, page.total))
                    .is_some_and(|(now, before)| now < before)
                {
                    rows.clear();
                    break;
                }
                // With no total, only a second pass shows that.
                let is_checked = page.total.is_some() || pass > 0 || asked.window.start() < asked.window.end();
                rows.extend(page.rows.into_iter().map(|row| (row.id.clone(), row)));
                match page.total.or(ids.is_empty().then_some(listed)) {
                    Some(total) if rows.len() == total && is_checked => return Ok(rows.into_values().collect()),
                    _ if listed > MOST_PAGED_ROWS => return Err(READ.unreadable().into()),
                    // Rows that were removed meanwhile would make up for ones that were missed.
                    Some(total) if rows.len() > total => rows.clear(),
                    Some(total) if listed >= total || ids.is_empty() => {}
                    // A server that ignores `page` gives the same one for ever.
                    None if ids == last_ids => {}
                    _ => {
                        last_ids = ids;
                        continue;
                    }
                }
                break;
            }
        }
        Err(READ.unreadable().into())
    }
}
