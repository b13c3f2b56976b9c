use std::{convert::Infallible, process::ExitCode};

use agenda_domain::{Tool, ToolRequest};
use agenda_providers::{Setup, Tools};
use aws_config::SdkConfig;
use jiff::Timestamp;
use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::Value;

use crate::{
    Deployment, Environment, Error, LedgerUse, SelfCheck, lambda_config, logging::run_logged, process_environment,
};

/// A tool Lambda's handler.
pub struct ToolFunction {
    function: &'static str,
    deployment: Deployment,
    tools: Tools,
}

impl ToolFunction {
    pub fn new(function: &'static str, environment: Environment, aws: &SdkConfig) -> Result<Self, Error> {
        let deployment =
            Deployment::read(environment, aws, |setup| tools_of(function, setup).all(Tool::asks_provider))?;
        Ok(Self { function, tools: deployment.tools()?, deployment })
    }

    /// Every failure is a result, never a function error. Another function's tool is answered as not offered.
    pub async fn handle(&self, event: Value) -> Value {
        let setup = self.tools.setup();
        if SelfCheck::is_asked_by(&event) {
            let ledger = match tools_of(self.function, setup).any(Tool::writes) {
                _ if !self.deployment.asks_provider => LedgerUse::KeyOnly,
                true => LedgerUse::Writes,
                false => LedgerUse::Reads,
            };
            return self.deployment.check(ledger).await;
        }
        let request = serde_json::from_value::<ToolRequest>(event).ok();
        let request = request.filter(|request| tools_of(self.function, setup).any(|tool| tool.name() == request.tool));
        self.tools.call(request.unwrap_or_default(), Timestamp::now()).await
    }
}

fn tools_of(function: &str, setup: &Setup) -> impl Iterator<Item = Tool> {
    setup.tools.iter().map(|offered| offered.tool).filter(move |tool| tool.function(&setup.settings) == function)
}

/// A tool Lambda's `main`. `function` is the name that [`Tool::function`] gives.
///
/// The runtime starts here, so that all this is compiled once, and not again for each function.
#[tokio::main(flavor = "current_thread")]
pub async fn run_tool_function(function: &'static str) -> ExitCode {
    run_logged(async {
        let handler = &ToolFunction::new(function, &process_environment, &lambda_config(&process_environment)?)?;
        let handle = |event: LambdaEvent<Value>| async { Ok::<_, Infallible>(handler.handle(event.payload).await) };
        lambda_runtime::run(service_fn(handle)).await
    })
    .await
}
