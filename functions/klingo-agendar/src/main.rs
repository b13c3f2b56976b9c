use std::process::ExitCode;

use agenda_domain::Function;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    agenda_aws::run_tool_function(Function::KlingoAgendar).await
}
