//! Which rows a self-service call reaches.

use agenda_domain::{
    ToolError,
    ledger::{Action, Claim, Guess, Keys, Patient, People},
    requester::Reach,
};

use super::{CalendarClinic, Row, evidence::Trace, lookup::Located, requests::Requester};

impl<'a> CalendarClinic<'a> {
    pub(super) async fn own_bookings(&self, requester: &Requester) -> Result<Vec<Claim>, ToolError> {
        requester.own_bookings(self.scope.sender, self.scope.ledger, self.scope.call).await
    }

    /// A typed name and phone are a guess, and one that reaches nothing is counted against the phone.
    pub(super) async fn as_a_guess<T>(
        &self,
        requester: &Requester,
        look_up: impl Future<Output = Result<T, ToolError>>,
        was_wrong: impl FnOnce(&Result<T, ToolError>) -> bool,
    ) -> Result<T, ToolError> {
        let (Reach::TwoFacts(phone), Some(name)) = (&requester.reach, &requester.second_fact) else {
            return look_up.await;
        };
        let guess = Guess::about(phone, &[name.as_given()], self.scope.sender, &self.scope.ledger_keys().await?);
        self.scope.ledger.limit_guess(guess, look_up, was_wrong, self.scope.call).await
    }

    /// The row of this id, if the call reaches it by its phone or by one of the claims in `booked`.
    pub(super) async fn own_row(
        &self,
        id: &str,
        requester: &Requester,
        booked: &[Claim],
    ) -> Result<Option<Row>, ToolError> {
        if requester.phone().is_none() && !booked.iter().any(|claim| claim.may_be_about(id)) {
            return Ok(None);
        }
        let Located::Row(row) = self.locate(id, None).await? else { return Ok(None) };
        let is_reached = row.id == id
            && self.may_be_shown(requester, &row)
            && (self.is_on_requesters_phone(requester, &row).await? || self.was_booked_by(booked, &row).await?);
        Ok(is_reached.then_some(*row))
    }

    /// A name narrows the call to that patient's rows.
    pub(super) fn may_be_shown(&self, requester: &Requester, row: &Row) -> bool {
        requester.second_fact.as_ref().is_none_or(|given| self.is_in_the_name_of(row, given))
            && !self.may_be_given_away(row)
    }

    pub(super) async fn is_on_requesters_phone(&self, requester: &Requester, row: &Row) -> Result<bool, ToolError> {
        match &requester.reach {
            Reach::SendersPhone(phone) => self.stands_on(row, phone).await,
            Reach::TwoFacts(phone) => Ok(row.name() == requester.second_fact && self.stands_on(row, phone).await?),
            Reach::OwnBookings(_) => Ok(false),
        }
    }

    /// Whether one of these claims made the row, and it is still that patient's.
    async fn was_booked_by(&self, claims: &[Claim], row: &Row) -> Result<bool, ToolError> {
        let keys = self.scope.ledger.keys(self.scope.call).await?;
        let people = &People::new(&keys, Patient::default(), self.scope.sender);
        for claim in claims {
            let is_unanswered = claim.result_id().is_none() && claim.intent.action == Action::Book;
            let made_it = if claim.is_about(&row.id) || row.was_made_by(&claim.reference) {
                self.compare(row, claim, people).is_still_the_patient()
            } else if is_unanswered && claim.intent.start == Some(row.start) {
                match self.trace(claim, people).await {
                    Trace::Elsewhere(error) | Trace::Unreadable(error) => return Err(error),
                    trace => matches!(trace, Trace::Theirs(made) if made.id == row.id),
                }
            } else {
                false
            };
            if made_it {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The row's patient, and this call's sender.
    pub(super) async fn people_of(&self, row: &Row, keys: &'a Keys) -> Result<People<'a>, ToolError> {
        let patient = Patient { name: row.name(), phone: self.phone_of(row).await?, ..Patient::default() };
        Ok(People::new(keys, patient, self.scope.sender))
    }

    /// The claims of the row's start and of this call's sender, whose records still know a row that staff moved.
    pub(super) async fn claims_around(&self, row: &Row, people: &People<'_>) -> Result<Vec<Claim>, ToolError> {
        let records = [&people.senders[..], &[self.start_key(people.keys, row.start)]].concat();
        self.scope.ledger.recall(&records, self.scope.call).await
    }

    /// Among the `known` claims, the one by which the row's patient has it.
    pub(super) fn booking_of<'c>(&self, row: &Row, people: &People, known: &'c [Claim]) -> Option<&'c Claim> {
        let unanswered = || {
            let made_it = |claim: &&Claim| row.was_made_by(&claim.reference);
            known.iter().find(made_it).filter(|claim| self.compare(row, claim, people).is_still_the_patient())
        };
        people.booking_of(&row.id, known).or_else(unanswered)
    }
}
