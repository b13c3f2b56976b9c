//! Serves one simulated clinic, for scripts and for `sam local`.

use std::{convert::Infallible, net::SocketAddr, process::ExitCode};

use agenda_simulators::{Clinic, Clinicall, Feegow, Google, Klingo, Simulator, Zpro, clinicall, feegow, klingo};
use clap::{Parser, ValueEnum};
use serde_json::{Map, Value, json};

/// Serves a simulated clinic until it is stopped. Prints one JSON line: its URL, the settings that reach it, and its
/// invented patients.
#[derive(Parser)]
#[command(name = "simulated-clinic")]
struct Arguments {
    provider: Provider,
    /// Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
    /// Send every reply of the provider's API this late
    #[arg(long, value_name = "MILLISECONDS")]
    reply_delay_ms: Option<u64>,
    /// The most rows in a page, where the provider has pages
    #[arg(long, value_name = "ROWS")]
    page_cap: Option<u64>,
    /// Any switches, as for POST /_sim/switches: '{"tiesInAnyOrder": true}'
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    switches: Option<Map<String, Value>>,
}

#[derive(Clone, ValueEnum)]
enum Provider {
    Zpro,
    Klingo,
    Clinicall,
    Google,
    Feegow,
}

fn json_object(text: &str) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_str(text)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let Err(problem) = match arguments.provider {
        Provider::Zpro => serve(Zpro::default(), json!([]), arguments).await,
        Provider::Klingo => serve(Klingo::default(), json!(klingo::PATIENTS), arguments).await,
        Provider::Clinicall => serve(Clinicall::default(), json!(clinicall::PATIENTS), arguments).await,
        Provider::Google => serve(Google::default(), json!([]), arguments).await,
        Provider::Feegow => serve(Feegow::default(), json!(feegow::PATIENTS), arguments).await,
    };
    eprintln!("{problem}");
    ExitCode::FAILURE
}

async fn serve(clinic: impl Clinic, patients: Value, arguments: Arguments) -> Result<Infallible, String> {
    let Arguments { listen, reply_delay_ms, page_cap, switches, .. } = arguments;
    let simulator = Simulator::listen(clinic, listen).await.map_err(|error| {
        format!("cannot listen on {listen}: {error}. Choose another with --listen; port 0 takes a free one.")
    })?;
    let mut switches = switches.unwrap_or_default();
    switches.extend(reply_delay_ms.map(|delay| ("replyDelayMs".into(), delay.into())));
    switches.extend(page_cap.map(|rows| ("pageCap".into(), rows.into())));
    simulator.set_switches(&switches)?;
    println!("{}", json!({"url": simulator.url(), "settings": simulator.settings(), "patients": patients}));
    std::future::pending().await
}
