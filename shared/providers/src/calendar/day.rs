//! A day's appointments on a calendar, for reminders.

use std::time::Duration;

use agenda_domain::{
    Appointment, ToolError,
    ledger::{Action, Claim},
    reminders::Attendance,
    values::Phone,
};
use jiff::{Timestamp, civil::Date};
use tokio::time::timeout;

use super::{CalendarClinic, ListQuery, Row};

/// Fewer digits are a local number that staff typed with no area code. Read as a foreign one, it would be a stranger's.
const SHORTEST_PHONE: usize = 10;
/// What the look-back leaves of the call's time, for the answer.
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);

impl CalendarClinic<'_> {
    pub(crate) async fn attendances(self, date: Date) -> Result<Vec<Attendance>, ToolError> {
        let (day, now) = (self.whole_day(date), self.scope.call.now());
        let is_a_visit = |row: &Row| row.is_upcoming(now) && !row.is_a_block() && !self.may_be_given_away(row);
        let mut rows =
            self.list(ListQuery::of(day.start..=day.end), |row| is_a_visit(row) || self.is_an_absence(row)).await?;
        let mut absences = Vec::from_iter(rows.extract_if(.., |row| self.is_an_absence(row)));
        let (phones, known) = (self.phones_of(&rows).await?, self.claims_on(&rows).await.ok());
        if !rows.is_empty() && !self.look_back().is_zero() {
            absences.extend(self.earlier_absences(day.start).await);
        }

        // By value, so that a long day is not held twice.
        let attendance = |(row, phone): (Row, Option<Phone>)| {
            let row = &row;
            let about_it = Vec::from_iter(known.iter().flatten().filter(|claim| claim.is_about(&row.id)));
            let booking = about_it.iter().copied().find(|claim| claim.intent.service.is_some());
            // With the ledger down, the patient is asked once more, and given no preparation that may be wrong.
            let instructions = self.instructions(row, booking).filter(|_| known.is_some() || row.stamp().is_some());
            let is_stale = about_it.iter().any(|claim| confirmed_another_start(claim, row));
            Attendance {
                appointment: Appointment { instructions, ..self.appointment(row, booking) },
                name: self.name_to_greet(row).and_then(|name| name.shortened()),
                phone: phone.filter(|phone| phone.digits().len() >= SHORTEST_PHONE),
                confirmed: row.is_confirmed() && known.is_some() && !is_stale,
                clash: self.clash(row, &absences),
            }
        };
        Ok(rows.into_iter().zip(phones).map(attendance).collect())
    }

    /// The confirmations of these rows, and the bookings that tell the service of one with no stamp.
    async fn claims_on(&self, rows: &[Row]) -> Result<Vec<Claim>, ToolError> {
        let keys = &self.scope.ledger.keys(self.scope.call).await?;
        let confirmed = rows.iter().filter(|row| row.is_confirmed()).map(|row| self.row_key(keys, &row.id));
        let unstamped = rows.iter().filter(|row| self.practice.has_profile && row.stamp().is_none());
        let records = Vec::from_iter(confirmed.chain(unstamped.map(|row| self.start_key(keys, row.start))));
        self.scope.ledger.recall(&records, self.scope.call).await
    }

    /// Those that began before the day and reach it, the latest first, as far as time allows.
    async fn earlier_absences(&self, day: Timestamp) -> Vec<Row> {
        let (mut absences, lately) = (Vec::new(), day - self.look_back() / 8);
        let query = ListQuery { windows: vec![lately..=day, day - self.look_back()..=lately], ..ListQuery::default() };
        let mut take = |row: Row| absences.extend((self.is_an_absence(&row) && row.end > Some(day)).then_some(row));
        let time = self.scope.call.time_left_for_provider().saturating_sub(TIME_TO_ANSWER);
        let _ = timeout(time, self.calendar.list(&query, &mut take)).await;
        absences
    }
}

/// A confirmation is for one start, and staff may have moved the row since.
pub(super) fn confirmed_another_start(claim: &Claim, row: &Row) -> bool {
    claim.intent.action == Action::Confirm && claim.is_about(&row.id) && claim.intent.start != Some(row.start)
}
