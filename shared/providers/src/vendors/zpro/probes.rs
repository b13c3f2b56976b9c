//! The doctor's probes of Z-PRO.

use std::time::Duration;

use agenda_domain::{Call, Code, ToolError};
use jiff::SignedDuration;

use super::{
    api::{READ, Zpro},
    listing::END_OF_TIME,
    page::{PAGE_SIZE, Window},
    row::Row,
};
use crate::{Finding, probe::NOTHING_TO_ASK_WITH};

pub(super) const PROBES: &[(&str, Probe)] = &[
    ("Z-PRO appointment list", Probe::List),
    ("Z-PRO appointment", Probe::Show),
    ("Z-PRO agenda's size", Probe::Pace),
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
        }
    }

    /// One page. The doctor must also hear of rows that do not tell whose they are.
    async fn rows_near_today(&self) -> Result<Vec<Row>, ToolError> {
        let now = self.scope.call.now();
        let page = self.page(&(now - FORTNIGHT..=now + FORTNIGHT), 1, PAGE_SIZE).await?;
        Some(page.rows).filter(|rows| rows.iter().all(|row| row.tells_whose)).ok_or_else(|| READ.unreadable())
    }

    /// The slowest tool reads the look-back, where there are hours, and all that is booked ahead.
    async fn pace(&self) -> Result<Finding, ToolError> {
        let now = self.scope.call.now();
        let (behind, ahead) =
            tokio::try_join!(self.sample(now - self.practice.look_back..=now), self.sample(now..=END_OF_TIME))?;
        let lists_patients = self.scope.settings.has_self_service();
        let asks = self.scope.rules.asks_before_a_second_booking();
        let (booking_back, reading_ahead) =
            (if self.practice.has_hours() { behind.time() } else { Duration::ZERO }, ahead.time());
        let booking = booking_back + if asks { reading_ahead } else { Duration::ZERO };
        let slowest = if lists_patients { booking.max(reading_ahead) } else { booking };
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
                "{measured}; in the profile, lower longest_block_days or set second_booking = \"allow\", or ask for a faster \
                 server or larger pages"
            ))
        })
    }

    async fn sample(&self, window: Window) -> Result<Sample, ToolError> {
        let began = self.scope.call.elapsed();
        let page = self.page(&window, 1, PAGE_SIZE).await?;
        let delay = self.scope.call.elapsed() - began;
        let rows = match page.total {
            Some(total) => total,
            None => self.list(window, |_| Some(())).await?.len(),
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
