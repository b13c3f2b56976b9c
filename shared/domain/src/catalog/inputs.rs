//! Input schemas keep to the few keywords that survive n8n and every model behind it.

use serde_json::{Value, json};

use super::Tool;
use crate::{Provider, SelfService, Settings};

type Field = (&'static str, Value);

impl Tool {
    pub fn input_schema(self, settings: &Settings) -> Value {
        let provider = &settings.provider;
        let appointment_id = || text("appointmentId", "O id do agendamento, de consultar_agendamentos ou de agendar.");
        let (mut required, mut optional) = match (self, provider) {
            (Self::Agendar, Provider::Zpro(_)) => zpro_booking(),
            (Self::Agendar, Provider::Klingo(_)) => klingo_booking(),
            (Self::ConsultarHorarios, _) => (vec![], slot_search(provider)),
            (Self::ConsultarCatalogo, _) => (
                vec![choice("kind", "O que listar.", &["especialidades", "exames", "convenios", "profissionais"])],
                vec![text("query", "Parte do nome procurado.")],
            ),
            (Self::ConsultarAgendamentos, _) => (vec![], vec![]),
            (Self::Cancelar, _) => (vec![appointment_id()], vec![]),
            (Self::Remarcar, Provider::Zpro(_)) => (
                vec![appointment_id(), start_at()],
                vec![text("endAt", "Novo fim. Se omitido, a duração continua a mesma.")],
            ),
            (Self::Remarcar, Provider::Klingo(_)) => {
                (vec![appointment_id(), slot_id(), specialty_id()], vec![plan_id()])
            }
        };
        if matches!(self, Self::ConsultarAgendamentos | Self::Cancelar | Self::Remarcar) {
            let verified = settings.self_service == SelfService::On;
            if verified { &mut optional } else { &mut required }.extend(patient_facts(provider, verified));
        }
        object(required, optional)
    }
}

fn zpro_booking() -> (Vec<Field>, Vec<Field>) {
    let mut patient = object(
        vec![text("name", "Nome completo de quem será atendido, escrito igual em todas as chamadas.")],
        vec![
            text("phone", "Telefone com DDD."),
            text("id", "Id numérico do contato no Z-PRO, só se for conhecido."),
            text("document", "CPF. Não é usado; não peça."),
        ],
    );
    patient["description"] = "Quem será atendido.".into();
    let optional = vec![
        text("endAt", "Fim, no formato de startAt. Se omitido, vale a duração padrão da clínica."),
        text("title", "Título na agenda, até 255 caracteres. Se omitido, \"Consulta - \" e o nome."),
        text("clinicId", "Não é usado; omita."),
    ];
    (vec![start_at(), ("patient", patient)], optional)
}

fn klingo_booking() -> (Vec<Field>, Vec<Field>) {
    let optional = vec![
        text("patientDocument", "CPF de quem será atendido."),
        text("patientName", "Nome de quem será atendido, para conferir com o cadastro."),
        birth_date(),
        plan_id(),
    ];
    (vec![text("patientPhone", "Telefone do cadastro do paciente, com DDD."), slot_id(), specialty_id()], optional)
}

fn slot_search(provider: &Provider) -> Vec<Field> {
    let mut fields = vec![
        text("startDate", "Primeiro dia, como AAAA-MM-DD. Se omitido, hoje."),
        text("endDate", "Último dia, até 45 dias depois do primeiro. Se omitido, 14 dias depois."),
        choice(
            "period",
            "Turno: manha (antes das 12h), tarde ou noite (a partir das 18h).",
            &["manha", "tarde", "noite"],
        ),
        ("limit", json!({"type": "integer", "description": "Quantos horários trazer, até 100. Se omitido, 20."})),
    ];
    if let Provider::Klingo(_) = provider {
        fields.extend([
            text("specialty", "Nome da especialidade, como cardiologia, ou seu código CBOS."),
            text("exam", "Nome ou id do exame, no lugar de specialty."),
            text("professional", "Parte do nome do profissional."),
            plan_id(),
        ]);
    }
    fields
}

fn patient_facts(provider: &Provider, verified: bool) -> [Field; 2] {
    let phone =
        if verified { "Omita: vale o telefone de quem está conversando." } else { "Telefone do paciente, com DDD." };
    let second_fact = match provider {
        Provider::Zpro(_) => text("patientName", "Nome completo do paciente, como foi agendado."),
        Provider::Klingo(_) => birth_date(),
    };
    [text("patientPhone", phone), second_fact]
}

fn start_at() -> Field {
    text("startAt", "Início, como AAAA-MM-DDTHH:MM. Sem fuso, vale o horário da clínica.")
}

fn slot_id() -> Field {
    text("slotId", "O slotId do horário escolhido, copiado sem alterar.")
}

fn specialty_id() -> Field {
    text("specialtyId", "O specialtyId que veio com esse horário.")
}

fn plan_id() -> Field {
    text("planId", "O planId do convênio do paciente. Omita se for particular.")
}

fn birth_date() -> Field {
    text("patientBirthDate", "Nascimento do paciente, como DD/MM/AAAA. Distingue parentes com o mesmo telefone.")
}

fn text(name: &'static str, description: &str) -> Field {
    (name, json!({"type": "string", "description": description}))
}

fn choice(name: &'static str, description: &str, choices: &[&str]) -> Field {
    (name, json!({"type": "string", "description": description, "enum": choices}))
}

fn object(required: Vec<Field>, optional: Vec<Field>) -> Value {
    let names: Vec<_> = required.iter().map(|(name, _)| *name).collect();
    let mut schema = json!({"type": "object", "properties": Value::from_iter(required.into_iter().chain(optional))});
    if !names.is_empty() {
        schema["required"] = names.into();
    }
    schema
}
