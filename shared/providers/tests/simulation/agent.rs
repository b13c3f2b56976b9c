//! What an agent asks for, and how its words change from one try to the next.

use crate::tool::Tool;
use agenda_simulators::klingo::{ACTIVE_PLAN, SELF_PAY_PLAN};
use fastrand::Rng;
use serde_json::Value;

use crate::{
    ask::Ask,
    clinic::Provider,
    people::{MISTYPED_CPF, PEOPLE, STRANGER, Sender, Who},
    world::World,
};

const SESSIONS: [&str; 6] = ["web:1", "web:2", "web:3", "web:4", "web:5", "web:6"];

fn one_in(rng: &mut Rng, count: u8) -> bool {
    rng.u8(..count) == 0
}

pub(crate) fn any_name_of(person: Who, rng: &mut Rng) -> &'static str {
    match rng.u8(..12) {
        0 => person.nickname.unwrap_or(person.name()),
        1..=4 => person.name(),
        _ => person.names[rng.usize(..person.names.len())],
    }
}

/// A new wish, often about an appointment that is already there.
pub(crate) fn improvise(world: &World, rng: &mut Rng) -> Ask {
    let (spots, configuration) = (world.clinic.spots(), &world.configuration);
    let can_be_served = |person: Who| match configuration.provider {
        Provider::Zpro | Provider::Google => true,
        Provider::Klingo | Provider::Feegow if !configuration.registers => person.is_known,
        Provider::Klingo | Provider::Feegow | Provider::Clinicall => person.phone.national().is_some(),
    };
    let patient = Some(world.anyone(rng)).filter(|person| can_be_served(person)).unwrap_or_else(|| world.anyone(rng));
    let mut ask = Ask::plain(Tool::Agendar, patient, spots[rng.usize(..spots.len())]);
    let mut chat = ask.sender;
    if let Some(entry) = rng.choice(world.agenda()).filter(|_| !one_in(rng, 5)) {
        let about_it = Ask { patient: entry.holder.person, id: entry.row.id, ..ask };
        let same_spot = spots.iter().copied().find(|spot| entry.is_at(*spot)).unwrap_or(ask.spot);
        ask = match rng.u8(..12) {
            0..=2 | 11 if configuration.has_self_service => Ask { tool: Tool::Remarcar, ..about_it },
            3 | 4 if configuration.has_self_service => Ask { tool: Tool::Cancelar, ..about_it },
            5 | 6 if configuration.reminders => Ask { tool: Tool::Confirmar, ..about_it },
            7 | 8 if configuration.has_self_service => Ask { tool: Tool::ConsultarAgendamentos, ..about_it },
            0 | 3 | 5 | 9 | 10 => Ask { spot: same_spot, ..about_it },
            _ => about_it,
        };
        chat = entry.booking.filter(|_| rng.bool()).map_or(ask.patient.sender(), |booking| booking.sender);
    }
    if configuration.registers && ask.tool == Tool::Agendar && one_in(rng, if ask.patient.is_known { 12 } else { 3 }) {
        ask.tool = Tool::Cadastrar;
    }
    chat = match rng.u8(..10) {
        0 => STRANGER,
        1 => world.anyone(rng).sender(),
        _ => chat,
    };
    let sender = match rng.u8(..10) {
        _ if !configuration.names_senders => Sender::default(),
        0 if ask.tool == Tool::Agendar || configuration.takes_two_facts => Sender::default(),
        1 | 2 => Sender { phone: None, ..chat },
        3..=5 => Sender { id: None, ..chat },
        _ => chat,
    };
    let plan = [None, None, Some(ACTIVE_PLAN), Some(SELF_PAY_PLAN)][rng.usize(..4)];
    let plan = plan.filter(|_| configuration.provider == Provider::Klingo);
    reword(Ask { sender, plan, additional: one_in(rng, 4), ..ask }, rng)
}

/// A booking of each spare time, by one chat or by a new web session for each.
pub(crate) fn hoard(world: &World, rng: &mut Rng) -> Vec<Ask> {
    let (patient, changes_session) = (world.anyone(rng), rng.bool());
    Vec::from_iter(world.clinic.spare_spots().into_iter().zip(SESSIONS).map(|(spot, session)| {
        let sender = match world.configuration.names_senders {
            true if changes_session => Sender { phone: None, id: Some(session) },
            true => patient.sender(),
            false => Sender::default(),
        };
        Ask { sender, typed_phone: Some(patient.phone), ..Ask::plain(Tool::Agendar, patient, spot) }
    }))
}

/// The same wish from the same chat, in other words.
pub(crate) fn reword(ask: Ask, rng: &mut Rng) -> Ask {
    let patient = ask.patient;
    let is_own_chat = ask.sender.is_on(Some(patient.phone));
    let typed_phone = match rng.u8(..12) {
        0 => Some(PEOPLE[rng.usize(..PEOPLE.len())].phone),
        1 | 2 => None,
        3..=8 if is_own_chat => None,
        _ => Some(patient.phone),
    };
    let guardian = PEOPLE.iter().find(|person| person.phone == patient.phone).unwrap_or(patient);
    let cpf = [None, None, None, Some(patient.cpf), Some(patient.cpf), Some(guardian.cpf)][rng.usize(..6)];
    let (name, style) = (any_name_of(patient, rng), rng.u8(..));
    let ask = Ask { name, typed_phone, cpf, style, gives_name: true, gives_birth_date: !one_in(rng, 3), ..ask };
    match ask.tool {
        Tool::Agendar => ask,
        Tool::Cadastrar => Ask {
            name: patient.names[rng.usize(..2)],
            typed_phone: ask.sender.phone.is_none().then_some(patient.phone),
            cpf: Some(if one_in(rng, 10) && is_own_chat { MISTYPED_CPF } else { patient.cpf }),
            gives_birth_date: true,
            ..ask
        },
        _ => Ask { gives_name: rng.bool(), ..ask },
    }
}

/// A call that the agent makes in the same millisecond as this one.
pub(crate) fn twin(ask: Ask, world: &World, rng: &mut Rng) -> Option<Ask> {
    let spots = world.clinic.spots();
    match rng.u8(..12) {
        0 => Some(ask),
        1 | 2 => Some(reword(ask, rng)),
        3 => Some(Ask { spot: spots[rng.usize(..spots.len())], ..ask }),
        _ => None,
    }
}

/// What the agent does after this result, or after a crash. `None` when it lets the wish rest.
pub(crate) fn react(wish: Ask, last: Ask, result: Option<&Value>, world: &World, rng: &mut Rng) -> Option<Ask> {
    let again = if rng.bool() { reword(last, rng) } else { last };
    let Some(result) = result else { return Some(again) };
    match result["error"]["code"].as_str() {
        _ if result["error"]["outcome"] == "unknown" => Some(again),
        None if last.tool == Tool::Cadastrar => Some(reword(Ask { tool: Tool::Agendar, ..wish }, rng)),
        Some("PATIENT_NOT_FOUND") if world.configuration.registers && last.tool == Tool::Agendar => {
            Some(reword(Ask { tool: Tool::Cadastrar, ..last }, rng))
        }
        Some("ALREADY_BOOKED") if rng.bool() => Some(Ask { additional: true, ..again }),
        Some("PATIENT_AMBIGUOUS" | "PATIENT_MISMATCH" | "VALIDATION_ERROR") => Some(reword(last, rng)),
        _ => one_in(rng, 4).then_some(again),
    }
}
