//! What the items that the server files say to a receptionist: what happened, and what to do.

use agenda_domain::{OpenWrite, ledger::Action, values::Zone};
use jiff::Timestamp;

pub(crate) const CHECK_PLAN: [&str; 2] = [
    "O agendamento foi remarcado, mas não foi possível saber qual era o convênio.",
    "Confira o convênio no sistema da clínica e corrija, se for preciso.",
];

pub(crate) const CLASH: [&str; 2] = [
    "O paciente quis confirmar a presença, mas não haverá atendimento nesse horário.",
    "Se ainda não foi remarcado, combine outro horário.",
];

pub(crate) const PROVIDER: [&str; 2] = [
    "O sistema da clínica recusou o acesso do assistente, que por isso não consegue consultar nem agendar.",
    "Avise o responsável técnico, para que ele reveja o token ou a senha. Até lá, atenda os pacientes pelo WhatsApp.",
];

pub(crate) fn unsettled(write: &OpenWrite) -> [String; 2] {
    let (request, check) = match write.action {
        Action::Book => ("agendamento", "Veja na agenda se o horário foi marcado"),
        Action::Hold => ("reserva", "Veja na agenda se o horário foi reservado"),
        Action::Cancel => ("cancelamento", "Veja na agenda se o horário foi cancelado"),
        Action::Move => ("remarcação", "Veja na agenda se o paciente está no novo horário"),
        Action::Confirm => ("confirmação de presença", "Veja na agenda se a presença foi confirmada"),
        Action::Register => ("cadastro", "Veja entre os pacientes novos se o cadastro foi feito"),
    };
    let happened = if write.was_accepted {
        format!("O sistema da clínica recebeu um pedido de {request}, mas não mostrou o resultado.")
    } else {
        format!("O assistente enviou um pedido de {request}, e o sistema da clínica não disse se deu certo.")
    };
    [happened, format!("{check}, e avise o paciente.")]
}

/// `moved_to` is the new start of a move, where that is known.
pub(crate) fn late_change(action: Action, moved_to: Option<Timestamp>, zone: &Zone) -> [String; 2] {
    let happened = match (action, moved_to) {
        (Action::Move, Some(start)) => format!("remarcou para {}, com", zone.spoken(start)),
        (Action::Move, None) => "remarcou com".to_owned(),
        _ => "cancelou com".to_owned(),
    };
    [
        format!("O paciente {happened} menos de 24 horas de antecedência."),
        "O horário ficou livre: ofereça-o a quem estiver esperando uma vaga.".to_owned(),
    ]
}
