//! Patients whom we registered in a system that may never find them again. The ledger keeps their ids.

use agenda_domain::{
    Code, ToolError,
    ledger::{Claim, Keys},
    registration::{Facts, registered_on},
    values::Phone,
};

use super::{
    Chart, ChartSystem, SEVERAL_PATIENTS,
    identification::{MustKnow, find_charts, finds_nobody, only_one, refusal},
    person::Person,
};

pub(super) const SOMEBODY_ELSES: (Code, &str) =
    (Code::PatientMismatch, "a clínica não confirmou o cadastro deste paciente. Encaminhe-o à recepção.");

/// The one registration of ours that fits a call.
struct Registered<'a, 'k> {
    system: &'a dyn ChartSystem,
    claim: Claim,
    keys: &'k Keys,
}

/// Adds what the ledger knows to what the search for a chart gave.
pub(super) async fn with_registered<'a>(
    system: &'a dyn ChartSystem,
    facts: Facts<'_>,
    charted: Result<Person<'a>, ToolError>,
) -> Result<Person<'a>, ToolError> {
    let scope = system.scope();
    let keys = &scope.ledger.keys(scope.call).await?;
    let mut claims = registered_on(facts.phone, keys, scope.ledger, scope.call).await?;
    claims.retain(|claim| facts.fit(claim, keys));
    if claims.iter().any(|claim| facts.has_a_name_like(claim, keys)) {
        claims.retain(|claim| facts.has_a_name_like(claim, keys));
    }
    let Some(claim) = claims.pop() else { return charted };
    let registered = Registered { system, claim, keys };
    match charted {
        _ if !claims.is_empty() => Err(refusal(system, SEVERAL_PATIENTS)),
        Ok(person) => registered.join(person).await,
        Err(error) if error.code == Code::PatientAmbiguous => registered.among_several(facts).await,
        Err(_) => registered.alone(facts).await,
    }
}

impl<'a> Registered<'a, '_> {
    async fn alone(self, facts: Facts<'_>) -> Result<Person<'a>, ToolError> {
        let chart = self.verified(self.open(facts.phone).await?, facts.phone)?;
        Ok(Person::of(self.system, chart, facts).registered_by(self.claim, None))
    }

    /// A chart and a registration both fit the call. They are one person if staff made the chart of the registration.
    async fn join(self, person: Person<'a>) -> Result<Person<'a>, ToolError> {
        let charted = Facts { name: person.chart.name.as_ref(), ..Facts::of(&person.phone, person.born) };
        let earlier_chart = if self.is_that_of(&person.chart) {
            None
        } else if !self.is_proved_by(charted) {
            return Err(refusal(self.system, SEVERAL_PATIENTS));
        } else {
            match self.open(&person.phone).await {
                Ok(chart) if chart.id == person.chart.id => None,
                Ok(chart) => Some(self.verified(chart, &person.phone)?),
                // A pre-registration that was completed may be closed.
                Err(error) if error.code == Code::AuthenticationError || finds_nobody(&error) => None,
                Err(error) => return Err(error),
            }
        };
        Ok(person.registered_by(self.claim, earlier_chart))
    }

    /// Several charts share the phone. The name picks the registration, and its birth date tells whether it has one of them.
    async fn among_several(self, facts: Facts<'_>) -> Result<Person<'a>, ToolError> {
        if facts.born.is_some() || facts.name.is_none() && facts.cpf.is_none() {
            return Err(refusal(self.system, SEVERAL_PATIENTS));
        }
        let (system, claim) = (self.system, self.claim.clone());
        let person = self.alone(facts).await?;
        let known = Facts { name: person.chart.name.as_ref(), ..Facts::of(facts.phone, person.born) };
        match find_charts(system, known, MustKnow::Nothing).await.and_then(|people| only_one(system, &known, people)) {
            Ok(charted) => Ok(charted.registered_by(claim, Some(person.chart))),
            Err(error) if matches!(error.code, Code::PatientNotFound | Code::PatientMismatch) => Ok(person),
            Err(error) => Err(error),
        }
    }

    async fn open(&self, phone: &Phone) -> Result<Chart, ToolError> {
        self.system.open_registration(self.claim.result_id().unwrap_or_default(), phone).await
    }

    /// The clinic's key alone opens anybody's chart, so one is kept only if it is the very person's whom we registered.
    fn verified(&self, chart: Chart, phone: &Phone) -> Result<Chart, ToolError> {
        let shown = Facts { name: chart.name.as_ref(), ..Facts::of(phone, chart.born) };
        let is_that_person = self.is_that_of(&chart) && self.is_proved_by(shown);
        if is_that_person { Ok(chart) } else { Err(refusal(self.system, SOMEBODY_ELSES)) }
    }

    fn is_that_of(&self, chart: &Chart) -> bool {
        self.claim.result_id().is_some_and(|id| self.system.chart_id(id) == chart.id)
    }

    fn is_proved_by(&self, facts: Facts) -> bool {
        facts.born.is_some() && facts.name.is_some() && facts.fit(&self.claim, self.keys)
    }
}
