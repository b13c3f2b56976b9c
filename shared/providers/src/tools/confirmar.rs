use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("confirmar", ToolEffect::Adds, results::write);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Confirma a presença em um agendamento, quando o paciente responde a um lembrete que vai. Só o do \
    dia do lembrete. Não serve para agendar.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    settings.reminders.then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, calendar::requests::ChangeRequest::read, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, charts::requests::ChangeRequest::read, can),
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic
                .confirm(parse(clinic.scope, calendar::requests::ChangeRequest::read, clinic.capabilities, given)?)
                .await
        }
        System::Charts(system) => {
            charts::confirm(
                system,
                parse(system.scope(), charts::requests::ChangeRequest::read, system.capabilities(), given)?,
            )
            .await
        }
    }
}
