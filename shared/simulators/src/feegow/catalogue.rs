//! The clinic's professionals, procedures, insurers and places.

use jiff::civil::{Time, time};
use serde_json::{Value, json};

use super::{
    agenda::Feegow,
    fields::Fields,
    refusal::{Answer, Refusal},
    row::{BOOKED, CANCELLED, CANCELLED_BY_DOCTOR, CONFIRMED, MOVED},
};

pub const CARDIOLOGY: u64 = 96;
/// Only professional 901 takes it.
pub const INSURER: u64 = 16;
pub const PLAN: u64 = 2;

const GENERAL_PRACTICE: u64 = 97;
const PAEDIATRICS: u64 = 98;
/// Each with its `consulta_id`. That of paediatrics is an exam.
const SPECIALTIES: [(u64, &str, u64); 3] =
    [(CARDIOLOGY, "Cardiologia", 5005), (GENERAL_PRACTICE, "Clínica médica", 5010), (PAEDIATRICS, "Pediatria", 5030)];
/// Each with its unit.
const ROOMS: [(u64, &str, u64); 3] = [(0, "Consultório", 0), (15, "Sala 15", 0), (21, "Sala 21", 3)];
const INSURER_NAME: &str = "Saúde Simulada";
const VISIT: u64 = 2;
const EXAM: u64 = 3;
const RETURN: u64 = 9;

