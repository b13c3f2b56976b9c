//! The doctor's probes of Google Calendar.

use agenda_domain::{Code, ToolError};
use http::{Method, header};
use jiff::{SignedDuration, fmt::rfc2822::DateTimeParser};

use super::{
    api::{Google, Page, READ, failure, has_reason},
    grant::read_grant,
    key::KeyFile,
};
use crate::{
    Finding,
    calendar::{Calendar, END_OF_TIME, ListQuery, Row},
};

pub(super) const PROBES: &[(&str, Probe)] =
    &[("Google key and clock", Probe::Key), ("Google calendars", Probe::Calendars), ("Google events", Probe::Events)];
/// Google refuses a grant from a clock that is off by a few minutes.
const LARGEST_SKEW: SignedDuration = SignedDuration::from_mins(2);
const DAYS_SHOWN: usize = 10;

#[derive(Clone, Copy)]
pub(super) enum Probe {
    Key,
    Calendars,
    Events,
}

impl Google<'_> {
    pub(super) async fn probe(self, probe: Probe) -> Result<Finding, ToolError> {
        let key = KeyFile::of(&self.scope.upstream.token(self.scope.call).await?)?;
        match probe {
            Probe::Key => self.check_key(&key).await,
            _ if self.token(None).await.is_err() => Ok(Finding::Skipped("the key was not accepted")),
            Probe::Calendars => self.check_calendars(&key.client_email).await,
            Probe::Events => match self.check_events().await {
                Err(error) if error.code == Code::AuthenticationError => {
                    Ok(Finding::Skipped("a calendar cannot be read"))
                }
                finding => finding,
            },
        }
    }

    async fn check_key(&self, key: &KeyFile) -> Result<Finding, ToolError> {
        let (reply, account) = (self.ask_for_a_grant(key).await?, &key.client_email);
        let theirs = reply.headers.get(header::DATE).and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
        let skew = theirs.map(|theirs| self.scope.call.now().duration_since(theirs).abs());
        Ok(match (skew.filter(|skew| *skew > LARGEST_SKEW), read_grant(&reply)) {
            (Some(skew), _) => Finding::Wrong(format!(
                "this machine's clock is {} minutes away from Google's; set it, as with `timedatectl set-ntp true`",
                skew.as_mins()
            )),
            (None, Err(error)) if error.code == Code::AuthenticationError => Finding::Wrong(format!(
                "Google refused the key of {account}; in Google Cloud, check that the account is enabled, make a new JSON \
                 key for it, and give that as the provider's token"
            )),
            (None, grant) => grant.map(|_| Finding::Measured(format!("signed in as {account}")))?,
        })
    }

    async fn check_calendars(&self, account: &str) -> Result<Finding, ToolError> {
        let mut unwritable = Vec::new();
        for calendar in self.calendars() {
            let reply = self.send(READ, self.request(Method::GET, calendar, None, &[("maxResults", "1")])).await?;
            if has_reason(&reply, &["accessNotConfigured"]) {
                let remedy = "enable it in Google Cloud, under APIs and services";
                return Ok(Finding::Wrong(format!(
                    "the Google Calendar API is off in the project of {account}; {remedy}"
                )));
            }
            let role = match reply.status.is_success() {
                true => READ.body::<Page>(&reply)?.ok_or_else(|| READ.unreadable())?.access_role,
                false if failure(READ, &reply).code == Code::AuthenticationError => None,
                false => return Err(failure(READ, &reply)),
            };
            if !matches!(role.as_deref(), Some("writer" | "owner")) {
                unwritable.push(format!("{calendar} ({})", role.as_deref().unwrap_or("not shared, or a wrong id")));
            }
        }
        Ok(match unwritable.is_empty() {
            true => Finding::Measured(format!("all {} can be written", self.calendars().len())),
            false => Finding::Wrong(format!(
                "{} cannot be written; in the calendar's settings, share it with {account} and choose \"Make changes to \
                 events\"",
                unwritable.join(", ")
            )),
        })
    }

    /// An all-day event is marked as free by default, and staff may not expect it to close its day.
    async fn check_events(&self) -> Result<Finding, ToolError> {
        let (mut count, mut days) = (0, Vec::new());
        let mut take = |row: Row| {
            count += 1;
            days.extend((row.is_all_day && row.is_marked_free).then(|| self.scope.zone.date(row.start)));
        };
        self.list(&ListQuery::of(self.scope.call.now()..=END_OF_TIME), &mut take).await?;
        let shown = Vec::from_iter(days.iter().take(DAYS_SHOWN).map(|day| day.strftime("%d/%m/%Y").to_string()));
        let effect = match self.practice.all_day_events_block {
            true => {
                "stop new bookings, and make no clash; delete any that is only a note, or set all_day_events = \"as marked\""
            }
            false => "stop no booking; mark as busy any that is leave",
        };
        Ok(match days.len() {
            0 => Finding::Read(count),
            many => Finding::Warning(format!(
                "{many} all-day events marked as free lie ahead ({}). They {effect}",
                shown.join(", ")
            )),
        })
    }
}
