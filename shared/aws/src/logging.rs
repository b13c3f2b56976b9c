use std::process::ExitCode;

use tracing::Level;
use tracing_subscriber::{
    filter::Targets,
    fmt::{self, MakeWriter},
    prelude::*,
};

use crate::Error;

/// JSON lines on standard output, from our own crates only: libraries log raw events and requests.
/// No setting widens this.
pub fn init() {
    init_with(std::io::stdout);
}

/// As [`init`], through a writer of the caller's.
pub fn init_with(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static) {
    let lines =
        fmt::layer().json().flatten_event(true).with_target(false).with_current_span(false).with_span_list(false);
    tracing_subscriber::registry()
        .with(lines.with_writer(writer))
        .with(Targets::new().with_target("agenda", Level::INFO))
        .init();
    // A panic's message may quote a patient's text.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "panic")));
}

/// A Lambda's `main`: logs are set up first, and a failure to start is one of their lines.
pub async fn run_logged(lambda: impl Future<Output = Result<(), Error>>) -> ExitCode {
    init();
    match lambda.await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tracing::error!(cause = %error, "the function stopped");
            ExitCode::FAILURE
        }
    }
}
