use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, calendar_arguments, chart_arguments, definition, parse};
use crate::{charts, provider::Kind};

const TOOL: Tool = Tool::new("confirmar", ToolEffect::Adds, results::write);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const DESCRIPTION: &str = "Confirma a presença em um agendamento, quando o paciente responde a um lembrete que vai. Só um \
    de hoje ao próximo dia útil; na dúvida, pergunte.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    settings.reminders.then(|| match kind {
        Kind::Calendar { can, .. } => definition(TOOL, DESCRIPTION, calendar_arguments::own_appointment, can),
        Kind::Charts(can) => definition(TOOL, DESCRIPTION, chart_arguments::own_appointment, can),
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic.confirm(parse(clinic.scope, calendar_arguments::own_appointment, clinic.capabilities, given)?).await
        }
        System::Charts(system) => {
            charts::confirm(
                system,
                parse(system.scope(), chart_arguments::own_appointment, system.capabilities(), given)?,
            )
            .await
        }
    }
}
