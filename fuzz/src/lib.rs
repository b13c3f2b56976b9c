//! A clinic whose provider gives the fuzzer's replies.
//!
//! An input is a few words that choose the calls, and then the provider's replies in order, each as `STATUS BODY`, all
//! parted by `~`. A reply with no status is a broken connection, and so is any after the last.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    time::Duration,
};

use agenda_domain::{Context, Secret, ToolRequest, ledger::Ledger, reminders::DayLister};
use agenda_providers::{Connection, Fault, Setup, Reply, Tools, Transport};
use async_trait::async_trait;
use http::{HeaderMap, HeaderValue, StatusCode};
use jiff::civil::{Date, date};
use secrecy::SecretString;
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

/// The sender of every call.
pub const PHONE: &str = "5531988770066";
pub const CPF: &str = "52083010086";
/// A Monday. Calls are made the day before.
pub const DAY: Date = date(2099, 3, 2);

pub type Settings<'a> = &'a [(&'a str, &'a str)];

const USUAL: Settings = &[
    ("CLINIC_ID", "fuzz"),
    ("ZPRO_BASE_URL", "http://127.0.0.1"),
    ("ZPRO_API_ID", "fuzz"),
    ("KLINGO_BASE_URL", "http://127.0.0.1"),
    ("CLINICALL_BASE_URL", "http://127.0.0.1"),
    ("CLINICALL_TENANT_ID", "fuzz"),
    ("CLINICALL_LOGIN", "fuzz"),
    ("CLINICALL_INSURANCE_ID", "70"),
    ("CLINICALL_PROCEDURE_ID", "5001"),
];

/// A request, and what it got.
pub struct Exchange {
    pub path: String,
    pub body: Value,
    pub is_write: bool,
    pub status: Option<StatusCode>,
    /// `None` unless the reply was JSON.
    pub reply: Option<Value>,
}

impl Exchange {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.is_success())
    }

    /// A write that no status refused.
    pub fn may_have_landed(&self) -> bool {
        self.is_write && self.status.is_none_or(|status| !status.is_client_error() || status == 408)
    }
}

struct Canned {
    replies: Mutex<VecDeque<Option<Reply>>>,
    after_the_last: Option<Reply>,
    exchanges: Mutex<Vec<Exchange>>,
}

#[async_trait]
impl Transport for Canned {
    async fn send(&self, request: http::Request<Vec<u8>>, connection: Connection, _: Duration) -> Result<Reply, Fault> {
        let reply = self.replies.lock().unwrap().pop_front().unwrap_or_else(|| self.after_the_last.clone());
        self.exchanges.lock().unwrap().push(Exchange {
            path: request.uri().path().to_owned(),
            body: serde_json::from_slice(request.body()).unwrap_or_default(),
            is_write: connection == Connection::Fresh,
            status: reply.as_ref().map(|reply| reply.status),
            reply: reply.as_ref().and_then(|reply| serde_json::from_slice(reply.body.as_ref().ok()?).ok()),
        });
        reply.ok_or(Fault::Broken)
    }
}

/// It has the header of a ClinicAll session, unless its body is `!`.
fn reply(text: &[u8]) -> Option<Reply> {
    let (status, body) = text.split_at_checked(3)?;
    let (body, mut headers) = (body.trim_ascii_start(), HeaderMap::new());
    if body != b"!" {
        headers.insert("x-auth-token", HeaderValue::from_static("sessao"));
    }
    Some(Reply { status: StatusCode::from_bytes(status).ok()?, headers, body: Ok(body.to_vec()) })
}

/// An input's words, and its replies.
pub fn split(input: &[u8]) -> Option<(Vec<&str>, &[u8])> {
    let (words, replies) = input.split_at(input.iter().position(|byte| *byte == b'~')?);
    Some((str::from_utf8(words).ok()?.split(' ').collect(), &replies[1..]))
}

pub struct Clinic {
    tools: Tools,
    canned: Arc<Canned>,
    runtime: Runtime,
}

