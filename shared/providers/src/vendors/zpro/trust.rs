//! The doctor's checks that Z-PRO's list shows all that a booking must see.

use agenda_domain::{Call, Code, ToolError};
use http::Method;
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::{
    api::{READ, Zpro, failure},
    page::Asked,
};
use crate::{
    Finding,
    calendar::{Calendar, END_OF_TIME, ListError, ListQuery, Row},
    probe::NOTHING_TO_ASK_WITH,
    scope::Scope,
};

const DAY: SignedDuration = SignedDuration::from_hours(24);
const MILLISECOND: SignedDuration = SignedDuration::from_millis(1);
const SECOND: SignedDuration = SignedDuration::from_secs(1);
const ROWS_SHOWN: usize = 10;
/// For one stretch of the agenda: about what a call has time for.
const MOST_REQUESTS: usize = 200;
const CUTS_BOUNDS: &str = "this server cuts startFrom or startTo to a date, so a booking does not see that its time is \
    taken, and doubles it; ask for a newer Z-PRO before you go live";
const COUNTS_THE_PAGE: &str = "this server's total counts only the page, so a booking misses the rest of the agenda, and \
    may double a time; ask for a newer Z-PRO before you go live";

#[derive(Deserialize)]
struct Rule {
    active: Option<bool>,
}

impl Zpro<'_> {
    /// `rows` were just listed.
    pub(super) async fn check_bounds_and_total(&self, mut rows: Vec<Row>) -> Result<Finding, ToolError> {
        rows.sort_by_key(|row| row.start);
        let Some(row) = rows.iter().rfind(|row| row.start.as_second() % DAY.as_secs() != 0) else {
            return Ok(NOTHING_TO_ASK_WITH);
        };
        let at_its_start = self.page(Asked::all(&(row.start..=row.start)), 1, self.page_size()).await?.rows;
        let just_after =
            self.page(Asked::all(&(row.start + SECOND..=row.start + DAY)), 1, self.page_size()).await?.rows;
        if at_its_start.iter().all(|other| other.start != row.start)
            || just_after.iter().any(|other| other.start <= row.start)
        {
            return Ok(Finding::Wrong(CUTS_BOUNDS.to_owned()));
        }
        if rows.len() < 2 {
            return Ok(Finding::Skipped("its bounds hold, and its total needs two appointments to be checked"));
        }
        let one = self.page(Asked::all(&(rows[0].start..=rows[rows.len() - 1].start)), 1, 1).await?;
        Ok(match one.total {
            Some(total) if total < rows.len() => Finding::Wrong(COUNTS_THE_PAGE.to_owned()),
            _ => Finding::Measured("the list keeps to its bounds, and counts all its pages".to_owned()),
        })
    }

    pub(super) async fn check_search(&self, rows: Vec<Row>) -> Result<Finding, ToolError> {
        let word_of = |row: &Row| row.title.split_whitespace().max_by_key(|word| word.len()).map(str::to_owned);
        let Some((start, word)) = rows.iter().find_map(|row| Some((row.start, word_of(row)?))) else {
            return Ok(NOTHING_TO_ASK_WITH);
        };
        let window = &(start..=start);
        let finds = async |word| {
            Ok::<_, ToolError>(!self.page(Asked { window, search: Some(word) }, 1, 1).await?.rows.is_empty())
        };
        Ok(match (finds(&word).await?, finds("zzqqzz").await?) {
            (true, false) => Finding::Measured("it works".to_owned()),
            (true, true) => {
                Finding::Measured("it is ignored, so a booking on a busy agenda reads all that lies ahead".to_owned())
            }
            (false, _) => Finding::Warning(
                "it misses a word of a title, so on a busy agenda the agent may not ask about what staff booked"
                    .to_owned(),
            ),
        })
    }

    /// A row that began before the look-back is not seen, and is booked over.
    pub(super) async fn check_long_rows(&self) -> Result<Finding, ToolError> {
        let (now, mut long) = (self.scope.call.now(), Vec::new());
        let mut is_whole = true;
        let months = (0..12).map(|month| now - DAY * 31 * (month + 1)..=now - DAY * 31 * month - MILLISECOND);
        for window in months.chain([now..=END_OF_TIME]) {
            // Each stretch has a whole call's time, as it would in a booking.
            let call = Call::start(None, now);
            let zpro = Zpro { scope: Scope { call: &call, ..self.scope }, ..*self };
            let mut take = |row: Row| {
                let end =
                    row.end.filter(|end| *end > now && end.duration_since(row.start) > DAY && !row.is_cancelled());
                long.extend(end.map(|end| (end.duration_since(row.start), row.id, row.start, end)));
            };
            match zpro.list(&ListQuery { most_requests: Some(MOST_REQUESTS), ..ListQuery::of(window) }, &mut take).await
            {
                Err(ListError::TooLong | ListError::Failed(ToolError { code: Code::Timeout(_), .. })) => {
                    is_whole = false
                }
                read => drop(read?),
            }
        }
        long.sort_by(|one, other| other.cmp(one));
        let found = |text: String| match is_whole {
            true => Finding::Measured(text),
            false => Finding::Warning(format!(
                "{text}, in the part of the agenda that could be read in time; look for others in Z-PRO's panel"
            )),
        };
        let Some((longest, ..)) = long.first() else { return Ok(found("none reaches the future".to_owned())) };
        let day = |instant: &Timestamp| self.scope.zone.date(*instant).strftime("%d/%m/%Y").to_string();
        let shown =
            long.iter().take(ROWS_SHOWN).map(|(_, id, start, end)| format!("{id} ({} to {})", day(start), day(end)));
        let listed = format!("{} will close their days: {}", long.len(), Vec::from_iter(shown).join(", "));
        Ok(if *longest > self.practice.look_back && !self.practice.allows_overlaps {
            let days = longest.as_hours() / 24 + 1;
            Finding::Wrong(format!(
                "{listed}; the first is longer than the look-back, and would be booked over. Correct or split it, or set \
                 longest_block_days = {days} in the profile"
            ))
        } else {
            found(listed)
        })
    }

    pub(super) async fn check_own_reminders(&self) -> Result<Finding, ToolError> {
        if !self.scope.settings.reminders {
            return Ok(Finding::Skipped("REMINDERS is off"));
        }
        let reply = self.send(READ, self.request(Method::GET, &["scheduleReminder", "list"], &[])).await?;
        if reply.status.is_server_error() {
            return Err(failure(READ, &reply));
        }
        let rules = reply.parse::<Value>().map(|body| body.get("data").cloned().unwrap_or(body));
        let rules = rules.filter(|_| reply.status.is_success()).and_then(|rules| Vec::<Rule>::deserialize(rules).ok());
        Ok(match rules.map(|rules| rules.iter().filter(|rule| rule.active == Some(true)).count()) {
            None => Finding::Skipped("this server does not list them; look in Z-PRO's panel"),
            Some(0) => Finding::Measured("none is active".to_owned()),
            Some(count) => {
                Finding::Warning(format!("{count} active, so patients are reminded twice; turn them off in Z-PRO"))
            }
        })
    }
}
