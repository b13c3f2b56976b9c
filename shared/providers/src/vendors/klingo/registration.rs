//! Klingo's pre-registrations, and its look-up by CPF.

use agenda_domain::{Code, ToolError, values::Cpf};
use http::Method;
use serde::Deserialize;
use serde_json::json;

use super::api::{CPF, Klingo, REGISTER};
use crate::{charts::requests::RegistrationRequest, http::wire::NumberOrText};

/// Nothing else of a record is read: it may be somebody else's.
#[derive(Deserialize)]
struct Record {
    id: NumberOrText,
}

impl Klingo<'_> {
    /// The CPF is in the URL, which no log or error repeats.
    pub(super) async fn knows(&self, cpf: &Cpf) -> Result<bool, ToolError> {
        match self.ask(CPF, self.request(Method::GET, &["paciente", "cpf"], &[("cpf", cpf.digits())])).await {
            Ok(reply) => CPF
                .body::<Record>(&reply)?
                .and_then(|record| record.id.get().map(|_| true))
                .ok_or_else(|| CPF.unreadable()),
            Err(error) if error.code == Code::PatientNotFound => Ok(false),
            Err(error) if error.code == Code::PatientAmbiguous => Ok(true),
            Err(error) => Err(error),
        }
    }

    pub(super) async fn pre_register(&self, request: &RegistrationRequest) -> Result<String, ToolError> {
        let RegistrationRequest { name, born, sex, cpf, phone } = request;
        let patient = json!({
            "nome": name.without_title(),
            "sexo": sex,
            "dt_nasc": born,
            "docs": {"cpf": cpf.digits()},
            "contatos": {"celular": phone.national()},
        });
        let request = self.request(Method::POST, &["externo", "register"], &[]).json(json!({"paciente": patient}));
        let id = self.ask(REGISTER, request).await?.parse().and_then(|record: Record| record.id.label());
        id.ok_or_else(|| ToolError::unknown(REGISTER.api_error(), &REGISTER.says("a resposta não traz o cadastro.")))
    }
}
