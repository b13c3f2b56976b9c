//! The router and the tools of one clinic, or of a folder of clinics, in one process.

mod clinic;
mod clinics;
mod connection;
mod dispatch;
mod log;
mod log_label;
mod patience;
mod routes;
mod site;
#[cfg(test)]
mod tests;
mod watching;

use std::{future::pending, net::SocketAddr, path::PathBuf, pin::pin, sync::Arc};

use anyhow::{Context, Result};
use axum::serve::{Listener, ListenerExt};
use tokio::{
    net::{TcpListener, TcpSocket},
    signal::unix::{SignalKind, signal},
};

use crate::local::{Checked, Storage};
use connection::{MOST_CONNECTIONS, Server};
use routes::Routes;
pub(crate) use site::Site;

#[derive(clap::Args)]
#[command(
    after_help = "With no --clinics, it serves one clinic at /mcp, and needs CLINIC_ID, PROVIDER, MCP_TOKEN, and \
    the provider's settings and token: see docs/settings.md and docs/one-server.md."
)]
pub(crate) struct Options {
    /// Address and port; port 0 takes a free one
    #[arg(long, default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// Serve each folder in this one as a clinic, at /NAME/mcp, and follow their changes
    #[arg(long, value_name = "DIR")]
    clinics: Option<PathBuf>,
    /// With --clinics, the one that also answers with no name in front, at /mcp
    #[arg(long, value_name = "NAME", env = "AGENDA_DEFAULT_CLINIC")]
    default_clinic: Option<String>,
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let _log = log::Log::start();
    let stop = stop_signal()?;
    let (routes, path) = match options.clinics {
        Some(parent) => (clinics::in_folder(parent, options.default_clinic.filter(|name| !name.is_empty()))?, ""),
        None => (clinics::of_process().await?, "/mcp"),
    };
    let listener = listen(options.listen);
    let listener =
        listener.with_context(|| format!("cannot listen on {}; choose another with --listen", options.listen))?;
    tracing::info!(url = format!("http://{}{path}", listener.local_addr()?), "listening");
    serve_until(listener, routes, stop).await;
    Ok(())
}

/// The usual queue holds 128 new connections, and one that finds it full waits a second to try again.
fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(MOST_CONNECTIONS as u32)
}

/// For a clinic that has no files to follow.
pub(crate) fn site(clinic: Checked, storage: Storage) -> Result<Site> {
    Site::new(clinic, storage, Arc::default())
}

/// Serves for as long as the process lasts.
pub(crate) async fn serve(listener: TcpListener, site: Site) -> Result<()> {
    serve_until(listener, site.into(), pending()).await;
    Ok(())
}

async fn serve_until(listener: TcpListener, routes: Routes, stop: impl Future<Output = ()>) {
    let (server, mut stop) = (Server::new(routes), pin!(stop));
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
