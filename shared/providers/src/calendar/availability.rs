//! Whether the time that a booking or a move wants can be had, and which others could.

use agenda_domain::{
    SlotQuery, ToolError,
    booking::SEARCH_AGAIN,
    ledger::{Action, Claim, Earlier, Intent, People, is_same_patient},
    practice::{Professional, Visit},
    values::{Interval, Name},
};
use futures_util::future::join_all;
use tokio::sync::Mutex;

use super::{
    CalendarClinic, Row,
    agenda::{Agenda, Obstacles, SendersPatient},
    evidence::Trace,
};

pub(super) struct WantedTime<'a> {
    pub clinic: CalendarClinic<'a>,
    pub visit: Visit<'a>,
    pub time: Interval,
    /// The row that is being moved there.
    pub moving: Option<&'a str>,
    /// Kept from one attempt to the next, since reading it may take most of a call.
    pub agenda: &'a Mutex<Agenda<'a>>,
}

impl<'a> WantedTime<'a> {
    /// Reads the agenda around the time, and ahead for `patient`. Returns the rows that overlap the time.
    pub(super) async fn read(
        &self,
        patient: Option<&Name>,
        people: &People<'_>,
        earlier: &Earlier,
    ) -> Result<Vec<Row>, ToolError> {
        self.agenda.lock().await.read_around(self.time, patient).await?;
        self.agenda.lock().await.catch_up(self.time, people, earlier).await?;
        Ok(self.overlapping().await)
    }

    /// Reads the time again if other reading came after it.
    pub(super) async fn read_last(&self, people: &People<'_>, earlier: &Earlier) -> Result<(), ToolError> {
        let mut agenda = self.agenda.lock().await;
        agenda.read_last(self.time).await?;
        agenda.catch_up(self.time, people, earlier).await
    }

    pub(super) async fn overlapping(&self) -> Vec<Row> {
        self.agenda.lock().await.overlapping(self.time).filter(|row| Some(&*row.id) != self.moving).cloned().collect()
    }

