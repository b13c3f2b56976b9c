//! `cadastrar`.

use agenda_domain::{
    Answer, Code, ToolError,
    registration::{self, Facts, Registrar},
};

use super::{
    Chart, ChartSystem, fits,
    identification::{as_a_guess, check_phone},
    requests::RegistrationRequest,
};

struct NewPatient<'a> {
    system: &'a dyn ChartSystem,
    request: &'a RegistrationRequest,
}

pub(crate) async fn register(system: &dyn ChartSystem, request: RegistrationRequest) -> Result<Answer, ToolError> {
    check_phone(system, &request.phone)?;
    let scope = system.scope();
    let (keys, patient) = (scope.ledger_keys().await?, NewPatient { system, request: &request });
    let registering = registration::register(patient, request.facts(), scope.sender, &keys, scope.ledger, scope.call);
    if !scope.sender.has_a_header || scope.sender.phone.is_some() {
        return registering.await;
    }
    // A duplicate tells that the phone and the birth date are a patient's, and a refusal that they are not.
    as_a_guess(system, request.facts(), &[Code::PatientExists, Code::LimitReached], registering).await
}

impl Registrar for NewPatient<'_> {
    async fn has_a_chart(&self) -> Result<bool, ToolError> {
        let facts = Facts { cpf: None, ..self.request.facts() };
        // A chart that shows no name may well be this patient's.
        let may_be_theirs = |chart: &Chart| {
            let facts = Facts { name: facts.name.filter(|_| chart.name.is_some()), ..facts };
            fits(self.system.capabilities(), &facts, chart)
        };
        match self.system.identify(facts).await {
            Ok(charts) => Ok(charts.iter().any(may_be_theirs)),
            Err(error) if error.code == Code::PatientNotFound => Ok(false),
            Err(error) => Err(error),
        }
    }

    async fn knows_the_cpf(&self) -> Result<bool, ToolError> {
        self.system.knows_cpf(&self.request.cpf).await
    }

    async fn register(&self) -> Result<String, ToolError> {
        self.system.register(self.request).await
    }
}
