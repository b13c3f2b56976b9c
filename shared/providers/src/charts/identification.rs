//! Which chart a call means.

use agenda_domain::{Code, ToolError, registration::Facts, values::Phone};

use super::{Capabilities, Chart, ChartSystem, person::Person, pre_registration::with_registered};

const NO_SUCH_NAME: (Code, &str) = (
    Code::PatientNotFound,
    "nenhum cadastro tem esse nome e esse telefone. Confira os dados com o paciente; se ele ainda não tem cadastro, \
     encaminhe-o à recepção.",
);
const MAY_BE_NEW: (Code, &str) = (
    Code::PatientNotFound,
    "nenhum cadastro tem esses dados. Pergunte se o paciente já esteve na clínica. Se já esteve, confira os dados ou \
     encaminhe-o à recepção. Só se nunca esteve, chame cadastrar.",
);
const FOREIGN_PHONE: (Code, &str) = (
    Code::PatientNotFound,
    "esse telefone estrangeiro não serve para achar nem fazer um cadastro. Encaminhe o paciente à recepção.",
);
const MISMATCH: (Code, &str) = (
    Code::PatientMismatch,
    "o cadastro encontrado não confere com o nome ou o nascimento informado. Chame de novo com a data de nascimento \
     (patientBirthDate) e o CPF (patientDocument) de quem será atendido, mantendo patientName, ou encaminhe o paciente à \
     recepção.",
);
pub(crate) const SEVERAL_PATIENTS: (Code, &str) = (
    Code::PatientAmbiguous,
    "mais de um cadastro tem esses dados. Peça a data de nascimento e chame de novo com patientBirthDate; se não bastar, \
     encaminhe o paciente à recepção.",
);
const NAMESAKES: (Code, &str) = (
    Code::PatientAmbiguous,
    "mais de um cadastro tem esses dados. Chame de novo com o nome completo, patientBirthDate e patientDocument; se não \
     bastar, encaminhe o paciente à recepção.",
);

pub(super) fn refusal(system: &dyn ChartSystem, cause: (Code, &str)) -> ToolError {
    system.refused("identificação", cause)
}

pub(super) fn finds_nobody(error: &ToolError) -> bool {
    matches!(error.code, Code::PatientNotFound | Code::PatientAmbiguous | Code::PatientMismatch)
}

/// Whether none of the facts tells against a chart. A CPF opens a guardian's too, so it alone proves nothing.
pub(crate) fn fits(can: Capabilities, facts: &Facts, chart: &Chart) -> bool {
    let born_agrees = facts.born.zip(chart.born).map(|(given, charted)| given == charted);
    let cpf_agrees = facts.cpf.zip(chart.cpf.as_ref()).map(|(given, charted)| given.digits() == charted);
    let names_agree = |given| {
        chart.name.as_ref().map(|charted| charted.likeness(given)).is_some_and(|names| {
            if can.finds_by_name {
                names.is_alike() && cpf_agrees != Some(false)
            } else {
                !names.conflicts(facts.proof(born_agrees))
            }
        })
    };
    born_agrees != Some(false) && facts.name.is_none_or(names_agree)
}

pub(super) fn check_phone(system: &dyn ChartSystem, phone: &Phone) -> Result<(), ToolError> {
    if (system.capabilities().takes_phone)(phone) { Ok(()) } else { Err(refusal(system, FOREIGN_PHONE)) }
}

/// The charts that the facts may mean, whether or not they fit.
pub(crate) async fn identify(system: &dyn ChartSystem, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
    check_phone(system, facts.phone)?;
    system.identify(facts).await
}

/// The one patient whom the facts mean, among the system's charts and those whom we registered.
pub(super) async fn find_person<'a>(system: &'a dyn ChartSystem, facts: Facts<'_>) -> Result<Person<'a>, ToolError> {
    let can = system.capabilities();
    let charted = match find_chart(system, facts).await {
        Err(error) if can.registers && error.code == Code::PatientNotFound && (can.takes_phone)(facts.phone) => {
            Err(refusal(system, MAY_BE_NEW))
        }
        Err(error) if !finds_nobody(&error) => return Err(error),
        charted => charted,
    };
    if can.registers { with_registered(system, facts, charted).await } else { charted }
}

pub(super) async fn find_chart<'a>(system: &'a dyn ChartSystem, facts: Facts<'_>) -> Result<Person<'a>, ToolError> {
    let (can, mut charts) = (system.capabilities(), identify(system, facts).await?);
    charts.retain(|chart| fits(can, &facts, chart));
    match charts.pop() {
        Some(chart) if charts.is_empty() => Ok(Person::of(system, chart, facts)),
        Some(_) => Err(refusal(system, NAMESAKES)),
        None => Err(refusal(system, if can.finds_by_name { NO_SUCH_NAME } else { MISMATCH })),
    }
}
