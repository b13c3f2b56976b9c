//! A simulated clinic with its endpoint in front.

use std::net::SocketAddr;

use agenda_domain::ledger::Ledger;
use agenda_simulators::{Clinic, Simulator};
use anyhow::{Context, Result};
use serde_json::Value;
use tokio::{net::TcpListener, task::JoinHandle};

use super::Options;
use crate::{client::Client, local::Local, serve};

/// Both are fixed, so that they are pasted into n8n only once. They open nothing but invented data.
pub(super) const TOKEN: &str = "token-da-demonstracao";
pub(super) const STAFF_TOKEN: &str = "token-da-recepcao";

pub(super) struct Setup {
    pub(super) endpoint_port: u16,
    pub(super) simulator_port: u16,
    pub(super) settings: &'static [(&'static str, &'static str)],
    /// The profile's text, since an installed demo has no files beside it.
    pub(super) profile: &'static str,
}

pub(super) struct Served<C> {
    pub(super) simulator: Simulator<C>,
    pub(super) endpoint: JoinHandle<Result<()>>,
    address: SocketAddr,
}

impl<C: Clinic> Served<C> {
    pub(super) async fn start(clinic: C, setup: &Setup, options: &Options) -> Result<Self> {
        let busy = |address| format!("cannot listen on {address}; stop what is using it, or pass --free-ports");
        let address = options.address(setup.endpoint_port);
        let listener = TcpListener::bind(address).await.with_context(|| busy(address))?;
        let address = options.address(setup.simulator_port);
        let simulator = Simulator::listen(clinic, address).await.with_context(|| busy(address))?;

        let mut settings = simulator.settings();
        let common =
            [("CLINIC_ID", "demo"), ("MCP_TOKEN", TOKEN), ("STAFF_TOKEN", STAFF_TOKEN), ("CLINIC_PROFILE", "on")];
        settings.extend(common.iter().chain(setup.settings).map(|&(name, value)| (name.into(), value.into())));
        let clinic = Local::given(settings, setup.profile).check()?;
        let ledger = Ledger::in_memory(clinic.offer.settings.settle);
        let endpoint = serve::endpoint(clinic, ledger)?;
        let address = (options.host(), listener.local_addr()?.port()).into();
        Ok(Self { simulator, address, endpoint: tokio::spawn(serve::serve(listener, endpoint)) })
    }

    pub(super) fn mcp_url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    pub(super) fn reminders_url(&self) -> String {
        format!("http://{}/reminders", self.address)
    }

    pub(super) async fn connect(&self) -> Result<Client> {
        let client = Client::new(self.mcp_url().parse()?, TOKEN.into())?;
        client.connect().await?;
        Ok(client)
    }

    /// Asks as the reminders workflow does: with the staff's token, and not over MCP.
    pub(super) async fn day_list(&self, date: &str) -> Result<Value> {
        let request =
            reqwest::Client::builder().no_proxy().build()?.get(format!("{}?date={date}", self.reminders_url()));
        Ok(request.bearer_auth(STAFF_TOKEN).send().await?.error_for_status()?.json().await?)
    }
}
