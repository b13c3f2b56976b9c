//! The tools. Each is one file, and one line of [`ALL`].
//!
//! The model pays for a tool's description at every turn, so it says only when to call the tool. What to do with an
//! outcome is said once, in the result's message.

mod agendar;
mod cadastrar;
mod calendar_arguments;
mod cancelar;
mod chart_arguments;
mod confirmar;
mod consultar_agendamentos;
mod consultar_catalogo;
mod consultar_horarios;
mod encaminhar;
mod remarcar;

use agenda_domain::{Answer, Arguments, Call, Settings, Tool, ToolDefinition, ToolError, sender::Sender};
use agenda_reception::Reception;
use futures_util::future::BoxFuture;
use serde_json::Value;

use crate::{calendar::CalendarClinic, charts::ChartSystem, provider::Kind, scope::Scope};

const ALL: &[ToolFile] = &[
    agendar::FILE,
    consultar_horarios::FILE,
    consultar_catalogo::FILE,
    cadastrar::FILE,
    consultar_agendamentos::FILE,
    cancelar::FILE,
    remarcar::FILE,
    confirmar::FILE,
    encaminhar::FILE,
];

/// What each tool's file supplies.
pub(crate) struct ToolFile {
    tool: Tool,
    /// `None` at a clinic that does not offer it.
    define: fn(Kind, &Settings) -> Option<ToolDefinition>,
    pub run: Run,
}

type Running<'a> = BoxFuture<'a, Result<Answer, ToolError>>;

pub(crate) enum Run {
    OnTheSystem(for<'a> fn(System<'a>, Value) -> Running<'a>),
    /// It needs neither the provider nor the profile, so it works while they are down.
    AtReception(for<'a> fn(&'a Reception, &'a Settings, &'a Sender, &'a Call, Value) -> Running<'a>),
}

/// The clinic's system, as a tool is handed it.
#[derive(Clone, Copy)]
pub(crate) enum System<'a> {
    Calendar(CalendarClinic<'a>),
    Charts(&'a dyn ChartSystem),
}

impl<'a> System<'a> {
    pub(crate) fn scope(self) -> Scope<'a> {
        match self {
            Self::Calendar(clinic) => clinic.scope,
            Self::Charts(system) => system.scope(),
        }
    }
}

pub(crate) fn offered(kind: Kind, settings: &Settings) -> Vec<ToolDefinition> {
    ALL.iter().filter_map(|file| (file.define)(kind, settings)).collect()
}

pub(crate) fn file_of(tool: Tool) -> &'static ToolFile {
    ALL.iter().find(|file| file.tool.name() == tool.name()).expect("a tool is offered from this table")
}

/// Reads a tool's arguments on one kind of system, whose capabilities say which it takes.
type Read<Can, Request> = fn(&mut Arguments, Can) -> Option<Request>;

fn definition<Can: Copy + Send + Sync + 'static, Request: 'static>(
    tool: Tool,
    description: &str,
    read: Read<Can, Request>,
    can: Can,
) -> ToolDefinition {
    ToolDefinition::new(tool, description, move |arguments| read(arguments, can))
}

fn parse<Can: Copy, Request>(
    scope: Scope,
    read: Read<Can, Request>,
    can: Can,
    given: Value,
) -> Result<Request, ToolError> {
    Arguments::parse(|arguments| read(arguments, can), given, scope.settings, scope.sender, scope.call.now())
}
