//! Arguments that several tools take on a chart system.

use agenda_domain::{
    Arguments,
    requester::Requester,
    values::{Phone, Problem, fold, parse_integer, parse_text},
};
use jiff::civil::Date;

use crate::charts::{
    Capabilities, SlotChoice,
    requests::{ChangeRequest, Plan},
};

pub(super) const BIRTH_DATE: (&str, &str) =
    ("patientBirthDate", "Nascimento, como DD/MM/AAAA. Distingue parentes com o mesmo telefone.");
pub(super) const PLAN: &str = "O planId do convênio. Se omitido, particular.";
pub(super) const SEX: (&str, &str) = ("patientSex", "Sexo do paciente no registro civil: F ou M.");

pub(super) fn slot_choice(arguments: &mut Arguments, can: Capabilities, plan_description: &str) -> Option<SlotChoice> {
    let zone = &arguments.settings.zone;
    let address = arguments.declare("slotId", "O slotId do horário escolhido, copiado sem alterar.").required();
    let address = address.read(|text| (can.parse_slot_id)(text, zone));
    if let Some(start) = address.as_ref().and_then(|address| address.start) {
        arguments.refuse_if_past("slotId", start);
    }
    let procedure = if can.has_visits {
        arguments.declare("specialtyId", "O specialtyId que veio com esse horário.").required().read(parse_text)
    } else {
        let id =
            arguments.declare("procedureId", "O procedureId de consultar_catalogo. Omita se for uma consulta comum.");
        id.read(parse_integer).map(|id| id.to_string())
    };
    let plan = plan_id(arguments, plan_description);
    Some(SlotChoice { address: address?, procedure, plan: plan.and_then(Plan::id), names_a_plan: plan.is_some() })
}

pub(super) fn requester(arguments: &mut Arguments) -> Option<Requester<Date>> {
    let (zone, now) = (&arguments.settings.zone, arguments.now);
    Requester::read(arguments, BIRTH_DATE, |text| zone.parse_birth_date(text, now))
}

pub(super) fn own_appointment(arguments: &mut Arguments, _: Capabilities) -> Option<ChangeRequest> {
    let id = arguments.declare("appointmentId", "O id do agendamento.").required().read(parse_integer);
    Some(ChangeRequest { requester: requester(arguments)?, id: id?.to_string() })
}

pub(super) fn plan_id(arguments: &mut Arguments, description: &str) -> Option<Plan> {
    arguments.declare("planId", description).read(|text| match fold(text).as_str() {
        Plan::SELF_PAY => Ok(Plan::SelfPay),
        id => parse_integer(id).map(Plan::Id).map_err(|_| "deve ser o planId de consultar_catalogo, ou particular"),
    })
}

/// The phone of the patient's chart, which the sender's fills in.
pub(super) fn patient_phone(arguments: &mut Arguments, description: &str) -> Option<Phone> {
    let sender = arguments.sender;
    let given = arguments.declare("patientPhone", description).required_unless(sender.phone.is_some());
    given.read(|text| sender.parse_phone(text)).or(sender.phone.clone())
}

pub(super) fn birth_date(arguments: &mut Arguments, description: &str) -> Option<Date> {
    let (zone, now) = (&arguments.settings.zone, arguments.now);
    arguments.declare(BIRTH_DATE.0, description).read(|text| zone.parse_birth_date(text, now))
}

pub(super) fn parse_sex(text: &str) -> Result<&'static str, Problem> {
    match fold(text).as_str() {
        "f" | "feminino" => Ok("F"),
        "m" | "masculino" => Ok("M"),
        _ => Err("deve ser F ou M"),
    }
}
