use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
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
        Kind::Charts(can) if can.registers => Some(definition(TOOL, DESCRIPTION, RegistrationRequest::read, can)),
        _ => None,
    }
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    let System::Charts(system) = system else { return Err(ToolError::not_offered()) };
    charts::register(system, parse(system.scope(), RegistrationRequest::read, system.capabilities(), given)?).await
}
