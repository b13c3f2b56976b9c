//! The arguments of each tool on a chart system. Its capabilities say which it takes.

use agenda_domain::{
    Arguments, SlotQuery,
    booking::{read_additional, read_notes},
    catalog::{CatalogQuery, ProfessionalName},
    owner::Owner,
    registration::Facts,
    values::{Cpf, Name, Phone, Problem, fold, parse_integer, parse_text},
};
use jiff::civil::Date;

use super::{Capabilities, CatalogKind, SlotChoice};

const BIRTH_DATE: (&str, &str) =
    ("patientBirthDate", "Nascimento, como DD/MM/AAAA. Distingue parentes com o mesmo telefone.");
const PLAN: &str = "O planId do convênio. Se omitido, particular.";
const SEX: (&str, &str) = ("patientSex", "Sexo do paciente no registro civil: F ou M.");

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Plan {
    SelfPay,
    Id(u64),
}

impl Plan {
    pub(super) const SELF_PAY: &str = "particular";

    pub(super) fn id(self) -> Option<u64> {
        if let Self::Id(id) = self { Some(id) } else { None }
    }
}

pub(crate) struct BookingRequest {
    pub(super) phone: Phone,
    pub(super) slot: SlotChoice,
    pub(super) cpf: Option<Cpf>,
    pub(super) born: Option<Date>,
    pub(super) name: Option<Name>,
    pub(super) notes: Option<String>,
    pub(super) additional: bool,
}

/// Its specialty, exam and kind of visit are each a name or a code.
pub(crate) struct SearchRequest {
    pub(super) query: SlotQuery,
    pub(super) specialty: Option<String>,
    pub(super) exam: Option<String>,
    pub(super) visit: Option<String>,
    pub(super) professional: Option<ProfessionalName>,
    pub(super) plan: Option<Plan>,
    pub(super) born: Option<Date>,
    pub(super) sex: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CatalogSubject {
    List(CatalogKind<'static>),
    Visits,
    Price,
}

pub(crate) struct CatalogRequest {
    pub(super) query: CatalogQuery<CatalogSubject>,
    /// The specialty of the visits, or the procedure of the price.
    pub(super) of: String,
    pub(super) plan: Option<u64>,
}

pub(crate) struct RegistrationRequest {
    pub name: Name,
    pub born: Date,
    pub sex: &'static str,
    pub cpf: Cpf,
    pub phone: Phone,
}

pub(crate) struct ListRequest {
    /// The second fact is never the CPF, with which a system may ignore the phone.
    pub(super) owner: Owner<Date>,
}

pub(crate) struct ChangeRequest {
    pub(super) owner: Owner<Date>,
    pub(super) id: String,
}

pub(crate) struct MoveRequest {
    pub(super) appointment: ChangeRequest,
    pub(super) slot: SlotChoice,
}

impl SlotChoice {
    fn read(arguments: &mut Arguments, can: Capabilities, plan_description: &str) -> Option<Self> {
        let zone = &arguments.settings.zone;
        let address = arguments.declare("slotId", "O slotId do horário escolhido, copiado sem alterar.").required();
        let address = address.read(|text| (can.parse_slot_id)(text, zone));
        if let Some(start) = address.as_ref().and_then(|address| address.start) {
            arguments.refuse_if_past("slotId", start);
        }
        let procedure = if can.has_visits {
            arguments.declare("specialtyId", "O specialtyId que veio com esse horário.").required().read(parse_text)
        } else {
            let id = arguments
                .declare("procedureId", "O procedureId de consultar_catalogo. Omita se for uma consulta comum.");
            id.read(parse_integer).map(|id| id.to_string())
        };
        let plan = plan_id(arguments, plan_description);
        Some(Self { address: address?, procedure, plan: plan.and_then(Plan::id), names_a_plan: plan.is_some() })
    }
}

impl BookingRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let phone = patient_phone(arguments, "Telefone do cadastro do paciente, com DDD.");
        let slot = SlotChoice::read(arguments, can, PLAN);
        let cpf = arguments.declare("patientDocument", "CPF de quem será atendido.").cpf();
        let born = birth_date(
            arguments,
            "Nascimento, como DD/MM/AAAA. Exigido se o telefone é de vários, ou não é o de quem conversa.",
        );
        let name = if can.finds_by_name {
            arguments.declare("patientName", "Nome completo de quem será atendido.").required()
        } else {
            arguments.declare("patientName", "Nome de quem será atendido, para conferir com o cadastro.")
        };
        let (name, additional) = (name.read(Name::parse), read_additional(arguments));
        let notes = if can.takes_notes { read_notes(arguments) } else { None };
        Some(Self { phone: phone?, slot: slot?, cpf, born, name, notes, additional })
    }

    pub(super) fn facts(&self) -> Facts<'_> {
        Facts { phone: &self.phone, cpf: self.cpf.as_ref(), born: self.born, name: self.name.as_ref() }
    }
}