    /// The professional who can see the patient then, by what [`Self::read`] found. `None` on a single agenda.
    pub(super) async fn find_room(
        &self,
        people: &People<'_>,
        earlier: &Earlier,
    ) -> Result<Option<&'a Professional>, ToolError> {
        let open = self.visit.at(self.time, self.clinic.scope.zone)?;
        let (agenda, mut obstacles) = (self.agenda.lock().await, self.obstacles(people, earlier));
        if agenda.is_unlisted {
            let is_in_the_way =
                |claim: &Claim| !self.clinic.practice.allows_overlaps || self.is_known_to_sender(claim, people);
            if self.ledger_keeps_it(people, earlier, is_in_the_way).await {
                obstacles.also_busy.push((self.time, None));
            }
        }
        open.first_free(self.time, &agenda.busy(self.time, &obstacles))
    }

    /// Takes the last look at the time, and says whether `professional` is still the one to have it.
    pub(super) async fn is_still_free(
        &self,
        professional: Option<&str>,
        people: &People<'_>,
        earlier: &Earlier,
    ) -> Result<bool, ToolError> {
        if self.agenda.lock().await.is_unlisted {
            return Ok(true);
        }
        self.read_last(people, earlier).await?;
        let is_the_same = |found: Option<&Professional>| found.map(|found| &*found.name) == professional;
        Ok(self.find_room(people, earlier).await.is_ok_and(is_the_same)
            && !self.has_overlap(people, earlier, &[]).await?)
    }

    /// Whether the patient is elsewhere then, by anybody's booking. One patient is never in two chairs.
    pub(super) async fn has_overlap(
        &self,
        people: &People<'_>,
        earlier: &Earlier,
        also_known: &[Claim],
    ) -> Result<bool, ToolError> {
        for row in self.overlapping().await {
            if self.clinic.is_patients(&row, people, earlier, also_known).await? {
                return Ok(true);
            }
        }
        let is_unlisted = self.agenda.lock().await.is_unlisted;
        Ok(earlier.reserved.iter().any(|intent| people.is_patient_of(intent))
            || is_unlisted && self.ledger_keeps_it(people, earlier, |claim| people.is_patient_of(&claim.intent)).await)
    }

    /// With no list: whether one of these writes took some of the time, and is not seen to have left it.
    async fn ledger_keeps_it(&self, people: &People<'_>, earlier: &Earlier, counts: impl Fn(&Claim) -> bool) -> bool {
        let mut claims = Vec::from_iter(earlier.claims().filter(|claim| {
            matches!(claim.intent.action, Action::Book | Action::Move)
                && claim.intent.interval().is_some_and(|interval| interval.overlaps(&self.time))
                && self.moving.is_none_or(|id| !claim.is_about(id))
                && counts(claim)
        }));
        claims.sort_by_key(|claim| &claim.reference);
        claims.dedup_by_key(|claim| &claim.reference);
        join_all(claims.iter().map(|claim| self.clinic.trace(claim, people))).await.iter().any(|trace| match trace {
            Trace::Theirs(row) | Trace::Renamed(row) => row.interval(self.clinic.practice.slot).overlaps(&self.time),
            Trace::Cancelled(_) | Trace::Removed | Trace::Absent | Trace::Elsewhere(_) => false,
            Trace::GivenAway => !self.clinic.practice.allows_overlaps,
            Trace::InDoubt | Trace::Unreadable(_) => true,
        })
    }

    fn is_known_to_sender(&self, claim: &Claim, people: &People) -> bool {
        people.is_sender_of(claim, self.clinic.scope.call.now()) && people.is_patient_of(&claim.intent)
    }

    /// Writes that may still land keep their time. Of the patient's appointments, only those that the sender may know
    /// of take more than their own professional's.
    fn obstacles(&self, people: &People<'_>, earlier: &Earlier) -> Obstacles<'a> {
        let practice = self.clinic.practice;
        let known = Vec::from_iter(earlier.claims().filter(|claim| self.is_known_to_sender(claim, people)));
        let reserved = |intent: &Intent| {
            let professional = intent.professional_id.as_deref().and_then(|name| practice.professional(name));
            match known.iter().any(|claim| claim.intent == *intent) {
                true => Some((intent.interval()?, None)),
                false if practice.allows_overlaps => None,
                false => Some((intent.interval()?, professional.map(|professional| &*professional.name))),
            }
        };
        let patient = people.patient.name.clone().map(|name| SendersPatient {
            name,
            senders_phone: people.sender.phone.clone(),
            booked: known.iter().filter_map(|claim| claim.result_id()).map(str::to_owned).collect(),
        });
        Obstacles { also_busy: earlier.reserved.iter().filter_map(reserved).collect(), moving: self.moving, patient }
    }

    /// The refusal of this time as if another patient had it.
    pub(super) async fn taken(&self, people: &People<'_>, earlier: &Earlier) -> ToolError {
        let mut obstacles = self.obstacles(people, earlier);
        obstacles.also_busy.push((self.time, None));
        self.offer_other_times(Visit::taken(), &obstacles).await
    }

    pub(super) async fn with_alternatives(
        &self,
        refusal: ToolError,
        people: &People<'_>,
        earlier: &Earlier,
    ) -> ToolError {
        self.offer_other_times(refusal, &self.obstacles(people, earlier)).await
    }

    async fn offer_other_times(&self, refusal: ToolError, obstacles: &Obstacles<'a>) -> ToolError {
        let (scope, now) = (self.clinic.scope, self.clinic.scope.call.now());
        if !self.clinic.practice.has_hours() {
            return refusal.advising("Combine outro horário com o paciente.");
        }
        let last_day = scope.rules.last_day(now, scope.zone);
        let is_beyond_horizon = last_day.is_some_and(|last_day| scope.zone.date(self.time.start) > last_day);
        let from = if is_beyond_horizon { now } else { self.time.start };
        let query = scope.within_rules(SlotQuery::alternatives(from, scope.zone));
        let slots = self.agenda.lock().await.free_slots(&self.visit, &query, obstacles).await;
        let alternatives: Option<Box<[_]>> = slots.ok().map(|slots| slots.into_iter().take(query.limit()).collect());
        let advice = match alternatives.as_deref() {
            Some([_, ..]) => "Ofereça um dos horários de alternatives, ou busque outros com consultar_horarios.",
            _ => SEARCH_AGAIN,
        };
        ToolError { alternatives, ..refusal.advising(advice) }
    }
}

impl CalendarClinic<'_> {
    /// Whether `row`, whoever made it, is this call's patient's. `also_known` are claims from records that the write
    /// does not take.
    pub(super) async fn is_patients(
        &self,
        row: &Row,
        people: &People<'_>,
        earlier: &Earlier,
        also_known: &[Claim],
    ) -> Result<bool, ToolError> {
        let Some(given) = people.patient.name.as_ref().filter(|given| self.is_in_the_name_of(row, given)) else {
            return Ok(false);
        };
        let phone = self.phone_of(row).await?;
        let same_phone = phone.as_ref().zip(people.patient.phone.as_ref()).map(|(phone, given)| phone == given);
        let made_by =
            Vec::from_iter(earlier.claims().chain(also_known).filter(|claim| {
                row.may_be_the_work_of(claim) && self.compare(row, claim, people).is_still_the_patient()
            }));
        let is_senders =
            phone.is_some() && phone == people.sender.phone || made_by.iter().any(|claim| people.booked(&claim.intent));
        // Staff may have completed or shortened the name that it was booked in.
        let was_booked_for_them =
            same_phone != Some(false) && made_by.iter().any(|claim| people.is_patient_of(&claim.intent));
        Ok(is_same_patient(row.name().map(|name| name.likeness(given)), same_phone, is_senders)
            || was_booked_for_them
            || self.is_titled_for(row, given) && (is_senders || same_phone == Some(true)))
    }
}