#[derive(Clone, Debug, PartialEq)]
pub struct Professional {
    pub id: u64,
    pub name: String,
    pub specialty_id: u64,
    pub room_id: u64,
    /// From Monday to Friday.
    pub times: Vec<Time>,
    /// The youngest and the oldest patient.
    pub ages: (Option<u8>, Option<u8>),
    /// One who has left the clinic is still in the search for free times.
    pub is_active: bool,
    pub takes_insurance: bool,
    /// Added to a procedure's price, in centavos.
    pub surcharge: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Procedure {
    pub id: u64,
    pub name: String,
    /// `tipo_procedimento`: 2 is a visit, 3 an exam and 9 a return.
    pub kind: u64,
    /// The API does not show it.
    pub specialty_id: u64,
    /// In centavos.
    pub price: u64,
    pub minutes: u16,
}

impl Professional {
    /// Active, in room 15, and for patients of any age who pay for themselves.
    pub fn new(id: u64, name: &str, specialty_id: u64, times: &[(i8, i8)]) -> Self {
        Self {
            id,
            name: name.into(),
            specialty_id,
            room_id: 15,
            times: times.iter().map(|(hour, minute)| time(*hour, *minute, 0, 0)).collect(),
            ages: (None, None),
            is_active: true,
            takes_insurance: false,
            surcharge: 0,
        }
    }
}

pub(super) fn unit_of(room_id: u64) -> u64 {
    ROOMS.iter().find(|(id, ..)| *id == room_id).map_or(0, |(.., unit)| *unit)
}

pub(super) fn professionals() -> Vec<Professional> {
    let new = Professional::new;
    vec![
        Professional {
            takes_insurance: true,
            ..new(901, "Dra. Helena Simulada Prado", CARDIOLOGY, &[(8, 0), (8, 30), (11, 30), (15, 0)])
        },
        Professional {
            room_id: 0,
            ages: (Some(18), None),
            surcharge: 7_050,
            ..new(902, "Dr. Artur Simulado Lemos", CARDIOLOGY, &[(8, 0), (10, 0), (18, 0)])
        },
        Professional {
            room_id: 21,
            ages: (Some(0), Some(127)),
            ..new(903, "Dra. Nádia Simulada Rocha", GENERAL_PRACTICE, &[(9, 0), (9, 30), (14, 0)])
        },
        Professional {
            ages: (None, Some(17)),
            ..new(904, "Dr. Ícaro Simulado Nunes", PAEDIATRICS, &[(8, 0), (10, 30), (16, 30)])
        },
        Professional { is_active: false, ..new(905, "Dr. Olavo Simulado Antigo", CARDIOLOGY, &[(7, 0)]) },
    ]
}

pub(super) fn procedures() -> Vec<Procedure> {
    let all = [
        (5005, "Consulta de cardiologia", VISIT, CARDIOLOGY, 25_000),
        (5006, "Retorno de cardiologia", RETURN, CARDIOLOGY, 0),
        (5010, "Consulta de clínica médica", VISIT, GENERAL_PRACTICE, 18_000),
        (5020, "Consulta de pediatria", VISIT, PAEDIATRICS, 19_990),
        (5030, "Teste da orelhinha", EXAM, PAEDIATRICS, 9_000),
    ];
    let procedure = |(id, name, kind, specialty_id, price): (_, &str, _, _, _)| Procedure {
        id,
        name: name.into(),
        kind,
        specialty_id,
        price,
        minutes: 30,
    };
    all.map(procedure).into()
}

fn pairs<const N: usize>(text_key: &str, items: [(u64, &str); N]) -> Value {
    items.into_iter().map(|(id, text)| json!({"id": id, text_key: text})).collect()
}

impl Feegow {
    pub(super) fn catalogue(&self, path: &str, fields: &Fields) -> Answer {
        let unit = |id: u64, name, address| json!([{"unidade_id": id, "nome_fantasia": name, "endereco": address}]);
        let professional = fields.id("profissional_id").and_then(|id| self.professional(id));
        Ok(match path {
            "/specialties/list" => SPECIALTIES
                .iter()
                .map(|(id, name, visit)| json!({"especialidade_id": id, "nome": name, "consulta_id": visit}))
                .collect(),
            "/professional/list" => self.list_professionals(fields.id("ativo")),
            "/procedures/list" => self.list_procedures(fields.id("tipo_procedimento"), professional),
            "/insurance/list" => json!([
                {"convenio_id": INSURER, "nome": INSURER_NAME, "planos": [{"plano_id": PLAN, "plano": "Essencial"}]},
                {"convenio_id": 17, "nome": "Vida Inventada", "planos": []},
            ]),
            "/professional/insurance" => match professional.ok_or(Refusal::Invalid("profissional_id"))?.takes_insurance
            {
                true => json!([{"convenio_id": INSURER, "nome": INSURER_NAME}]),
                false => json!([]),
            },
            "/company/list-unity" => json!({
                "matriz": unit(0, "Clínica Simulada", "Rua Inventada, 10"),
                "unidades": unit(3, "Clínica Simulada Sul", "Avenida Fictícia, 300"),
            }),
            "/company/list-local" => {
                ROOMS.iter().map(|(id, name, unit)| json!({"id": id, "local": name, "unidade_id": unit})).collect()
            }
            "/appoints/list-channel" => pairs("canal", [(1, "Agendamento online"), (10, "WhatsApp")]),
            "/appoints/motives" => {
                pairs("motivo", [(1, "Solicitado pelo paciente"), (2, "Solicitado pelo profissional")])
            }
            "/appoints/status" => pairs(
                "status",
                [
                    (BOOKED, "Marcado - não confirmado"),
                    (3, "Atendido"),
                    (6, "Não compareceu"),
                    (CONFIRMED, "Marcado - confirmado"),
                    (CANCELLED, "Desmarcado pelo paciente"),
                    (MOVED, "Remarcado"),
                    (CANCELLED_BY_DOCTOR, "Desmarcado pelo profissional"),
                ],
            ),
            _ => return Err(Refusal::UnknownRoute),
        })
    }

    fn list_professionals(&self, active: Option<u64>) -> Value {
        let listed = self.professionals.iter().filter(|one| active.is_none_or(|active| one.is_active == (active == 1)));
        Value::from_iter(listed.map(|one| {
            let specialties = SPECIALTIES.iter().filter(|(id, ..)| *id == one.specialty_id);
            let specialties =
                specialties.map(|(id, name, _)| json!({"especialidade_id": id, "nome_especialidade": name}));
            json!({"profissional_id": one.id, "nome": one.name, "especialidades": Value::from_iter(specialties)})
        }))
    }

    /// `especialidade_id` filters nothing.
    fn list_procedures(&self, kind: Option<u64>, professional: Option<&Professional>) -> Value {
        let listed = self.procedures.iter().filter(|one| kind.is_none_or(|kind| one.kind == kind));
        Value::from_iter(listed.map(|one| {
            json!({
                "procedimento_id": one.id, "nome": one.name, "tipo_procedimento": one.kind, "tempo": one.minutes,
                "valor": one.price + professional.filter(|_| one.price > 0).map_or(0, |who| who.surcharge),
            })
        }))
    }
}
