//! A patient's session. It lives for one tool call, and is never stored or logged.

use agenda_domain::{
    Code, ToolError,
    ledger::Sent,
    parse_tokens,
    registration::Facts,
    values::{Cpf, Name, Phone},
};
use http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    api::{CANCEL, IDENTIFY, Klingo, VOUCHERS, successful},
    refusals::{recognise, says_already_cancelled},
    voucher::WireVoucher,
};
use crate::{
    charts::{Chart, Row},
    http::{
        Reply, Request, Step,
        wire::{Lenient, List, NumberOrText},
        without_nulls,
    },
};

/// The token goes back in a header, which no server takes at any length.
const MAX_TOKEN_BYTES: usize = 16 << 10;

#[derive(Deserialize)]
struct Opened {
    access_token: String,
    #[serde(default)]
    user: Lenient<User>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User {
    id: NumberOrText,
    nome: NumberOrText,
    nascimento: NumberOrText,
}

pub(super) struct Session<'a> {
    pub klingo: Klingo<'a>,
    pub chart: &'a Chart,
}

impl<'a> Klingo<'a> {
    pub(super) fn session(self, chart: &'a Chart) -> Session<'a> {
        Session { klingo: self, chart }
    }

    /// With a CPF, Klingo may ignore the other facts.
    pub(super) async fn open_chart(self, Facts { phone, cpf, born, .. }: Facts<'_>) -> Result<Chart, ToolError> {
        let body = json!({
            "telefone": phone.national(),
            "cpf": cpf.map(Cpf::digits),
            "dt_nascimento": born,
            "apenas_telefone": (cpf.is_none() && born.is_none()).then_some(true),
        });
        let chart = self.open_session(&["paciente", "identificar"], body, phone).await?;
        let was_matched = cpf.is_some() || born.is_some();
        Ok(Chart { cpf: cpf.map(|cpf| cpf.digits().to_owned()), found_by_phone: cpf.is_none(), was_matched, ..chart })
    }

    /// The id goes back exactly as Klingo gave it: with a `P` before it, it is somebody else's.
    pub(super) async fn log_in(self, patient_id: &str, phone: &Phone) -> Result<Chart, ToolError> {
        self.open_session(&["externo", "login"], json!({"id": patient_id}), phone).await
    }

    /// `phone` stands for the patient if Klingo gives no id.
    async fn open_session(self, path: &[&str], body: Value, phone: &Phone) -> Result<Chart, ToolError> {
        let reply = self.ask(IDENTIFY, self.request(Method::POST, path, &[]).json(without_nulls(body))).await?;
        let opened = IDENTIFY.body::<Opened>(&reply)?.filter(|opened| opened.access_token.len() <= MAX_TOKEN_BYTES);
        let chart = opened.and_then(|Opened { access_token, user: Lenient(user) }| {
            Some(Chart {
                name: user.nome.get().and_then(|name| Name::parse(name).ok()),
                born: user.nascimento.date(),
                session: Some(parse_tokens(&access_token).ok()?.pop()?),
                ..Chart::of(user.id.get().map_or_else(|| format!("phone {}", phone.canonical()), chart_id))
            })
        });
        chart.ok_or_else(|| {
            let no_token = (Code::NoSession, "a resposta não abriu a sessão do paciente. Encaminhe-o à recepção.");
            let (code, what) = recognise(&reply).unwrap_or(no_token);
            IDENTIFY.refused(code, what)
        })
    }
}

pub(super) fn chart_id(user_id: &str) -> String {
    format!("id {user_id}")
}

impl Session<'_> {
    fn request(&self, method: Method, path: &[&str]) -> Request {
        self.chart.session.iter().fold(self.klingo.request(method, path, &[]), Request::bearer)
    }

    pub(super) async fn send(
        &self,
        step: Step,
        method: Method,
        path: &[&str],
        body: Value,
    ) -> Result<Reply, ToolError> {
        self.klingo.send(step, self.request(method, path).json(without_nulls(body))).await
    }

    pub(super) async fn post(&self, step: Step, path: &[&str], body: Value) -> Result<Reply, ToolError> {
        successful(step, self.send(step, Method::POST, path, body).await?)
    }

    /// Past ones too. One that cannot be read makes the whole list unreadable.
    pub(super) async fn vouchers(&self) -> Result<Vec<Row>, ToolError> {
        let reply = self.klingo.ask(VOUCHERS, self.request(Method::GET, &["vouchers"])).await?;
        let read = |List::<WireVoucher>(listed)| {
            listed.into_iter().map(|voucher| voucher.read(self.chart, self.klingo.scope.zone)).collect()
        };
        VOUCHERS.body(&reply)?.and_then(read).ok_or_else(|| VOUCHERS.unreadable())
    }

    pub(super) async fn cancel(&self, row: &Row) -> Result<Sent, ToolError> {
        let reply = self.send(CANCEL, Method::DELETE, &["voucher"], json!({"id": row.id})).await?;
        if says_already_cancelled(&reply) {
            return Ok(Sent::Already(row.cancelled()));
        }
        // No body of this route is known to show the cancel, so the vouchers are always read back.
        successful(CANCEL, reply).and(Err(CANCEL.not_shown()))
    }
}
