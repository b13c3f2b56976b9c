use agenda_domain::{Answer, Arguments, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results, values::Name};
use serde_json::Value;

use super::{Run, System, ToolFile, chart_arguments, definition, parse};
use crate::{
    charts::{self, requests::RegistrationRequest},
    provider::Kind,
};

const TOOL: Tool = Tool::new("cadastrar", ToolEffect::Adds, results::registration);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Cadastra um paciente novo. Chame só depois de PATIENT_NOT_FOUND, e só se o paciente disser que \
    nunca esteve na clínica; antes, leia os dados de volta para ele.";

fn define(kind: Kind, _: &Settings) -> Option<ToolDefinition> {
    match kind {
        Kind::Charts(can) if can.registers => Some(definition(TOOL, DESCRIPTION, on_charts, can)),
        _ => None,
    }
}

fn on_charts(arguments: &mut Arguments, _: charts::Capabilities) -> Option<RegistrationRequest> {
    let (zone, now) = (&arguments.settings.zone, arguments.now);
    let name = arguments.declare("patientName", "Nome completo de quem será atendido.").required();
    let name = name.read(|text| {
        Name::parse(text).and_then(|name| name.has_a_surname().then_some(name).ok_or("deve ter nome e sobrenome"))
    });
    let born = arguments
        .declare(chart_arguments::BIRTH_DATE.0, "Nascimento, como DD/MM/AAAA.")
        .required()
        .read(|text| zone.parse_birth_date(text, now));
    let sex =
        arguments.declare(chart_arguments::SEX.0, chart_arguments::SEX.1).required().read(chart_arguments::parse_sex);
    let cpf =
        arguments.declare("patientDocument", "CPF de quem será atendido, e não o do responsável.").required().cpf();
    let phone = chart_arguments::patient_phone(arguments, "Celular com DDD: o de quem está conversando.");
    if arguments.sender.phone.is_some() && phone != arguments.sender.phone {
        arguments.forbid("Só é possível fazer um cadastro no telefone de quem está conversando.");
    }
    Some(RegistrationRequest { name: name?, born: born?, sex: sex?, cpf: cpf?, phone: phone? })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    let System::Charts(system) = system else { return Err(ToolError::not_offered()) };
    charts::register(system, parse(system.scope(), on_charts, system.capabilities(), given)?).await
}