impl Clinic {
    pub fn replying(replies: &[u8], settings: Settings, profile: Option<&str>) -> Self {
        Self::new(replies.split(|byte| *byte == b'~').map(reply).collect(), None, settings, profile)
    }

    pub fn always_replying(text: &str, settings: Settings, profile: Option<&str>) -> Self {
        Self::new(VecDeque::new(), reply(text.as_bytes()), settings, profile)
    }

    fn new(
        replies: VecDeque<Option<Reply>>,
        after_the_last: Option<Reply>,
        settings: Settings,
        profile: Option<&str>,
    ) -> Self {
        let settings = [settings, &[("CLINIC_PROFILE", profile.map_or("", |_| "set"))], USUAL].concat();
        let setup = Setup::read(&|name| Some(settings.iter().find(|(known, _)| *known == name)?.1.to_owned())).unwrap();
        let canned = Arc::new(Canned { replies: Mutex::new(replies), after_the_last, exchanges: Mutex::default() });
        let key_file = settings.iter().find(|(name, _)| *name == "GOOGLE_SERVICE_ACCOUNT");
        let token = Secret::new("token", SecretString::from(key_file.map_or("fuzz", |(_, text)| text)));
        let ledger = Ledger::in_memory(setup.settings.settle);
        let tools = Tools::new(setup, canned.clone(), token, ledger).with_profile(profile.map(SecretString::from));
        let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        Self { tools, canned, runtime }
    }

    /// The result, and the requests that it took.
    pub fn call(&self, tool: &str, arguments: Value) -> (Value, Vec<Exchange>) {
        let context =
            Context { request_id: Some("fuzz".to_owned()), patient_phone: Some(PHONE.to_owned()), sender_id: None };
        let request = ToolRequest { tool: tool.to_owned(), arguments, context };
        let (result, exchanges) = self.run(self.tools.call(request, "2099-03-01T12:00:00Z".parse().unwrap()));
        let writes = exchanges.iter().filter(|exchange| exchange.may_have_landed()).count();
        assert!(writes <= usize::from(!tool.starts_with("consultar")), "too many writes: {result}");
        // Only a search's refusal quotes the provider, with names from its catalogue.
        if tool != "consultar_horarios" {
            let message = result["error"]["message"].to_string();
            assert!(!message.contains(&PHONE[2..]) && !message.contains(CPF), "a patient in an error: {result}");
        }
        (result, exchanges)
    }

    pub fn list_day(&self) -> (Value, Vec<Exchange>) {
        self.run(self.tools.list_day(DAY, Some("fuzz".to_owned())))
    }

    fn run(&self, work: impl Future<Output = Value>) -> (Value, Vec<Exchange>) {
        let result = self.runtime.block_on(work);
        assert!(result["success"].is_boolean() && !parts(&result).iter().any(|part| part.is_null()), "{result}");
        (result, std::mem::take(&mut *self.canned.exchanges.lock().unwrap()))
    }
}

/// A value, and all those inside it.
pub fn parts(value: &Value) -> Vec<&Value> {
    let inner = match value {
        Value::Array(items) => items.iter().flat_map(parts).collect(),
        Value::Object(fields) => fields.values().flat_map(parts).collect(),
        _ => Vec::new(),
    };
    [vec![value], inner].concat()
}

/// Whether some 2xx has a part that passes `test`. One that is not JSON to us may still be, in part, to the product.
pub fn was_told(exchanges: &[Exchange], test: impl Fn(&Value) -> bool) -> bool {
    let mut successes = exchanges.iter().filter(|exchange| exchange.succeeded());
    successes.any(|exchange| exchange.reply.as_ref().is_none_or(|reply| parts(reply).into_iter().any(&test)))
}

/// A field that providers send now as a number, now as a string.
pub fn text(field: &Value) -> String {
    field.as_str().map_or_else(|| field.to_string(), |text| agenda_domain::values::trim(text).to_owned())
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
