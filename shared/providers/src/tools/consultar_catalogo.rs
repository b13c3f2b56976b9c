use agenda_domain::{
    Answer, Arguments, Settings, Tool, ToolDefinition, ToolEffect, ToolError,
    catalog::{CatalogItem, CatalogQuery, facts_query},
    practice::Practice,
    profile::Fact,
    results,
    values::parse_text,
};
use serde_json::Value;

use super::{Run, System, ToolFile, chart_arguments, definition, parse};
use crate::{
    charts::{
        self, CatalogKind,
        requests::{CatalogRequest, CatalogSubject, Plan},
    },
    provider::Kind,
};

const TOOL: Tool = Tool::new("consultar_catalogo", ToolEffect::Reads, results::catalog);
pub(super) const FILE: ToolFile =
    ToolFile { tool: TOOL, define, run: Run::OnTheSystem(|system, given| Box::pin(run(system, given))) };

const ON_A_CALENDAR: &str = "Lista os profissionais, ou os serviços com duração e preço.";
const WITH_VISITS: &str = "Lista o que a clínica atende, e acha o planId de um convênio. Com specialty, kind consultas dá os \
    tipos de consulta; com specialtyId, kind preco dá o preço. Com hasMore true, refine query.";
const WITH_PROCEDURES: &str =
    "Lista o que a clínica atende, e acha um planId ou um procedureId. Com hasMore true, refine query.";
const FACTS: &str =
    " Para endereço, convênios, horários e outras dúvidas, use kind informacoes: não invente a resposta.";

fn define(kind: Kind, settings: &Settings) -> Option<ToolDefinition> {
    let described = |lists: &str| format!("{lists}{}", if settings.profile.is_some() { FACTS } else { "" });
    match kind {
        // The router does not read the profile, so with one set, all that it may bring is offered.
        Kind::Calendar { .. } => {
            settings.profile.is_some().then(|| definition(TOOL, &described(ON_A_CALENDAR), on_a_calendar, ()))
        }
        Kind::Charts(can) if can.only_holds => None,
        Kind::Charts(can) => {
            let lists = if can.has_visits { WITH_VISITS } else { WITH_PROCEDURES };
            Some(definition(TOOL, &described(lists), on_charts, can))
        }
    }
}

type Items = fn(&Practice) -> Vec<CatalogItem>;

fn on_a_calendar(arguments: &mut Arguments, (): ()) -> Option<CatalogQuery<Items>> {
    let kinds: [(_, Items); 2] =
        [("profissionais", Practice::professional_items), ("servicos", Practice::service_items)];
    CatalogQuery::read(arguments, &kinds)
}

fn on_charts(arguments: &mut Arguments, can: charts::Capabilities) -> Option<CatalogRequest> {
    let kinds = [
        ("especialidades", CatalogSubject::List(CatalogKind::Specialties), true),
        ("exames", CatalogSubject::List(CatalogKind::Exams), can.has_exams),
        ("convenios", CatalogSubject::List(CatalogKind::Plans), true),
        ("profissionais", CatalogSubject::List(CatalogKind::Professionals), true),
        ("procedimentos", CatalogSubject::List(CatalogKind::Procedures), !can.has_visits),
        ("consultas", CatalogSubject::Visits, can.has_visits),
        ("preco", CatalogSubject::Price, can.has_visits),
    ];
    let kinds = Vec::from_iter(kinds.into_iter().filter_map(|(word, kind, has)| has.then_some((word, kind))));
    let query = CatalogQuery::read(arguments, &kinds);
    if !can.has_visits {
        return Some(CatalogRequest { query: query?, of: String::new(), plan: None });
    }
    let specialty =
        arguments.declare("specialty", "Para kind consultas: o nome ou o código da especialidade.").read(parse_text);
    let procedure = arguments.declare("specialtyId", "Para kind preco: o specialtyId de um horário.").read(parse_text);
    let (plan, query) = (chart_arguments::plan_id(arguments, chart_arguments::PLAN).and_then(Plan::id), query?);
    let (name, of) = match query.kind {
        CatalogSubject::Visits => ("specialty", specialty),
        CatalogSubject::Price => ("specialtyId", procedure),
        CatalogSubject::List(_) => return Some(CatalogRequest { query, of: String::new(), plan }),
    };
    if of.is_none() {
        arguments.refuse(name, "é obrigatório para esse kind");
    }
    Some(CatalogRequest { query, of: of?, plan })
}

async fn run(system: System<'_>, given: Value) -> Result<Answer, ToolError> {
    let scope = system.scope();
    match (parse(scope, |arguments, ()| Some(facts_query(arguments)), (), given.clone())?, system) {
        (Some(query), _) => Ok(facts(system, &query)),
        (None, System::Calendar(clinic)) => {
            let query = parse(scope, on_a_calendar, (), given)?;
            Ok(query.answer(&(query.kind)(clinic.practice)))
        }
        (None, System::Charts(system)) => {
            charts::browse(system, parse(scope, on_charts, system.capabilities(), given)?).await
        }
    }
}

/// A calendar adds two from its own rules.
fn facts(system: System, query: &str) -> Answer {
    let scope = system.scope();
    let mut facts = scope.facts.to_vec();
    if let System::Calendar(clinic) = system {
        facts.extend(clinic.practice.facts(scope.zone.date(scope.call.now())));
    }
    let item = |Fact { name, text }| CatalogItem { text: Some(text), ..CatalogItem::named(name) };
    Answer::Catalog {
        items: Fact::matching(facts, query).into_iter().map(item).collect(),
        has_more: false,
        message: None,
    }
}
