//! Which chart a call means, and what a stranger must know for a chart to exist at all.

use agenda_domain::{
    Code, ToolError,
    ledger::Guess,
    registration::Facts,
    values::{Cpf, Name, Phone},
};

use super::{Capabilities, Chart, ChartSystem, person::Person, pre_registration::with_registered};

const NOBODY: &str = "nenhum cadastro tem esses dados.";
const ASK_FOR_PROOF: &str = "Chame de novo com o nome completo (patientName) e o nascimento (patientBirthDate) ou o CPF \
    (patientDocument) de quem será atendido, se faltaram.";
const CHECK_THE_FACTS: &str = "Confira os dados com o paciente; se ele ainda não tem cadastro, encaminhe-o à recepção.";
const MAY_BE_NEW: &str = "Pergunte se o paciente já esteve na clínica. Se já esteve, confira os dados ou encaminhe-o à \
    recepção. Só se nunca esteve, chame cadastrar.";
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
    "mais de um cadastro tem esses dados. Chame de novo com o nome completo (patientName), patientBirthDate e \
     patientDocument; se não bastar, encaminhe o paciente à recepção.",
);

/// What a call must know of a chart that does not stand on its sender's phone. Any other is as if it did not exist.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MustKnow {
    Nothing,
    BirthDate,
    /// And its birth date or its CPF.
    Name,
}

impl MustKnow {
    /// Whether the call gives enough. The facts have yet to be compared.
    pub(super) fn is_given_in(self, facts: &Facts) -> bool {
        match self {
            Self::Nothing => true,
            Self::BirthDate => facts.born.is_some(),
            Self::Name => facts.name.is_some() && (facts.born.is_some() || facts.cpf.is_some()),
        }
    }

    fn is_known_of(self, person: &Person, facts: &Facts) -> bool {
        let chart = &person.chart;
        let is_proved = chart.was_matched
            || facts.born.is_some() && facts.born == chart.born
            || facts.cpf.is_some() && facts.cpf.map(Cpf::digits) == chart.cpf.as_deref();
        self == Self::Nothing
            || self.is_given_in(facts) && is_proved && fits(person.system.capabilities(), facts, chart)
    }
}

pub(super) fn refusal(system: &dyn ChartSystem, cause: (Code, &str)) -> ToolError {
    system.refused("identificação", cause)
}

fn not_found(system: &dyn ChartSystem, must_know: MustKnow) -> ToolError {
    let next = if system.capabilities().registers { MAY_BE_NEW } else { CHECK_THE_FACTS };
    let what = match must_know {
        MustKnow::Name => format!("{NOBODY} {ASK_FOR_PROOF} {next}"),
        _ => format!("{NOBODY} {next}"),
    };
    refusal(system, (Code::PatientNotFound, &what))
}

pub(super) fn finds_nobody(error: &ToolError) -> bool {
    matches!(error.code, Code::PatientNotFound | Code::PatientAmbiguous | Code::PatientMismatch)
}

