//! Serves one simulated clinic, for scripts and for `sam local`.

use std::{net::SocketAddr, process::ExitCode};

use agenda_simulators::{Clinic, Klingo, Simulator, Zpro, klingo};
use clap::{Parser, ValueEnum};
use serde_json::json;

/// Serves a simulated clinic until it is stopped. Prints one JSON line: its URL, the settings that reach it, and its
/// invented patients.
#[derive(Parser)]
#[command(name = "simulated-clinic")]
struct Arguments {
    provider: Provider,
    /// Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0")]
    listen: SocketAddr,
}

#[derive(Clone, ValueEnum)]
enum Provider {
    Zpro,
    Klingo,
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let Arguments { provider, listen } = Arguments::parse();
    match provider {
        Provider::Zpro => serve(Zpro::default(), listen, &[]).await,
        Provider::Klingo => serve(Klingo::default(), listen, &klingo::PATIENTS).await,
    }
}

async fn serve(clinic: impl Clinic, address: SocketAddr, patients: &[klingo::Patient]) -> ExitCode {
    match Simulator::listen(clinic, address).await {
        Ok(simulator) => {
            println!("{}", json!({"url": simulator.url(), "settings": simulator.settings(), "patients": patients}));
            std::future::pending().await
        }
        Err(error) => {
            eprintln!("cannot listen on {address}: {error}. Choose another with --listen; port 0 takes a free one.");
            ExitCode::FAILURE
        }
    }
}
