use std::sync::Arc;

use agenda_domain::{
    Answer, Call, Dispatch, Secret, SecretSource, Tool, ToolError, ToolRequest,
    ledger::Ledger,
    log_call,
    profile::Rules,
    reminders::{DayList, DayLister},
    sender::Sender,
};
use async_trait::async_trait;
use jiff::{Timestamp, civil::Date};
use serde_json::Value;

use crate::{
    Finding, Offer, TestPatient, Transport,
    adapter::{self, Adapter},
    http::Upstream,
    scope::Scope,
};

/// One clinic's tools. Built once, and shared by every call.
pub struct Tools {
    offer: Offer,
    adapter: Box<dyn Adapter>,
    upstream: Upstream,
    ledger: Ledger,
    rules: Rules,
}

impl Tools {
    pub fn new(offer: Offer, transport: Arc<dyn Transport>, token: Secret, ledger: Ledger) -> Self {
        let upstream = Upstream::new(transport, token, offer.settings.upstream_timeout);
        Self { adapter: adapter::of(&offer, None), offer, upstream, ledger, rules: Rules::with_no_profile() }
    }

    /// Gives the text of the profile that the settings name. Without it, such a clinic's tools all fail.
    pub fn with_profile(self, source: Option<impl SecretSource + 'static>) -> Self {
        Self { adapter: adapter::of(&self.offer, source.map(|source| Box::new(source) as _)), ..self }
    }

    pub fn offer(&self) -> &Offer {
        &self.offer
    }

    /// Runs a call that arrives at `now`, logs it, and returns the result object. A failure is a result too.
    pub async fn call(&self, request: ToolRequest, now: Timestamp) -> Value {
        let sender = Sender::of(&request.context);
        let call = Call::start(request.context.request_id, now);
        let tool = self.offer.tool(&request.tool);
        let result = match tool {
            Some(tool) => {
                self.upstream.admit(&call, self.adapter.run(self.scope(&sender, &call), tool, request.arguments)).await
            }
            None => Err(ToolError::not_offered()),
        };
        self.report(&call, tool.map(Tool::name), result)
    }

    /// The names of the doctor's probes. The first needs nothing but the address and the token.
    pub fn probes(&self) -> Vec<&'static str> {
        self.adapter.probes()
    }

    pub async fn probe(&self, position: usize, patient: Option<&TestPatient>) -> Result<Finding, ToolError> {
        let (sender, call) = (Sender::default(), Call::start(None, Timestamp::now()));
        self.adapter.probe(self.scope(&sender, &call), position, patient).await
    }

    fn scope<'a>(&'a self, sender: &'a Sender, call: &'a Call) -> Scope<'a> {
        let Self { offer: Offer { settings, .. }, upstream, ledger, .. } = self;
        Scope { settings, zone: &settings.zone, rules: &self.rules, upstream, ledger, sender, call }
    }

    fn report(&self, call: &Call, tool: Option<&str>, result: Result<Answer, ToolError>) -> Value {
        let settings = &self.offer.settings;
        log_call(call, &settings.clinic_id, tool, result.as_ref());
        result.map_or_else(|error| error.to_json(&settings.zone), |answer| answer.to_json(&settings.zone))
    }
}

#[async_trait]
impl DayLister for Tools {
    async fn list_day(&self, date: Date, request_id: Option<String>) -> Value {
        let (sender, call) = (Sender::default(), Call::start(request_id, Timestamp::now()));
        let scope = self.scope(&sender, &call);
        let attendances = self.upstream.admit(&call, self.adapter.attendances(scope, date)).await;
        let list =
            attendances.map(|attendances| Answer::DayList(DayList::new(date, attendances, call.now(), scope.zone)));
        self.report(&call, Some("lembretes"), list)
    }
}

/// Runs the tools in the router's own process.
pub struct InProcess(pub Arc<Tools>);

#[async_trait]
impl Dispatch for InProcess {
    async fn dispatch(&self, tool: Tool, request: ToolRequest) -> Result<Value, ToolError> {
        let tools = self.0.clone();
        // In a task of its own, a write and its record outlive a client that hangs up.
        tokio::spawn(async move { tools.call(request, Timestamp::now()).await }).await.map_err(|_| tool.lost())
    }
}
