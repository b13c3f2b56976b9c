//! The router and the tools in one process.

mod connection;
mod log;
mod patience;
#[cfg(test)]
mod tests;

use std::{future::pending, net::SocketAddr, pin::pin, sync::Arc};

use agenda_aws::{Environment, process_environment};
use agenda_domain::Settings;
use agenda_endpoint::{Endpoint, Origins, Reminders};
use agenda_providers::{Https, InProcess, Offer, Tools};
use anyhow::{Context, Result};
use axum::serve::{Listener, ListenerExt};
use secrecy::SecretString;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use crate::local::{self, LEDGER_IN_MEMORY, LedgerPlace};
use connection::Server;

#[derive(clap::Args)]
#[command(after_help = "Needs CLINIC_ID, PROVIDER, MCP_TOKEN, and the provider's settings and token: see \
    docs/settings.md. LEDGER_FILE keeps the ledger across restarts: see docs/one-server.md.")]
pub(crate) struct Options {
    /// Address and port; port 0 takes a free one
    #[arg(long, default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let _log = log::Log::start();
    let stop = stop_signal()?;
    let endpoint = endpoint(&process_environment, local::profile).await?;
    let listener = TcpListener::bind(options.listen).await;
    let listener =
        listener.with_context(|| format!("cannot listen on {}; choose another with --listen", options.listen))?;
    tracing::info!(url = format!("http://{}/mcp", listener.local_addr()?), "listening");
    let settings = Offer::read(&process_environment)?.settings;
    if let LedgerPlace::Memory = LedgerPlace::read(&process_environment, &settings)? {
        tracing::warn!("{LEDGER_IN_MEMORY}");
    }
    serve_until(listener, endpoint, stop).await;
    Ok(())
}

/// Differs from the Lambdas in three adapters only: dispatch, tokens and, with no `LEDGER_TABLE`, the ledger's store.
pub(crate) async fn endpoint(
    environment: Environment<'_>,
    read_profile: impl FnOnce(Environment, &Settings) -> Result<Option<String>>,
) -> Result<Endpoint> {
    let offer = Offer::read(environment)?;
    let settings = offer.settings.clone();
    let mcp_tokens = local::mcp_tokens(environment)?;
    let staff_tokens = local::staff_tokens(environment, &settings)?;
    let provider_token = local::provider_token(environment, &offer)?;
    let transport = Https::new(&offer.base_url, settings.upstream_timeout).map_err(anyhow::Error::from_boxed)?;
    let profile = read_profile(environment, &settings)?;
    // Last, so that a wrong setting leaves no file behind.
    let ledger = LedgerPlace::read(environment, &settings)?.open(&settings).await?;
    let tools = Tools::new(offer.clone(), Arc::new(transport), provider_token, ledger)
        .with_profile(profile.map(SecretString::from));
    let tools = Arc::new(tools);
    let reminders = staff_tokens.map(|tokens| Reminders::new(settings.zone.clone(), tokens, tools.clone()));
    Ok(Endpoint::new(settings, &offer.tools, mcp_tokens, InProcess(tools), Origins::Loopback).with_reminders(reminders))
}

/// Serves for as long as the process lasts.
pub(crate) async fn serve(listener: TcpListener, endpoint: Endpoint) -> Result<()> {
    serve_until(listener, endpoint, pending()).await;
    Ok(())
}

async fn serve_until(listener: TcpListener, endpoint: Endpoint, stop: impl Future<Output = ()>) {
    let (server, mut stop) = (Server::new(endpoint), pin!(stop));
    let mut listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    loop {
        tokio::select! {
            (stream, _) = listener.accept() => server.attend(stream),
            () = &mut stop => break,
        }
    }
    drop(listener);
    tracing::info!("stopping once the running calls have ended");
    server.finish().await;
}

/// Catches the signals from this moment, and not only once it is awaited.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}