impl SearchRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let query = SlotQuery::read(arguments);
        let (has_specialty, has_exam) =
            (arguments.peek("specialty").is_some(), can.has_exams && arguments.peek("exam").is_some());
        let specialty =
            arguments.declare("specialty", "Nome da especialidade, como cardiologia, ou seu código.").read(parse_text);
        let professional =
            ProfessionalName::read(arguments, "Nome do profissional, ou parte dele. Omita se tanto faz.");
        let plan = plan_id(arguments, PLAN);
        let (mut exam, mut visit, mut born, mut sex) = (None, None, None, None);
        if can.has_exams {
            exam = arguments.declare("exam", "Nome ou id do exame, no lugar de specialty.").read(parse_text);
        }
        if can.has_visits {
            let description = "Tipo de consulta da especialidade, como retorno: nome ou id de consultar_catalogo.";
            visit = arguments.declare("visit", description).or_any().read(parse_text);
            born = birth_date(arguments, "Nascimento, como DD/MM/AAAA: há profissionais com limite de idade.");
        }
        if can.has_sex_rules {
            sex = arguments.declare(SEX.0, SEX.1).read(parse_sex);
        }
        if visit.is_some() && exam.is_some() {
            arguments.refuse("visit", "só vale com specialty");
        }
        if has_specialty && has_exam || !has_specialty && !has_exam && professional.is_none() {
            let problem = if can.has_exams {
                "ou exam deve ser informado, e só um dos dois"
            } else {
                "ou professional deve ser informado"
            };
            arguments.refuse("specialty", problem);
        }
        Some(Self { query, specialty, exam, visit, professional, plan, born, sex })
    }
}

impl CatalogRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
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
            return Some(Self { query: query?, of: String::new(), plan: None });
        }
        let specialty = arguments
            .declare("specialty", "Para kind consultas: o nome ou o código da especialidade.")
            .read(parse_text);
        let procedure =
            arguments.declare("specialtyId", "Para kind preco: o specialtyId de um horário.").read(parse_text);
        let (plan, query) = (plan_id(arguments, PLAN).and_then(Plan::id), query?);
        let (name, of) = match query.kind {
            CatalogSubject::Visits => ("specialty", specialty),
            CatalogSubject::Price => ("specialtyId", procedure),
            CatalogSubject::List(_) => return Some(Self { query, of: String::new(), plan }),
        };
        if of.is_none() {
            arguments.refuse(name, "é obrigatório para esse kind");
        }
        Some(Self { query, of: of?, plan })
    }
}

impl RegistrationRequest {
    pub(crate) fn read(arguments: &mut Arguments, _: Capabilities) -> Option<Self> {
        let (zone, now) = (&arguments.settings.zone, arguments.now);
        let name = arguments.declare("patientName", "Nome completo de quem será atendido.").required();
        let name = name.read(|text| {
            Name::parse(text).and_then(|name| name.has_a_surname().then_some(name).ok_or("deve ter nome e sobrenome"))
        });
        let born = arguments
            .declare(BIRTH_DATE.0, "Nascimento, como DD/MM/AAAA.")
            .required()
            .read(|text| zone.parse_birth_date(text, now));
        let sex = arguments.declare(SEX.0, SEX.1).required().read(parse_sex);
        let cpf =
            arguments.declare("patientDocument", "CPF de quem será atendido, e não o do responsável.").required().cpf();
        let phone = patient_phone(arguments, "Celular com DDD: o de quem está conversando.");
        if arguments.sender.phone.is_some() && phone != arguments.sender.phone {
            arguments.forbid("Só é possível fazer um cadastro no telefone de quem está conversando.");
        }
        Some(Self { name: name?, born: born?, sex: sex?, cpf: cpf?, phone: phone? })
    }

    pub(super) fn facts(&self) -> Facts<'_> {
        Facts { phone: &self.phone, cpf: Some(&self.cpf), born: Some(self.born), name: Some(&self.name) }
    }
}

impl ListRequest {
    pub(crate) fn read(arguments: &mut Arguments, _: Capabilities) -> Option<Self> {
        let (zone, now) = (&arguments.settings.zone, arguments.now);
        Some(Self { owner: Owner::read(arguments, BIRTH_DATE, |text| zone.parse_birth_date(text, now))? })
    }
}

impl ChangeRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let (id, list) = (
            arguments.declare("appointmentId", "O id do agendamento.").required().read(parse_integer),
            ListRequest::read(arguments, can),
        );
        Some(Self { owner: list?.owner, id: id?.to_string() })
    }
}

impl MoveRequest {
    pub(crate) fn read(arguments: &mut Arguments, can: Capabilities) -> Option<Self> {
        let (appointment, slot) = (
            ChangeRequest::read(arguments, can),
            SlotChoice::read(arguments, can, "O planId do convênio, ou particular. Se omitido, não muda."),
        );
        Some(Self { appointment: appointment?, slot: slot? })
    }
}

fn plan_id(arguments: &mut Arguments, description: &str) -> Option<Plan> {
    arguments.declare("planId", description).read(|text| match fold(text).as_str() {
        Plan::SELF_PAY => Ok(Plan::SelfPay),
        id => parse_integer(id).map(Plan::Id).map_err(|_| "deve ser o planId de consultar_catalogo, ou particular"),
    })
}

/// The phone of the patient's chart, which the sender's fills in.
fn patient_phone(arguments: &mut Arguments, description: &str) -> Option<Phone> {
    let sender = arguments.sender;
    let given = arguments.declare("patientPhone", description).required_unless(sender.phone.is_some());
    given.read(|text| sender.parse_phone(text)).or(sender.phone.clone())
}

fn birth_date(arguments: &mut Arguments, description: &str) -> Option<Date> {
    let (zone, now) = (&arguments.settings.zone, arguments.now);
    arguments.declare(BIRTH_DATE.0, description).read(|text| zone.parse_birth_date(text, now))
}

fn parse_sex(text: &str) -> Result<&'static str, Problem> {
    match fold(text).as_str() {
        "f" | "feminino" => Ok("F"),
        "m" | "masculino" => Ok("M"),
        _ => Err("deve ser F ou M"),
    }
}
