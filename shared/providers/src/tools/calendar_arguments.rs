//! Arguments that several tools take on a calendar.

use agenda_domain::{
    Arguments,
    catalog::ProfessionalName,
    values::{Name, parse_integer, parse_text},
};
use jiff::SignedDuration;

use crate::calendar::{
    Capabilities,
    requests::{ChangeRequest, Choice, Requester, Times},
};

/// A later end is a slip in its date.
const LONGEST_VISIT: SignedDuration = SignedDuration::from_hours(8);

pub(super) fn choice(arguments: &mut Arguments, [professional, service]: [&str; 2]) -> Choice {
    if arguments.settings.profile.is_none() {
        return Choice::default();
    }
    let professional = ProfessionalName::read(arguments, professional);
    Choice { professional, service: arguments.declare("service", service).read(parse_text) }
}

pub(super) fn times(arguments: &mut Arguments, can: Capabilities, end_description: &str) -> Option<Times> {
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
    Some(Times { start, end })
}

pub(super) fn own_appointment(arguments: &mut Arguments, can: Capabilities) -> Option<ChangeRequest> {
    let id = arguments.declare("appointmentId", "O id do agendamento.").required().read(parse_id(can));
    Some(ChangeRequest { requester: requester(arguments)?, id: id? })
}

pub(super) fn parse_id(can: Capabilities) -> impl Fn(&str) -> Result<String, &'static str> {
    move |text| if can.has_numeric_ids { parse_integer(text).map(|id| id.to_string()) } else { parse_text(text) }
}

pub(super) fn requester(arguments: &mut Arguments) -> Option<Requester> {
    Requester::read(arguments, ("patientName", "Nome completo, como foi agendado."), Name::parse)
}