/// Whether none of the facts tells against a chart. A CPF opens a guardian's too, so it alone proves nothing.
pub(crate) fn fits(can: Capabilities, facts: &Facts, chart: &Chart) -> bool {
    let born_agrees = facts.born.zip(chart.born).map(|(given, charted)| given == charted);
    let cpf_agrees = facts.cpf.zip(chart.cpf.as_ref()).map(|(given, charted)| given.digits() == charted);
    let proof = Facts { cpf: facts.cpf.filter(|_| cpf_agrees == Some(true)), ..*facts }.proof(born_agrees);
    let names_agree = |given| {
        chart.name.as_ref().map(|charted| charted.likeness(given)).is_some_and(|names| {
            if can.finds_by_name { names.is_alike() && cpf_agrees != Some(false) } else { !names.conflicts(proof) }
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

/// The patient of an `agendar`. A workflow that sends neither header vouches for what its agent gives.
pub(super) async fn find_patient<'a>(system: &'a dyn ChartSystem, facts: Facts<'_>) -> Result<Person<'a>, ToolError> {
    let (sender, can) = (system.scope().sender, system.capabilities());
    let is_own_phone = sender.phone.as_ref() == Some(facts.phone);
    let find = async |facts, must_know| only_one(system, &facts, find_people(system, facts, must_know).await?);
    if !sender.has_a_header || is_own_phone && !(can.cpf_overrules_phone && facts.cpf.is_some()) {
        return find(facts, MustKnow::Nothing).await;
    }
    let as_a_stranger = async {
        match find(facts, MustKnow::Name).await {
            Err(error) if finds_nobody(&error) && !is_own_phone => Err(not_found(system, MustKnow::Name)),
            found => found,
        }
    };
    check_phone(system, facts.phone)?;
    match as_a_guess(system, facts, &[Code::PatientNotFound], Box::pin(as_a_stranger)).await {
        // The sender's own phone is never blocked, but a CPF beside it would be one more guess.
        Err(spent) if spent.code == Code::LimitReached && is_own_phone => {
            find(Facts { cpf: None, ..facts }, MustKnow::Nothing).await
        }
        found => found,
    }
}

/// Counts a look-up that ends in one of the `wrong` codes, and makes none once too many did.
pub(super) async fn as_a_guess<T>(
    system: &dyn ChartSystem,
    facts: Facts<'_>,
    wrong: &[Code],
    look_up: impl Future<Output = Result<T, ToolError>>,
) -> Result<T, ToolError> {
    let (scope, born) = (system.scope(), facts.born.map(|born| born.to_string()));
    let given =
        [facts.name.map(Name::as_given), born.as_deref(), facts.cpf.map(Cpf::digits)].map(Option::unwrap_or_default);
    let guess = Guess::about(facts.phone, &given, scope.sender, &scope.ledger.keys(scope.call).await?);
    let was_wrong = |answer: &Result<T, ToolError>| answer.as_ref().is_err_and(|error| wrong.contains(&error.code));
    scope.ledger.limit_guess(guess, look_up, was_wrong, scope.call).await
}

/// Every patient whom the facts fit, among the system's charts and those whom we registered. There is at least one.
pub(super) async fn find_people<'a>(
    system: &'a dyn ChartSystem,
    facts: Facts<'_>,
    must_know: MustKnow,
) -> Result<Vec<Person<'a>>, ToolError> {
    let charted = find_charts(system, facts, must_know).await;
    if !system.capabilities().pre_registers || charted.as_ref().is_err_and(|error| !finds_nobody(error)) {
        return charted;
    }
    let is_own_phone = system.scope().sender.phone.as_ref() == Some(facts.phone);
    if !is_own_phone && !must_know.is_given_in(&facts) {
        return charted;
    }
    Ok(vec![with_registered(system, facts, charted.and_then(|people| only_one(system, &facts, people))).await?])
}

pub(super) async fn find_charts<'a>(
    system: &'a dyn ChartSystem,
    facts: Facts<'_>,
    must_know: MustKnow,
) -> Result<Vec<Person<'a>>, ToolError> {
    check_phone(system, facts.phone)?;
    let charts = match system.identify(facts).await {
        Err(error) if error.code == Code::PatientNotFound => Vec::new(),
        charts => charts?,
    };
    let mut people = Vec::new();
    for person in charts.into_iter().map(|chart| Person::of(system, chart, facts)) {
        if must_know.is_known_of(&person, &facts) || person.is_on_senders_phone().await? {
            people.push(person);
        }
    }
    if people.is_empty() {
        return Err(not_found(system, must_know));
    }
    people.retain(|person| fits(system.capabilities(), &facts, &person.chart));
    if people.is_empty() { Err(refusal(system, MISMATCH)) } else { Ok(people) }
}

/// Among relatives whom nothing tells against, the one whom the birth date, and then the name, speaks for.
pub(super) fn only_one<'a>(
    system: &dyn ChartSystem,
    facts: &Facts,
    mut people: Vec<Person<'a>>,
) -> Result<Person<'a>, ToolError> {
    let signs: [&dyn Fn(&Chart) -> bool; 2] = [&|chart| facts.born.is_some() && chart.born == facts.born, &|chart| {
        chart.name.as_ref().zip(facts.name).is_some_and(|(charted, given)| charted.likeness(given).is_alike())
    }];
    for speaks_for in signs.into_iter().filter(|_| !system.capabilities().finds_by_name) {
        if people.iter().any(|person| speaks_for(&person.chart)) {
            people.retain(|person| speaks_for(&person.chart));
        }
    }
    people.pop().filter(|_| people.is_empty()).ok_or_else(|| refusal(system, NAMESAKES))
}
