//! A simulated clinic with its endpoint in front.

use std::{net::SocketAddr, sync::Arc};

use agenda_domain::ledger::Ledger;
use agenda_reception::MemoryStore;
use agenda_simulators::{Clinic, Simulator};
use anyhow::{Context, Result};
use serde_json::Value;
use tokio::net::TcpListener;

use super::{Options, invented};
use crate::{
    client::Client,
    local::{Local, Storage},
    serve,
};

/// Both are fixed, so that they are pasted into n8n only once. They open nothing but invented data.
pub(super) const TOKEN: &str = "token-da-demonstracao";
pub(super) const STAFF_TOKEN: &str = "token-da-recepcao";

pub(super) struct Example {
    pub(super) endpoint_port: u16,
    pub(super) simulator_port: u16,
    pub(super) settings: &'static [(&'static str, &'static str)],
    /// The profile's text, since an installed demo has no files beside it.
    pub(super) profile: &'static str,
}

pub(super) struct Served<C> {
    pub(super) simulator: Simulator<C>,
    pub(super) addresses: Addresses,
}

pub(super) struct Addresses {
    /// The vendor's.
    pub(super) name: &'static str,
    /// What comes before `/mcp` and the other routes.
    pub(super) url: String,
    /// The simulator's own page.
    pub(super) agenda: String,
    pub(super) has_reminders: bool,
}

impl<C: Clinic> Served<C> {
    pub(super) async fn start(clinic: C, example: &Example, options: &Options) -> Result<Self> {
        let busy = |address| format!("cannot listen on {address}; stop what is using it, or pass --free-ports");
        let address = options.address(example.endpoint_port);
        let listener = TcpListener::bind(address).await.with_context(|| busy(address))?;
        let address = options.address(example.simulator_port);
        let simulator = Simulator::listen(clinic, address).await.with_context(|| busy(address))?;

        let mut settings = simulator.settings();
        let common = [
            ("CLINIC_ID", "demo"),
            ("MCP_TOKEN", TOKEN),
            ("STAFF_TOKEN", STAFF_TOKEN),
            ("CLINIC_PROFILE", "on"),
            ("RECEPTION", "on"),
        ];
        settings.extend(common.iter().chain(example.settings).map(|&(name, value)| (name.into(), value.into())));
        let clinic = Local::given(settings, example.profile).check()?;
        let (settings, name) = (clinic.setup.settings.clone(), clinic.setup.vendor.name);
        let storage =
            Storage { ledger: Ledger::in_memory(settings.settle), reception: Some(Arc::new(MemoryStore::default())) };
        let mut site = serve::site(clinic, storage)?;
        site.staff = site.staff.map(|staff| staff.with_banner(invented::BANNER));
        invented::fill(&site.staff.as_ref().context("reception is off")?.reception).await?;

        let url = format!("http://{}", SocketAddr::from((options.host(), listener.local_addr()?.port())));
        tokio::spawn(serve::serve(listener, site));
        let addresses =
            Addresses { name, url, agenda: format!("{}/", simulator.url()), has_reminders: settings.reminders };
        Ok(Self { simulator, addresses })
    }

    pub(super) async fn connect(&self) -> Result<Client> {
        let client = Client::new(format!("{}/mcp", self.addresses.url).parse()?, TOKEN.into())?;
        client.connect().await?;
        Ok(client)
    }

    /// Asks as a workflow does: with the staff's token, and not over MCP.
    pub(super) async fn ask_as_staff(&self, route: &str) -> Result<Value> {
        let request = reqwest::Client::builder().no_proxy().build()?.get(format!("{}/{route}", self.addresses.url));
        Ok(request.bearer_auth(STAFF_TOKEN).send().await?.error_for_status()?.json().await?)
    }
}
