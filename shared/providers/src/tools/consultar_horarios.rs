use agenda_domain::{
    Answer, Arguments, Settings, SlotQuery, Tool, ToolDefinition, ToolEffect, ToolError, catalog::ProfessionalName,
    results, values::parse_text,
};
use serde_json::Value;

use super::{Run, System, ToolFile, calendar_arguments, chart_arguments, definition, parse};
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
            definition(TOOL, text, on_a_calendar, can)
        }
        Kind::Charts(can) => {
            let subject =
                if can.has_exams { " de specialty, exam ou professional" } else { " de specialty ou professional" };
            let text = if can.only_holds { NO_SLOTS } else { &listing(subject) };
            definition(TOOL, text, on_charts, can)
        }
    })
}

fn on_a_calendar(arguments: &mut Arguments, can: calendar::Capabilities) -> Option<calendar::requests::SearchRequest> {
    let query = SlotQuery::read(arguments);
    let choice = calendar_arguments::choice(
        arguments,
        ["Nome, ou parte. Omita se tanto faz.", "Nome, ou parte: veja consultar_catalogo."],
    );
    let mut moving = None;
    if arguments.settings.has_self_service() {
        moving = arguments
            .declare("appointmentId", "Ao remarcar: o agendamento a trocar.")
            .read(calendar_arguments::parse_id(can));
    }
    Some(calendar::requests::SearchRequest { query, choice, moving })
}

fn on_charts(arguments: &mut Arguments, can: charts::Capabilities) -> Option<charts::requests::SearchRequest> {
    let query = SlotQuery::read(arguments);
    let (has_specialty, has_exam) =
        (arguments.peek("specialty").is_some(), can.has_exams && arguments.peek("exam").is_some());
    let specialty =
        arguments.declare("specialty", "Nome da especialidade, como cardiologia, ou seu código.").read(parse_text);
    let professional = ProfessionalName::read(arguments, "Nome do profissional, ou parte dele. Omita se tanto faz.");
    let plan = chart_arguments::plan_id(arguments, chart_arguments::PLAN);
    let (mut exam, mut visit, mut born, mut sex) = (None, None, None, None);
    if can.has_exams {
        exam = arguments.declare("exam", "Nome ou id do exame, no lugar de specialty.").read(parse_text);
    }
    if can.has_visits {
        let description = "Tipo de consulta da especialidade, como retorno: nome ou id de consultar_catalogo.";
        visit = arguments.declare("visit", description).or_any().read(parse_text);
        born = chart_arguments::birth_date(
            arguments,
            "Nascimento, como DD/MM/AAAA: há profissionais com limite de idade.",
        );
    }
    if can.has_sex_rules {
        sex = arguments.declare(chart_arguments::SEX.0, chart_arguments::SEX.1).read(chart_arguments::parse_sex);
    }
    if visit.is_some() && exam.is_some() {
        arguments.refuse("visit", "só vale com specialty");
    }
    if has_specialty && has_exam || !has_specialty && !has_exam && professional.is_none() {
        let problem = if can.has_exams {
            "ou exam deve ser informado, e só um dos dois"
        } else {
            "ou professional deve ser informado"
        };
        arguments.refuse("specialty", problem);
    }
    Some(charts::requests::SearchRequest { query, specialty, exam, visit, professional, plan, born, sex })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    match system {
        System::Calendar(clinic) => clinic.search(parse(clinic.scope, on_a_calendar, clinic.capabilities, given)).await,
        System::Charts(system) if system.capabilities().only_holds => Err(charts::slots_unreadable(system)),
        System::Charts(system) => {
            charts::search(system, parse(system.scope(), on_charts, system.capabilities(), given)?).await
        }
    }
}
