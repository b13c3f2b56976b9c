//! `consultar_horarios` on a calendar.

use agenda_domain::{Answer, Code, SlotQuery, ToolError, practice::Visit, requester::Requester};
use jiff::ToSpan;

use super::{
    CalendarClinic,
    agenda::{Agenda, Obstacles, SendersPatient},
    requests::SearchRequest,
};

impl CalendarClinic<'_> {
    /// A clinic with no hours says so, whatever is wrong with the `request`.
    pub(crate) async fn search(self, request: Result<SearchRequest, ToolError>) -> Result<Answer, ToolError> {
        if !self.practice.has_hours() {
            let message = "Esta clínica não informa horários livres. Combine o horário com o paciente e chame agendar.";
            return Err(ToolError::unchanged(Code::NotSupported, message));
        }
        let SearchRequest { query, choice, moving } = request?;
        let (query, mut obstacles) = (self.scope.within_rules(query), Obstacles::default());
        let visit = match &moving {
            None => choice.visit(self.practice)?.0,
            Some(id) => {
                let requester = Requester::of_sender(self.scope.sender);
                let row = self.own_row(id, &requester, &self.own_bookings(&requester).await?).await?;
                let row = row.filter(|row| row.is_upcoming(self.scope.call.now()));
                let row = row.ok_or_else(ToolError::appointment_not_found)?;
                let senders_phone = self.scope.sender.phone.clone();
                obstacles.moving = Some(id);
                obstacles.patient = row.name().map(|name| SendersPatient { name, senders_phone, booked: Vec::new() });
                let keys = self.scope.ledger.keys(self.scope.call).await?;
                let people = self.people_of(&row, &keys).await?;
                let known = self.claims_around(&row, &people).await?;
                self.destination(&row, self.booking_of(&row, &people, &known), &choice)?.visit
            }
        };
        if let Some(why) = self.why_no_day_is_open(&visit, &query) {
            return Ok(Answer::NoOpenDay(why));
        }
        Ok(query.answer(Agenda::new(self).free_slots(&visit, &query, &obstacles).await?))
    }

    /// A closed day must not read as a full one.
    fn why_no_day_is_open(&self, visit: &Visit, query: &SlotQuery) -> Option<String> {
        let days = Vec::from_iter(query.days());
        let last = *days.last().filter(|_| days.iter().all(|day| !visit.is_offered_on(*day)))?;
        let why = if days.iter().any(|day| visit.is_missed_for_leave_on(*day)) {
            "O profissional está ausente nesse período."
        } else if days.iter().any(|day| self.practice.is_open_on(*day)) {
            "A agenda desse profissional ou serviço está fechada nesse período."
        } else {
            "A clínica está fechada nesse período."
        };
        let horizon = self.scope.rules.last_day(self.scope.call.now(), self.scope.zone);
        let mut later = last.series(1.day()).take(366).take_while(|day| horizon.is_none_or(|horizon| *day <= horizon));
        Some(match later.find(|day| visit.is_offered_on(*day)) {
            Some(day) => format!("{why} O próximo dia com atendimento é {}.", agenda_domain::values::spoken_date(day)),
            None => format!("{why} Não há data de retorno: encaminhe o paciente à recepção."),
        })
    }
}
