//! The arguments of each tool on a calendar.

use agenda_domain::{
    Arguments, SlotQuery, ToolError,
    booking::{read_additional, read_notes},
    catalog::ProfessionalName,
    owner,
    practice::{Practice, Professional, Service, Visit},
    values::{Name, Phone, parse_integer, parse_text, unescape},
};
use jiff::{SignedDuration, Timestamp};

use super::Capabilities;

/// A later end is a slip in its date.
const LONGEST_VISIT: SignedDuration = SignedDuration::from_hours(8);

pub(crate) type Owner = owner::Owner<Name>;

#[derive(Clone, Copy)]
pub(crate) struct Times {
    pub start: Timestamp,
    pub end: Option<Timestamp>,
}

/// With whom and for what. Only a clinic with a profile has the choice.
#[derive(Default)]
pub(crate) struct Choice {
    professional: Option<ProfessionalName>,
    service: Option<String>,
}

pub(crate) struct BookingRequest {
    pub choice: Choice,
    pub additional: bool,
    pub times: Times,
    pub title: Option<String>,
    pub notes: Option<String>,
    pub name: Name,
    pub phone: Option<Phone>,
    pub contact_id: Option<u64>,
}

pub(crate) struct SearchRequest {
    pub query: SlotQuery,
    pub choice: Choice,
    /// The appointment for which a new time is sought.
    pub moving: Option<String>,
}

pub(crate) struct ListRequest {
    pub owner: Owner,
}

pub(crate) struct ChangeRequest {
    pub owner: Owner,
    pub id: String,
}

pub(crate) struct MoveRequest {
    pub appointment: ChangeRequest,
    pub choice: Choice,
    pub times: Times,
}

impl Choice {
    fn read(arguments: &mut Arguments, [professional, service]: [&str; 2]) -> Self {
        if arguments.settings.profile.is_none() {
            return Self::default();
        }
        let professional = ProfessionalName::read(arguments, professional);
        Self { professional, service: arguments.declare("service", service).read(parse_text) }
    }

    pub(super) fn named<'a>(
        &self,
        practice: &'a Practice,
    ) -> Result<(Option<&'a Professional>, Option<&'a Service>), ToolError> {
        let service = self.service.as_deref().map(|name| practice.pick_service(Some(name)));
        Ok((practice.pick_professional(self.professional.as_ref())?, service.transpose()?.flatten()))
    }

    /// A new visit, and its professional if one was named.
    pub(super) fn visit<'a>(&self, practice: &'a Practice) -> Result<(Visit<'a>, Option<&'a Professional>), ToolError> {
        let professional = practice.pick_professional(self.professional.as_ref())?;
        Ok((practice.visit(professional, practice.pick_service(self.service.as_deref())?)?, professional))
    }
}

impl Times {
    fn read(arguments: &mut Arguments, can: Capabilities, end_description: &str) -> Option<Self> {
        let zone = &arguments.settings.zone;
        let start = arguments.declare("startAt", "Início, como AAAA-MM-DDTHH:MM, no horário da clínica.");
        let start = start.required().read(|text| zone.parse_instant(text));
        let mut end = None;
        match (can.takes_row_fields, &arguments.settings.profile) {
            (true, None) => end = arguments.declare("endAt", end_description).read(|text| zone.parse_instant(text)),
            (true, Some(_)) => arguments.declare("endAt", "Omita.").unused(),
            (false, _) => {}
        }
        let start = start?;
        arguments.refuse_if_past("startAt", start);
        match end {
            Some(end) if end <= start => arguments.refuse("endAt", "deve ser depois do início"),
            Some(end) if end > start + LONGEST_VISIT => {
                arguments.refuse("endAt", "deve ficar a no máximo 8 horas do início; confira a data, ou omita-o");
            }
            _ => {}
        }
        Some(Self { start, end })
    }
}

fn parse_id(can: Capabilities) -> impl Fn(&str) -> Result<String, &'static str> {
    move |text| if can.has_numeric_ids { parse_integer(text).map(|id| id.to_string()) } else { parse_text(text) }
}

impl BookingRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let times = Times::read(arguments, can, "Fim. Se omitido, vale a duração padrão.");
        let mut title = None;
        if can.takes_row_fields {
            let given =
                arguments.declare("title", "Troca o título da agenda (serviço e nome). Omita; o motivo vai em notes.");
            title = given.read(|text| parse_text(&unescape(text)));
            arguments.declare("clinicId", "Omita.").unused();
        }
        let sender = arguments.sender;
        let strays = [("name", "patientName"), ("phone", "patientPhone"), ("phone", "phone")];
        let (name, phone, contact_id) = arguments.object(("patient", "Quem será atendido."), &strays, |patient| {
            let name = patient.declare("name", "Nome completo.").required().read(Name::parse);
            let phone = patient.declare("phone", "Telefone com DDD. Se omitido, o de quem conversa.");
            let (phone, mut contact_id) = (phone.read(|text| sender.parse_phone(text)), None);
            if can.takes_row_fields {
                patient.declare("id", "Id do contato. Só se o fluxo o fornecer.").unused();
                contact_id = patient.peek("id").and_then(|id| parse_integer(&id).ok());
                patient.declare("document", "Omita.").unused();
            }
            (name, phone, contact_id)
        });
        let choice = Choice::read(arguments, ["O do horário escolhido.", "O do horário escolhido."]);
        let (notes, additional) = (read_notes(arguments), read_additional(arguments));
        let phone = phone.or(sender.phone.clone());
        Some(Self { choice, additional, times: times?, title, notes, name: name?, phone, contact_id })
    }
}

impl SearchRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let query = SlotQuery::read(arguments);
        let choice = Choice::read(
            arguments,
            ["Nome, ou parte. Omita se tanto faz.", "Nome, ou parte: veja consultar_catalogo."],
        );
        let mut moving = None;
        if arguments.settings.has_self_service() {
            moving = arguments.declare("appointmentId", "Ao remarcar: o agendamento a trocar.").read(parse_id(can));
        }
        Some(Self { query, choice, moving })
    }
}

impl ListRequest {
    pub(crate) fn read(arguments: &mut Arguments, _: Capabilities) -> Option<Self> {
        Some(Self { owner: Owner::read(arguments, ("patientName", "Nome completo, como foi agendado."), Name::parse)? })
    }
}

impl ChangeRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let id = arguments.declare("appointmentId", "O id do agendamento.").required().read(parse_id(can));
        Some(Self { owner: ListRequest::read(arguments, can)?.owner, id: id? })
    }
}

impl MoveRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let appointment = ChangeRequest::read(arguments, can);
        let times = Times::read(arguments, can, "Novo fim. Se omitido, a duração não muda.");
        let choice = Choice::read(arguments, ["Só para trocá-lo.", "Só para trocá-lo."]);
        Some(Self { appointment: appointment?, choice, times: times? })
    }
}
