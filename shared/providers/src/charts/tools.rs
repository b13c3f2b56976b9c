//! The tools that a chart system offers, and which function runs each.

use agenda_domain::{Answer, Arguments, Settings, Tool, ToolDefinition, ToolError};
use serde_json::Value;

use super::{
    Capabilities, ChartSystem, book, browse, cancel, confirm, list_own, register,
    requests::{
        BookingRequest, CatalogRequest, ChangeRequest, ListRequest, MoveRequest, RegistrationRequest, SearchRequest,
    },
    reschedule, search, slots_unreadable,
};
use crate::definitions::{NO_SLOTS, OFFER_ONLY_THESE, booking_purpose, self_service_purposes};

type Read<R> = fn(&mut Arguments, Capabilities) -> Option<R>;

pub(crate) async fn run(system: &dyn ChartSystem, tool: Tool, arguments: Value) -> Result<Answer, ToolError> {
    match tool {
        Tool::Agendar => book(system, parse(system, BookingRequest::read, arguments)?).await,
        Tool::ConsultarHorarios if system.capabilities().only_holds => Err(slots_unreadable(system)),
        Tool::ConsultarHorarios => search(system, parse(system, SearchRequest::read, arguments)?).await,
        Tool::ConsultarCatalogo => browse(system, parse(system, CatalogRequest::read, arguments)?).await,
        Tool::ConsultarAgendamentos => list_own(system, parse(system, ListRequest::read, arguments)?).await,
        Tool::Cadastrar => register(system, parse(system, RegistrationRequest::read, arguments)?).await,
        Tool::Confirmar => confirm(system, parse(system, ChangeRequest::read, arguments)?).await,
        Tool::Cancelar => cancel(system, parse(system, ChangeRequest::read, arguments)?).await,
        Tool::Remarcar => reschedule(system, parse(system, MoveRequest::read, arguments)?).await,
    }
}

fn parse<R>(system: &dyn ChartSystem, read: Read<R>, given: Value) -> Result<R, ToolError> {
    let (scope, can) = (system.scope(), system.capabilities());
    Arguments::parse_with(|arguments| read(arguments, can), given, scope.settings, scope.sender, scope.call.now())
}

fn define<R: 'static>(can: Capabilities, tool: Tool, read: Read<R>, purpose: impl Into<String>) -> ToolDefinition {
    ToolDefinition::reading(tool, purpose, move |arguments| read(arguments, can))
}

pub(crate) fn offered(can: Capabilities, settings: &Settings) -> Vec<ToolDefinition> {
    let booking = if can.only_holds {
        "Reserva um horário por dez minutos para um paciente já cadastrado; a recepção conclui o agendamento. Chame \
         depois que o paciente confirmar o horário."
    } else if can.has_visits {
        "Agenda uma consulta ou um exame para um paciente já cadastrado. Chame depois que o paciente confirmar um \
         horário de consultar_horarios, copiando slotId, specialtyId e planId. Informe patientName, para que ninguém \
         seja agendado no cadastro de um parente. Se vier instructions, repasse-as ao paciente."
    } else {
        "Agenda uma consulta para um paciente já cadastrado. Chame depois que o paciente confirmar um horário de \
         consultar_horarios, copiando slotId e planId. Para cancelar ou remarcar, encaminhe à recepção."
    };
    let mut tools = vec![define(can, Tool::Agendar, BookingRequest::read, booking_purpose(booking, settings))];
    if can.only_holds {
        tools.push(define(can, Tool::ConsultarHorarios, SearchRequest::read, NO_SLOTS));
        return tools;
    }
    let other_subject = if can.has_exams {
        "de um exame (exam); informe um dos dois"
    } else {
        "de um profissional (professional); informe ao menos um"
    };
    let searching = format!(
        "Lista os primeiros horários livres de uma especialidade (specialty) ou {other_subject}. {OFFER_ONLY_THESE}"
    );
    let browsing = if can.has_visits {
        "Lista as especialidades, os exames, os planos de convênio, os profissionais ou, com specialty, os tipos de \
         consulta (primeira, retorno, por vídeo); com kind preco e specialtyId, dá o preço. Chame para saber o que a \
         clínica atende, ou para achar o planId do convênio do paciente. Com hasMore true, refine query."
    } else {
        "Lista as especialidades, os profissionais, os convênios ou os procedimentos da clínica. Chame para saber o que \
         a clínica atende, ou para achar um planId ou um procedureId. Com hasMore true, refine query."
    };
    tools.push(define(can, Tool::ConsultarHorarios, SearchRequest::read, searching));
    tools.push(define(can, Tool::ConsultarCatalogo, CatalogRequest::read, browsing));
    if can.registers {
        let registering = "Cadastra um paciente novo. Chame só depois de PATIENT_NOT_FOUND, e só se o paciente disser que \
            nunca esteve na clínica; leia os dados de volta para ele antes. Em PATIENT_EXISTS ou LIMIT_REACHED, encaminhe \
            à recepção.";
        tools.push(define(can, Tool::Cadastrar, RegistrationRequest::read, registering));
    }
    tools.extend(self_service_purposes(settings).into_iter().map(|(tool, purpose)| match tool {
        Tool::ConsultarAgendamentos => define(can, tool, ListRequest::read, purpose),
        Tool::Remarcar => define(can, tool, MoveRequest::read, purpose),
        _ => define(can, tool, ChangeRequest::read, purpose),
    }));
    tools
}
