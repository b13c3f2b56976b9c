use agenda_domain::{Answer, Settings, Tool, ToolDefinition, ToolEffect, ToolError, results};
use serde_json::Value;

use super::{Run, System, ToolFile, definition, parse};
use crate::{calendar, charts, provider::Kind};

const TOOL: Tool = Tool::new("consultar_horarios", ToolEffect::Reads, results::slots);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const NO_SLOTS: &str = "Esta clínica não informa horários livres, e esta ferramenta sempre responde com erro. Combine o \
    horário com o paciente ou com a recepção.";

fn listing(subject: &str) -> String {
    format!(
        "Lista os primeiros horários livres{subject}. Chame antes de oferecer um horário, e ofereça só os que vierem, pelo \
         campo when. Com hasMore true, há outros."
    )
}

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    Some(match kind {
        Kind::Calendar { can, has_hours } => {
            let text = if has_hours || settings.profile.is_some() { &listing("") } else { NO_SLOTS };
            definition(TOOL, text, calendar::requests::SearchRequest::read, can)
        }
        Kind::Charts(can) => {
            let subject =
                if can.has_exams { " de specialty, exam ou professional" } else { " de specialty ou professional" };
            let text = if can.only_holds { NO_SLOTS } else { &listing(subject) };
            definition(TOOL, text, charts::requests::SearchRequest::read, can)
        }
    })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => {
            clinic
                .search(parse(clinic.scope, calendar::requests::SearchRequest::read, clinic.capabilities, given))
                .await
        }
        System::Charts(system) if system.capabilities().only_holds => Err(charts::slots_unreadable(system)),
        System::Charts(system) => {
            charts::search(
                system,
                parse(system.scope(), charts::requests::SearchRequest::read, system.capabilities(), given)?,
            )
            .await
        }
    }
}
