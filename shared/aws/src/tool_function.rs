use std::{convert::Infallible, process::ExitCode, sync::Arc};

use agenda_domain::{Function, Settings, Tool, ToolRequest, ledger::Ledger};
use agenda_providers::{Https, Tools};
use aws_config::SdkConfig;
use jiff::Timestamp;
use lambda_runtime::{LambdaEvent, service_fn};
use serde_json::Value;

use crate::{
    Environment, Error, SecretName, deployed_ledger, lambda_config, logging::run_logged, process_environment,
    secret_of_lambda,
};

/// A tool Lambda's handler.
pub struct ToolFunction {
    function: Function,
    tools: Tools,
}

impl ToolFunction {
    pub fn new(function: Function, environment: Environment, aws: &SdkConfig) -> Result<Self, Error> {
        let settings = Settings::read(environment)?;
        let token = secret_of_lambda(
            SecretName::ProviderToken,
            settings.provider.token_variable(),
            &settings,
            environment,
            aws,
        )?;
        let ledger = match &settings.ledger_table {
            Some(table) => deployed_ledger(&settings, table, aws),
            None if settings.under_sam_local => Ledger::in_memory(settings.settle),
            None => return Err("LEDGER_TABLE is required in a deployed Lambda".into()),
        };
        let transport = Arc::new(Https::new(&settings)?);
        Ok(Self { function, tools: Tools::new(settings, transport, token, ledger) })
    }

    /// Every failure is a result, never a function error. Another function's tool is answered as not offered.
    pub async fn handle(&self, event: Value) -> Value {
        let settings = self.tools.settings();
        let is_ours = |tool: Tool| tool.function(&settings.provider) == self.function;
        let request = serde_json::from_value::<ToolRequest>(event).ok();
        let request = request.filter(|request| Tool::find(&request.tool, settings).is_some_and(is_ours));
        self.tools.call(request.unwrap_or_default(), Timestamp::now()).await
    }
}

pub async fn run_tool_function(function: Function) -> ExitCode {
    run_logged(async {
        let handler = &ToolFunction::new(function, &process_environment, &lambda_config().await)?;
        let handle = |event: LambdaEvent<Value>| async { Ok::<_, Infallible>(handler.handle(event.payload).await) };
        lambda_runtime::run(service_fn(handle)).await
    })
    .await
}
