//! A patient who was identified: in a chart, in a pre-registration of ours, or in both.

use agenda_domain::{
    Code, ToolError,
    ledger::{Claim, Keys, Patient, People},
    registration::Facts,
    values::Phone,
};
use jiff::{Timestamp, civil::Date};
use tokio::sync::OnceCell;

use super::{Chart, ChartSystem, Row, identify, keys::RecordKeys};

pub(super) struct Person<'a> {
    pub system: &'a dyn ChartSystem,
    /// The one in which they are booked.
    pub chart: Chart,
    /// Their pre-registration, once staff have made a chart of it. It may still hold appointments.
    pub earlier_chart: Option<Chart>,
    /// Ours of them, if we registered them.
    pub registration: Option<Claim>,
    pub phone: Phone,
    pub born: Option<Date>,
    on_senders_phone: OnceCell<bool>,
}

impl<'a> Person<'a> {
    pub(super) fn of(system: &'a dyn ChartSystem, chart: Chart, facts: Facts) -> Self {
        let (phone, born) = (facts.phone.clone(), chart.born.or(facts.born));
        Self { system, chart, earlier_chart: None, registration: None, phone, born, on_senders_phone: OnceCell::new() }
    }

    pub(super) fn registered_by(self, registration: Claim, earlier_chart: Option<Chart>) -> Self {
        Self { registration: Some(registration), earlier_chart, ..self }
    }

    /// All that the ledger may know them by.
    pub(super) fn chart_ids(&self) -> Vec<String> {
        let registered = self.registration.as_ref().and_then(Claim::result_id).map(|id| self.system.chart_id(id));
        [self.chart.id.clone()].into_iter().chain(registered.filter(|id| *id != self.chart.id)).collect()
    }

    pub(super) fn people<'k>(&self, keys: &'k Keys) -> People<'k>
    where
        'a: 'k,
    {
        let patient = Patient { phone: Some(self.phone.clone()), charts: self.chart_ids(), ..Patient::default() };
        People::new(keys, patient, self.system.scope().sender)
    }

    /// Their appointments that stand, or did until they began. They include those of the day of `also`.
    pub(super) async fn rows(&self, also: Option<Timestamp>) -> Result<Vec<Row>, ToolError> {
        Ok(self.all_rows(also).await?.into_iter().filter(Row::stands).collect())
    }

    /// As [`Self::rows`], with those that are gone and that the system still shows.
    pub(super) async fn all_rows(&self, also: Option<Timestamp>) -> Result<Vec<Row>, ToolError> {
        let (scope, mut rows) = (self.system.scope(), Vec::<Row>::new());
        // What a caller must not miss it names in `also`, so a ledger that is down does not stop the reading.
        let starts = self.booked_starts().await.unwrap_or_default().into_iter().chain(also);
        let days = Vec::from_iter(starts.filter(|start| *start > scope.call.now()).map(|start| scope.zone.date(start)));
        for chart in [&self.chart].into_iter().chain(&self.earlier_chart) {
            let mut listed = self.system.appointments(chart, &days).await?;
            listed.retain(|row| rows.iter().all(|known| known.id != row.id));
            rows.extend(listed);
        }
        Ok(rows)
    }

    /// When the appointments that we booked for them begin, where the system must be told which days to list.
    async fn booked_starts(&self) -> Result<Vec<Timestamp>, ToolError> {
        let (system, scope) = (self.system, self.system.scope());
        if !system.capabilities().lists_the_coming_year {
            return Ok(Vec::new());
        }
        let record = RecordKeys { system, keys: &scope.ledger.keys(scope.call).await? }.patient(&self.chart.id);
        let claims = scope.ledger.recall(record.map(|lock| lock.key).as_slice(), scope.call).await?;
        Ok(claims.iter().filter_map(Claim::start).collect())
    }

    pub(super) fn chart_of(&self, row: &Row) -> &Chart {
        self.earlier_chart.as_ref().filter(|earlier| earlier.id == row.chart).unwrap_or(&self.chart)
    }

    pub(super) async fn is_on_senders_phone(&self) -> Result<bool, ToolError> {
        let Some(phone) = &self.system.scope().sender.phone else { return Ok(false) };
        self.on_senders_phone.get_or_try_init(|| self.stands_on(phone)).await.copied()
    }

    /// A chart stands on a phone only if that phone, sent without the CPF, opens it.
    pub(super) async fn stands_on(&self, phone: &Phone) -> Result<bool, ToolError> {
        if self.chart.found_by_phone && self.phone == *phone {
            return Ok(true);
        }
        if self.system.capabilities().finds_by_name {
            return Ok(false);
        }
        match identify(self.system, Facts::of(phone, self.born)).await {
            Ok(charts) => Ok(charts.iter().any(|chart| chart.id == self.chart.id && chart.name == self.chart.name)),
            Err(error) if matches!(error.code, Code::PatientNotFound | Code::PatientAmbiguous) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// For a tool that writes: the ledger keeps a registration from its last use.
    pub(super) async fn renew_registration(&self) {
        let scope = self.system.scope();
        if let Some(registration) = &self.registration {
            scope.ledger.renew(registration, scope.call).await;
        }
    }

    /// The ledger's claims for this patient that may be about these appointments.
    pub(super) async fn claims_on(&self, rows: &[&Row]) -> Result<Vec<Claim>, ToolError> {
        let scope = self.system.scope();
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let (keys, charts) = (&scope.ledger.keys(scope.call).await?, self.chart_ids());
        let (people, records) = (self.people(keys), RecordKeys { system: self.system, keys });
        // The sender's records still know an appointment that staff moved to another time.
        let times = rows.iter().flat_map(|row| charts.iter().map(|chart| records.time(chart, row.start)));
        let claims = scope.ledger.recall(&Vec::from_iter(times.chain(people.senders.clone())), scope.call).await?;
        Ok(claims.into_iter().filter(|claim| people.is_patient_of(&claim.intent)).collect())
    }
}
