//! `consultar_horarios` on Z-PRO, and whether the time that a booking or a move wants can be had.

use agenda_domain::{
    Answer, Code, SlotQuery, ToolError,
    booking::SEARCH_AGAIN,
    ledger::{Action, Claim, Earlier, Party},
    practice::{Professional, Visit},
    values::Interval,
};
use tokio::sync::Mutex;

use super::{
    agenda::{Agenda, Obstacles},
    api::Zpro,
    requests::SearchRequest,
    row::Row,
};

/// A time that a write wants.
pub(super) struct Wish<'a> {
    pub zpro: Zpro<'a>,
    pub visit: Visit<'a>,
    pub time: Interval,
    /// The row that is being moved there.
    pub moving: Option<&'a str>,
    /// Kept from one attempt to the next, since reading it may take most of a call.
    pub agenda: &'a Mutex<Agenda<'a>>,
}

impl Zpro<'_> {
    /// A clinic with no hours says so, whatever is wrong with the `request`.
    pub(super) async fn search(self, request: Result<SearchRequest, ToolError>) -> Result<Answer, ToolError> {
        if !self.practice.has_hours() {
            let message = "Esta clínica não informa horários livres. Combine o horário com o paciente e chame agendar.";
            return Err(ToolError::unchanged(Code::NotSupported, message));
        }
        let SearchRequest { query, choice } = request?;
        let (query, (visit, _)) = (self.scope.within_rules(query), choice.visit(self.practice)?);
        Ok(query.answer(Agenda::new(self).free_slots(&visit, &query, &Obstacles::default()).await?))
    }
}

impl<'a> Wish<'a> {
    /// Reads the agenda around the time, and returns the rows that overlap it.
    pub(super) async fn read(&self) -> Result<Vec<Row>, ToolError> {
        let mut agenda = self.agenda.lock().await;
        agenda.read_around(self.time).await?;
        Ok(self.overlapping(&agenda))
    }

    /// With no hours, only the patient's own rows are in the way: those at this start, and with a profile, which says
    /// how long a visit lasts, those that overlap it.
    pub(super) async fn read_without_hours(&self) -> Result<Vec<Row>, ToolError> {
        if !self.zpro.practice.has_profile {
            return self.zpro.rows_at(self.time.start).await;
        }
        let mut agenda = self.agenda.lock().await;
        agenda.read_day_of(self.time).await?;
        Ok(self.overlapping(&agenda))
    }

    /// The patient's other writes that take some of this time, where a profile says how long a visit lasts.
    pub(super) fn overlapping_writes<'e>(&self, party: &Party, earlier: &'e Earlier) -> Vec<&'e Claim> {
        let overlaps = |claim: &&Claim| {
            matches!(claim.intent.action, Action::Book | Action::Move)
                && claim.intent.interval().is_some_and(|interval| interval.overlaps(&self.time))
                && self.moving.is_none_or(|id| !claim.is_about(id))
                && party.is_patient_of(&claim.intent)
        };
        earlier.claims().filter(|_| self.zpro.practice.has_profile).filter(overlaps).collect()
    }

    fn overlapping(&self, agenda: &Agenda) -> Vec<Row> {
        let overlaps =
            |row: &&Row| row.interval(self.zpro.practice.slot).overlaps(&self.time) && Some(&*row.id) != self.moving;
        agenda.rows().filter(overlaps).cloned().collect()
    }

    /// The professional who can see the patient then, by what [`Self::read`] found. `None` on a single agenda.
    pub(super) async fn find_room(
        &self,
        party: &Party<'_>,
        earlier: &Earlier,
    ) -> Result<Option<&'a Professional>, ToolError> {
        let open = self.visit.at(self.time, self.zpro.scope.zone)?;
        let agenda = self.agenda.lock().await;
        let obstacles = self.obstacles(&agenda, party, earlier).await?;
        if self.zpro.practice.has_hours() {
            return open.first_free(self.time, &agenda.busy(self.time, &obstacles));
        }
        let may_land = self.overlapping_writes(party, earlier).iter().any(|claim| !earlier.is_settled(claim));
        let is_busy = self.zpro.practice.has_profile && !obstacles.also_busy.is_empty();
        if may_land || is_busy { Err(Visit::taken()) } else { Ok(None) }
    }

    /// Writes that may still land keep their time, and one patient is never in two chairs.
    async fn obstacles(
        &self,
        agenda: &Agenda<'a>,
        party: &Party<'_>,
        earlier: &Earlier,
    ) -> Result<Obstacles<'a>, ToolError> {
        let practice = self.zpro.practice;
        let mut also_busy = Vec::new();
        for intent in &earlier.reserved {
            let whose = intent.professional_id.as_deref().and_then(|name| practice.professional(name));
            let whose = whose.filter(|_| !party.is_patient_of(intent)).map(|professional| professional.name.as_str());
            also_busy.extend(intent.interval().map(|interval| (interval, whose)));
        }
        for row in self.overlapping(agenda) {
            if self.zpro.is_patients(&row, party, earlier).await? {
                also_busy.push((row.interval(practice.slot), None));
            }
        }
        Ok(Obstacles { also_busy, moving: self.moving, patient: None })
    }

    pub(super) async fn with_alternatives(
        &self,
        refusal: ToolError,
        party: &Party<'_>,
        earlier: &Earlier,
    ) -> ToolError {
        let obstacles = self.obstacles(&*self.agenda.lock().await, party, earlier).await;
        self.offer_other_times(refusal, obstacles.unwrap_or_default().also_busy, party).await
    }

    /// The refusal of this time as if another patient had it.
    pub(super) async fn taken(&self, party: &Party<'_>) -> ToolError {
        self.offer_other_times(Visit::taken(), vec![(self.time, None)], party).await
    }

    async fn offer_other_times(
        &self,
        refusal: ToolError,
        also_busy: Vec<(Interval, Option<&'a str>)>,
        party: &Party<'_>,
    ) -> ToolError {
        let obstacles = &Obstacles { also_busy, moving: self.moving, patient: Some(party.patient.clone()) };
        let scope = self.zpro.scope;
        if !self.zpro.practice.has_hours() {
            return refusal.advising("Combine outro horário com o paciente.");
        }
        let now = scope.call.now();
        let is_beyond_horizon =
            scope.rules.last_day(now, scope.zone).is_some_and(|last| scope.zone.date(self.time.start) > last);
        let query = scope
            .within_rules(SlotQuery::alternatives(if is_beyond_horizon { now } else { self.time.start }, scope.zone));
        let slots = self.agenda.lock().await.free_slots(&self.visit, &query, obstacles).await;
        let alternatives: Option<Box<[_]>> = slots.ok().map(|slots| slots.into_iter().take(query.limit()).collect());
        let advice = match alternatives.as_deref() {
            Some([_, ..]) => "Ofereça um dos horários de alternatives, ou busque outros com consultar_horarios.",
            _ => SEARCH_AGAIN,
        };
        ToolError { alternatives, ..refusal.advising(advice) }
    }
}
