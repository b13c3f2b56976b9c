//! The doctor's probes of Z-PRO.

use std::time::Duration;

use agenda_domain::{Call, Code, ToolError};
use jiff::SignedDuration;

use super::{
    api::{READ, Zpro},
    page::Asked,
};
use crate::{
    Finding,
    calendar::{Calendar, END_OF_TIME, ListQuery, Row, Window},
    probe::NOTHING_TO_ASK_WITH,
};

pub(super) const PROBES: &[(&str, Probe)] = &[
    ("Z-PRO appointment list", Probe::List),
    ("Z-PRO appointment", Probe::Show),
    ("Z-PRO agenda's size", Probe::Pace),
    ("Z-PRO list's bounds and total", Probe::BoundsAndTotal),
    ("Z-PRO search", Probe::Search),
    ("Z-PRO rows of more than a day", Probe::LongRows),
    ("Z-PRO's own reminders", Probe::OwnReminders),
];
const FORTNIGHT: SignedDuration = SignedDuration::from_hours(14 * 24);
/// Of the 25 seconds that a call has.
const NEAR_THE_LIMIT: Duration = Duration::from_secs(15);
const NO_SHOW_ROUTE: &str = "this server has no route for one appointment, so a cancel or a move reads the whole list \
    instead, which is slower; a newer Z-PRO has the route";

#[derive(Clone, Copy)]
pub(crate) enum Probe {
    List,
    Show,
    Pace,
    BoundsAndTotal,
    Search,
    LongRows,
    OwnReminders,
}

/// What one window of the agenda costs to read.
struct Sample {
    rows: usize,
    /// `None` when they all came in one page.
    page_size: Option<usize>,
    delay: Duration,
}

impl Zpro<'_> {
    pub(super) async fn probe(self, probe: Probe) -> Result<Finding, ToolError> {
        match probe {
            Probe::List => Ok(Finding::Read(self.rows_near_today().await?.len())),
            Probe::Show => {
                let Some(row) = self.rows_near_today().await?.pop() else {
                    return Ok(NOTHING_TO_ASK_WITH);
                };
                match self.show(&row.id).await {
                    Err(error) if error.code == Code::NotFound => Ok(Finding::Warning(NO_SHOW_ROUTE.to_owned())),
                    shown => Ok(shown?.map_or(NOTHING_TO_ASK_WITH, |_| Finding::Read(1))),
                }
            }
            Probe::Pace => self.pace().await,
            Probe::BoundsAndTotal => self.check_bounds_and_total(self.rows_near_today().await?).await,
            Probe::Search => self.check_search(self.rows_near_today().await?).await,
            Probe::LongRows => self.check_long_rows().await,
            Probe::OwnReminders => self.check_own_reminders().await,
        }
    }

    /// One page. The doctor must also hear of rows that do not tell whose they are.
    async fn rows_near_today(&self) -> Result<Vec<Row>, ToolError> {
        let now = self.scope.call.now();
        let page = self.page(Asked::all(&(now - FORTNIGHT..=now + FORTNIGHT)), 1, self.page_size()).await?;
        Some(page.rows).filter(|rows| rows.iter().all(|row| row.tells_whose)).ok_or_else(|| READ.unreadable())
    }

    /// A booking reads the look-back, and a patient's list all that is booked ahead.
    async fn pace(&self) -> Result<Finding, ToolError> {
        let now = self.scope.call.now();
        let (behind, ahead) =
            tokio::try_join!(self.sample(now - self.practice.look_back..=now), self.sample(now..=END_OF_TIME))?;
        let booking = if self.practice.allows_overlaps { Duration::ZERO } else { behind.time() };
        let slowest = if self.scope.settings.has_self_service() { booking.max(ahead.time()) } else { booking };
        let pages = behind
            .page_size
            .or(ahead.page_size)
            .map_or("all in one page".to_owned(), |size| format!("pages of {size}"));
        let measured = format!(
            "{} appointments in the last {} days and {} ahead, {pages}, {} ms a request: the slowest tool reads for about {} s of its 25",
            behind.rows,
            self.practice.look_back.as_hours() / 24,
            ahead.rows,
            behind.delay.max(ahead.delay).as_millis(),
            slowest.as_secs(),
        );
        Ok(if slowest < NEAR_THE_LIMIT {
            Finding::Measured(measured)
        } else {
            Finding::Warning(format!(
                "{measured}; ask for a faster server or larger pages, or lower longest_block_days in the profile to the \
                 longest block that staff make"
            ))
        })
    }

    async fn sample(&self, window: Window) -> Result<Sample, ToolError> {
        let began = self.scope.call.elapsed();
        let page = self.page(Asked::all(&window), 1, self.page_size()).await?;
        let delay = self.scope.call.elapsed() - began;
        let rows = match page.total {
            Some(total) => total,
            None => {
                let mut rows = 0;
                self.list(&ListQuery::of(window), &mut |_| rows += 1).await?;
                rows
            }
        };
        Ok(Sample { rows, page_size: Some(page.rows.len().max(1)).filter(|size| *size < rows), delay })
    }
}

impl Sample {
    /// Cutting into windows costs about a third more requests than pages, and three rounds at the start and the end.
    fn time(&self) -> Duration {
        let rounds = self.page_size.map_or(1, |size| 3 + self.rows * 4 / 3 / size / Call::MOST_REQUESTS_AT_ONCE);
        self.delay.saturating_mul(rounds.try_into().unwrap_or(u32::MAX))
    }
}
