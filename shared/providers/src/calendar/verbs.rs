//! What a calendar's vendor supplies. It returns facts, and decides nothing.

use std::ops::RangeInclusive;

use agenda_domain::{
    ToolError,
    practice::Professional,
    values::{Interval, Name, Phone},
};
use async_trait::async_trait;
use jiff::Timestamp;

use super::{Row, Stamp};
use crate::{
    Vendor,
    http::{Effect, Patience, Step},
};

/// The starts that a read asks for.
pub(crate) type Window = RangeInclusive<Timestamp>;

#[derive(Clone, Copy)]
pub(crate) struct Capabilities {
    /// A list has all that overlaps a window, so an earlier row that runs into it needs no look-back.
    pub lists_by_overlap: bool,
    /// A list may miss what was just written, which a read by its id does not.
    pub list_may_lag: bool,
    /// The agent may give a row's title, end and contact.
    pub takes_row_fields: bool,
    pub has_numeric_ids: bool,
    /// Staff see little but the title, so one of ours that has lost its patient's name may have been given away.
    pub shows_only_titles: bool,
    /// The ledger may hold records of format 1 for it.
    pub has_format_1_records: bool,
}

/// One call's way to a clinic's calendar. A read is whole or fails, and a write is sent once, with an error whose
/// outcome says if it may have landed.
#[async_trait]
pub(crate) trait Calendar: Sync {
    /// Hands each row to `take`, and returns how many rounds of requests that took.
    async fn list(&self, query: &ListQuery<'_>, take: &mut (dyn FnMut(Row) + Send)) -> Result<usize, ListError>;

    /// `None` only when the calendar says that there is no such row. One that staff moved may come with a new id.
    async fn get(&self, id: &str) -> Result<Option<Row>, ToolError>;

    async fn create(&self, row: &NewRow<'_>) -> Result<WriteReply, ToolError>;

    /// `row` was just read.
    async fn update(&self, row: &Row, change: &RowChange) -> Result<WriteReply, ToolError>;

    /// Where we choose the ids: one that finds the row of this reference.
    fn id_of(&self, _reference: &str) -> Option<String> {
        None
    }

    /// Whether the calendar is seen to have this contact on this phone.
    async fn is_contact_on(&self, _contact_id: u64, _phone: &Phone) -> bool {
        false
    }
}

#[derive(Default)]
pub(crate) struct ListQuery<'a> {
    pub windows: Vec<Window>,
    /// A word of the rows that are wanted. A calendar may ignore it.
    pub search: Option<&'a str>,
    /// A calendar that can tell gives up on a list that takes more requests.
    pub most_requests: Option<usize>,
    /// Without it, a calendar may leave out what is cancelled.
    pub with_cancelled: bool,
}

pub(crate) enum ListError {
    /// It would take about so many requests, which is more than the query allows.
    TooLong,
    /// This server has no list, or none in a shape that we know.
    Missing(ToolError),
    Failed(ToolError),
}

pub(crate) struct NewRow<'a> {
    pub time: Interval,
    pub title: String,
    pub name: &'a Name,
    pub phone: Option<&'a Phone>,
    pub contact_id: Option<u64>,
    pub professional: Option<&'a Professional>,
    pub notes: Option<&'a str>,
    pub stamp: Stamp,
}

/// What is `None` stays as it is.
#[derive(Default)]
pub(crate) struct RowChange {
    pub time: Option<Interval>,
    pub status: Option<Status>,
    pub title: Option<String>,
    /// The inner `None` clears it.
    pub user_id: Option<Option<u64>>,
    pub stamp: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Status {
    Pending,
    Confirmed,
    Cancelled,
}

/// The answer to a write that was no error.
pub(crate) enum WriteReply {
    Row(Box<Row>),
    /// The row was already as asked.
    AlreadySo,
    /// The row has changed since it was read, and was left as it is.
    Stale,
    /// A 2xx that says that nothing was done.
    Denial,
    UnknownShape,
}

impl Status {
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Confirmed => "confirmed",
            Self::Cancelled => "cancelled",
        }
    }
}

impl ListQuery<'_> {
    pub(crate) fn of(window: Window) -> Self {
        Self { windows: vec![window], ..Self::default() }
    }
}

impl From<ToolError> for ListError {
    fn from(error: ToolError) -> Self {
        Self::Failed(error)
    }
}

impl From<ListError> for ToolError {
    fn from(error: ListError) -> Self {
        match error {
            ListError::Missing(error) | ListError::Failed(error) => error,
            ListError::TooLong => Self::too_slow(agenda_domain::Code::ServiceUnavailable),
        }
    }
}

pub(crate) const fn read_step(vendor: &'static Vendor) -> Step {
    Step { vendor, name: "leitura da agenda", effect: Effect::Read, on_429: Patience::Twice }
}

pub(crate) const fn write_step(vendor: &'static Vendor) -> Step {
    Step { vendor, name: "gravação na agenda", effect: Effect::Write, on_429: Patience::None }
}
