//! Appointments that stand at a time when their professional will not be there.

use agenda_domain::{Code, Event, ToolError, reminders::Clash};
use jiff::SignedDuration;

use super::{CalendarClinic, ListError, ListQuery, Row};

/// A shorter one is lunch or a meeting, into which staff may have fitted the patient.
const SHORTEST_ABSENCE: SignedDuration = SignedDuration::from_hours(4);

impl CalendarClinic<'_> {
    pub(super) fn is_an_absence(&self, row: &Row) -> bool {
        let lasts = row.end.is_some_and(|end| end.duration_since(row.start) >= SHORTEST_ABSENCE);
        lasts && row.is_a_block() && !row.is_cancelled() && !row.is_marked_free
    }

    pub(super) fn clash(&self, row: &Row, absences: &[Row]) -> Option<Clash> {
        let (day, time) = (self.scope.zone.date(row.start), row.interval(self.practice.slot));
        let professional = self.professionals_of(row).first().copied();
        let covers_it = |absence: &Row| {
            let (taken, whose) = (absence.interval(self.practice.slot), self.professionals_of(absence));
            let is_theirs = professional.is_some_and(|its| whose.iter().any(|absent| absent.name == its.name));
            taken.start <= time.start && time.end <= taken.end && (whose.is_empty() || is_theirs)
        };
        None.or(self.practice.is_listed_as_closed(day).then_some(Clash::Closed))
            .or(professional.is_some_and(|its| its.is_away_on(day)).then_some(Clash::Away))
            .or_else(|| absences.iter().any(covers_it).then_some(Clash::Blocked))
    }

    /// For a confirmation, which looks for blocks in the row's own day.
    pub(super) async fn refuse_if_it_clashes(&self, row: &Row) -> Result<(), ToolError> {
        let day = self.whole_day(self.scope.zone.date(row.start));
        let absences = match self.list(ListQuery::of(day.start..=row.start), |row| self.is_an_absence(row)).await {
            Err(ListError::Missing(_)) => Vec::new(),
            absences => absences?,
        };
        let message = "Não haverá atendimento nesse horário, e a presença não foi confirmada. Avise o paciente e ofereça \
            outro horário; use remarcar com o que ele escolher.";
        if self.clash(row, &absences).is_none() {
            return Ok(());
        }
        self.scope.call.note(Event::Clash(Box::new(self.appointment(row, None))));
        Err(ToolError::unchanged(Code::ClinicClosed, message))
    }
}
