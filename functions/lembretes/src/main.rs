use std::process::ExitCode;

use agenda_aws::{lambda_config, logging::run_logged, process_environment};
use lambda_runtime::{LambdaEvent, service_fn};
use lembretes::Handler;
use serde_json::Value;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    run_logged(async {
        let handler = Handler::new(&process_environment, &lambda_config(&process_environment)?)?;
        lambda_runtime::run(service_fn(|event: LambdaEvent<Value>| handler.handle(event.payload))).await
    })
    .await
}
