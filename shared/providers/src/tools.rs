use std::sync::Arc;

use agenda_domain::{
    Answer, Arguments, Call, Code, Context, Dispatch, Provider, Secret, Settings, Tool, ToolError, ToolRequest,
    ledger::{Keys, Ledger},
    values::Zone,
};
use async_trait::async_trait;
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    Transport,
    klingo::{Catalogs, Klingo},
    upstream::Upstream,
    zpro::Zpro,
};

/// One clinic's tools. Built once, and shared by every call.
pub struct Tools {
    settings: Settings,
    upstream: Upstream,
    ledger: Ledger,
    pub(crate) klingo_catalogs: Catalogs,
}

/// What an adapter needs during one call.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub settings: &'a Settings,
    pub zone: &'a Zone,
    pub upstream: &'a Upstream,
    pub ledger: &'a Ledger,
    pub context: &'a Context,
    pub call: &'a Call,
}

impl Tools {
    pub fn new(settings: Settings, transport: Arc<dyn Transport>, token: Secret, ledger: Ledger) -> Self {
        let upstream = Upstream { transport, token, timeout: settings.upstream_timeout };
        Self { settings, upstream, ledger, klingo_catalogs: Catalogs::default() }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs a call that arrives at `now`, logs it, and returns the result object. A failure is a result too.
    pub async fn call(&self, request: ToolRequest, now: Timestamp) -> Value {
        let call = Call::start(&request.context, now);
        let tool = Tool::find(&request.tool, &self.settings);
        let result = match tool {
            Some(tool) => self.run(tool, Arguments::new(request.arguments), self.scope(&request.context, &call)).await,
            None => Err(not_offered()),
        };
        call.log(&self.settings.clinic_id, tool, result.as_ref());
        let zone = &self.settings.zone;
        result.map_or_else(|error| error.to_json(zone), |answer| answer.to_json(zone))
    }

    async fn run(&self, tool: Tool, arguments: Arguments, scope: Scope<'_>) -> Result<Answer, ToolError> {
        match &self.settings.provider {
            Provider::Zpro(settings) => Zpro { scope, settings }.run(tool, arguments).await,
            Provider::Klingo(settings) => {
                Klingo { scope, settings, catalogs: &self.klingo_catalogs }.run(tool, arguments).await
            }
        }
    }

    pub(crate) fn scope<'a>(&'a self, context: &'a Context, call: &'a Call) -> Scope<'a> {
        let Self { settings, upstream, ledger, .. } = self;
        Scope { settings, zone: &settings.zone, upstream, ledger, context, call }
    }
}

impl Scope<'_> {
    /// Fetches both of a write's secrets at once, so that an unset token fails before anything is claimed.
    pub(crate) async fn ledger_keys(&self) -> Result<Keys, ToolError> {
        let (token, keys) = tokio::join!(self.upstream.token(self.call), self.ledger.keys(self.call));
        token.and(keys)
    }
}

pub(crate) fn not_offered() -> ToolError {
    ToolError::unchanged(
        Code::NotSupported,
        "Esta clínica não oferece essa ferramenta. Encaminhe o paciente à recepção.",
    )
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
