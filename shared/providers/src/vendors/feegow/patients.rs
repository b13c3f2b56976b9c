//! Feegow's patients. A filter may be ignored, so only what a record itself shows counts.

use std::collections::{BTreeMap, HashSet};

use agenda_domain::{
    ToolError,
    registration::{Facts, cpf_is_known},
    values::{Cpf, Name, Phone},
};
use futures_util::future::try_join_all;
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::json;

use super::api::{Feegow, IDENTIFY, Posted, REFUSED, REGISTER};
use crate::{
    charts::{Chart, requests::RegistrationRequest},
    http::wire::{Lenient, List, NumberOrText},
};

const PAGE_SIZE: usize = 500;
/// A phone has a handful of charts. More pages mean that the filter is ignored, and a large clinic is being listed.
const MOST_PAGES: usize = 20;
const MOST_CHARTS_ON_A_PHONE: usize = 30;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    patient_id: NumberOrText,
    nome: NumberOrText,
    nascimento: NumberOrText,
    celular: NumberOrText,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    /// Older versions give none.
    id: NumberOrText,
    nome: NumberOrText,
    nascimento: NumberOrText,
    celulares: Lenient<Option<List<NumberOrText>>>,
    telefones: Lenient<Option<List<NumberOrText>>>,
    documentos: Lenient<Documents>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Documents {
    cpf: NumberOrText,
}

#[derive(Deserialize)]
struct Created {
    paciente_id: NumberOrText,
}

impl Record {
    pub(super) fn name(&self) -> Option<Name> {
        Name::parse(self.nome.get()?).ok()
    }

    pub(super) fn phone(&self) -> Option<Phone> {
        let listed = [&self.celulares, &self.telefones].into_iter().flat_map(|Lenient(phones)| phones);
        listed.flat_map(|List(phones)| phones).find_map(|phone| Phone::parse_stored(phone.get()?))
    }

    fn was_born(&self, born: Date) -> bool {
        self.nascimento.date() == Some(born)
    }
}

impl Feegow<'_> {
    /// Relatives may be on file with and without the ninth digit, so both forms are asked for.
    pub(super) async fn charts_on(&self, facts: Facts<'_>) -> Result<Vec<Chart>, ToolError> {
        let national = facts.phone.national();
        let without_ninth = (national.len() == 11).then(|| format!("{}{}", &national[..2], &national[3..]));
        let forms = [national.to_owned()].into_iter().chain(without_ninth);
        let found = try_join_all(forms.map(|digits| self.charts_by(digits, facts.phone))).await?;
        let by_id = BTreeMap::from_iter(found.into_iter().flatten().map(|chart| (chart.id.clone(), chart)));
        let mut charts = Vec::from_iter(by_id.into_values());
        if charts.len() > MOST_CHARTS_ON_A_PHONE {
            return Err(IDENTIFY.unreadable());
        }
        // The list shows no CPF.
        if facts.cpf.is_some() {
            let records = try_join_all(charts.iter().map(|chart| self.record(&chart.id))).await?;
            for (chart, record) in charts.iter_mut().zip(records) {
                chart.cpf = record.and_then(|record| record.documentos.0.cpf.cpf());
            }
        }
        Ok(charts)
    }

    /// No reply says whether it is the last page, so the list is read until one brings nobody new.
    async fn charts_by(&self, digits: String, phone: &Phone) -> Result<Vec<Chart>, ToolError> {
        let read = |listed: Listed| {
            let id = listed.patient_id.number()?;
            let is_on_the_phone = listed.celular.get().and_then(Phone::parse_stored).as_ref() == Some(phone);
            let chart = is_on_the_phone.then(|| Chart {
                name: listed.nome.get().and_then(|name| Name::parse(name).ok()),
                born: listed.nascimento.date(),
                ..Chart::of(id.to_string())
            });
            Some((id, chart))
        };
        let (mut seen, mut charts, mut offset) = (HashSet::new(), Vec::new(), 0);
        for _ in 0..MOST_PAGES {
            let query = [
                ("telefone", Some(digits.clone())),
                ("limit", Some(PAGE_SIZE.to_string())),
                ("offset", Some(offset.to_string())),
            ];
            let (page, seen_before) = (self.list(IDENTIFY, ["patient", "list"], &query, read).await?, seen.len());
            let listed = page.len();
            charts.extend(page.into_iter().filter(|(id, _)| seen.insert(*id)).filter_map(|(_, chart)| chart));
            if seen.len() == seen_before && listed < PAGE_SIZE {
                return Ok(charts);
            }
            offset += listed;
        }
        Err(IDENTIFY.unreadable())
    }

    /// `None` when Feegow says that there is no such patient.
    pub(super) async fn record(&self, id: &str) -> Result<Option<Record>, ToolError> {
        match self.search(("paciente_id", id)).await? {
            Some(record) if record.id.get().is_some_and(|shown| shown != id) => Err(IDENTIFY.unreadable()),
            record => Ok(record),
        }
    }

    /// The CPF is in the URL, which no log or error repeats.
    pub(super) async fn knows(&self, cpf: &Cpf) -> Result<bool, ToolError> {
        Ok(self.search(("paciente_cpf", cpf.digits())).await?.is_some())
    }

    async fn search(&self, (name, value): (&str, &str)) -> Result<Option<Record>, ToolError> {
        let query = [(name, Some(value.to_owned())), ("cache", Some("NONE".to_owned()))];
        match self.read::<Record>(IDENTIFY, ["patient", "search"], &query).await? {
            Some(record) if record.nome.get().is_none() => Err(IDENTIFY.unreadable()),
            record => Ok(record),
        }
    }

    /// A CPF that Feegow knows answers the existing chart's id, so the chart is read back.
    pub(super) async fn create(&self, patient: &RegistrationRequest) -> Result<String, ToolError> {
        let RegistrationRequest { name, born, sex, cpf, phone } = patient;
        let body = json!({
            "nome_completo": name.without_title(),
            "cpf": cpf.digits(),
            "data_nascimento": born,
            "genero": sex,
            "celular": phone.national(),
        });
        let unknown = || ToolError::unknown(REGISTER.api_error(), &REGISTER.says("a resposta não traz o cadastro."));
        let id = match self.post::<Created>(REGISTER, ["patient", "create"], body).await? {
            Posted::Taken(created) => created.paciente_id.number().ok_or_else(unknown)?.to_string(),
            Posted::Denied => return Err(REGISTER.refused(REGISTER.api_error(), REFUSED)),
            Posted::UnknownShape => return Err(unknown()),
        };
        let record = self.record(&id).await.ok().flatten().ok_or_else(unknown)?;
        if record.was_born(*born) && record.phone().as_ref() == Some(phone) { Ok(id) } else { Err(cpf_is_known()) }
    }
}
