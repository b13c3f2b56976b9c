//! Finding and making charts.

use jiff::civil::Date;
use serde_json::json;

use super::{
    agenda::Feegow,
    fields::{DATE_FORMAT, Fields},
    people::Patient,
    refusal::{Answer, NO_SUCH_PATIENT, Refusal},
};

const NO_BIRTH_DATE: &str = "30-11--0001";

fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}

impl Feegow {
    /// With no filter it lists everybody. A phone matches any that contains its digits.
    pub(super) fn list_patients(&self, fields: &Fields) -> Answer {
        let filter = |name| fields.text(name).filter(|_| !self.ignores_patient_filters);
        let passes = |patient: &&Patient| {
            filter("cpf").is_none_or(|cpf| patient.cpf == cpf)
                && filter("telefone").is_none_or(|phone| digits(&patient.phone).contains(phone))
        };
        let size = fields.count("limit").unwrap_or(usize::MAX).min(self.page_cap);
        let page = self.patients().filter(passes).skip(fields.count("offset").unwrap_or(0)).take(size);
        let rows = page.map(|patient| {
            json!({
                "patient_id": patient.id, "nome": patient.name, "nascimento": patient.birth_date,
                "celular": patient.phone, "tabela_id": 0,
            })
        });
        self.found(rows.collect(), NO_SUCH_PATIENT)
    }

    /// A CPF that several charts have gives the oldest.
    pub(super) fn show_patient(&self, fields: &Fields) -> Answer {
        let patient = match fields.text("paciente_cpf") {
            Some(cpf) => self.patients().find(|patient| patient.cpf == cpf),
            None => self.patients.get(&fields.required_id("paciente_id")?),
        };
        let patient = patient.ok_or(NO_SUCH_PATIENT)?;
        let born = patient.birth_date.map_or(NO_BIRTH_DATE.into(), |day| day.strftime(DATE_FORMAT).to_string());
        Ok(json!({
            "id": patient.id, "nome": patient.name, "nascimento": born, "sexo": null, "telefones": [null, null],
            "celulares": [patient.phone, null], "documentos": {"cpf": patient.cpf}, "convenios": [],
        }))
    }

    /// A known CPF answers the id of the chart that has it, whoever's that is.
    pub(super) fn register(&mut self, fields: &Fields) -> Answer {
        let (name, cpf) = (fields.required_text("nome_completo")?, digits(fields.required_text("cpf")?));
        let born = fields.text("data_nascimento").map(|text| text.parse::<Date>()).transpose();
        let birth_date = born.map_err(|_| Refusal::Invalid("data_nascimento"))?;
        if let Some(known) = self.patients().find(|patient| patient.cpf == cpf) {
            return Ok(json!({"paciente_id": known.id}));
        }
        let id = self.patients.keys().next_back().map_or(1, |last| last + 1);
        let phone = fields.text("celular").unwrap_or_default().to_owned();
        self.add_patient(Patient {
            id,
            name: name.to_owned().into(),
            phone: phone.into(),
            cpf: cpf.into(),
            birth_date,
        });
        Ok(json!({"paciente_id": id}))
    }
}
