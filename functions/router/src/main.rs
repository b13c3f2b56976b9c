use std::process::ExitCode;

use agenda_aws::{lambda_config, logging::run_logged, process_environment};
use lambda_http::service_fn;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    run_logged(async {
        let endpoint = router::endpoint(&process_environment, &lambda_config(&process_environment)?)?;
        lambda_http::run(service_fn(|request| router::handle(&endpoint, request))).await
    })
    .await
}
