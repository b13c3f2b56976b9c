//! Simulated clinics, an endpoint for each, and a tour of the tools.

mod chat;
mod clinics;
mod conversation;
mod display;
mod invented;
mod served;
mod tour;

use std::{
    future::pending,
    net::{IpAddr, Ipv4Addr, SocketAddr},
};

use agenda_simulators::klingo::MARINA;
use anyhow::Result;

use clinics::Clinics;
use served::{Addresses, STAFF_TOKEN, TOKEN};

#[derive(clap::Args)]
#[command(after_help = "Ports: the endpoints of Z-PRO, Klingo, ClinicAll, Google Calendar and Feegow are on 8080 to \
    8084, and their simulators on 8090 to 8094.")]
pub(crate) struct Options {
    /// Exit after the tour instead of serving on
    #[arg(long)]
    once: bool,
    /// Take any free ports instead of the usual ones
    #[arg(long)]
    free_ports: bool,
    /// Address to listen on. 0.0.0.0 lets in n8n from Docker, and anyone else on your network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = reachable_on_loopback)]
    bind: Ipv4Addr,
}

/// The demo speaks plain HTTP to itself, which is allowed on loopback only.
fn reachable_on_loopback(text: &str) -> Result<Ipv4Addr, &'static str> {
    let address = text.parse().ok().filter(|address: &Ipv4Addr| address.is_loopback() || address.is_unspecified());
    address.ok_or("give 0.0.0.0, or a loopback address such as 127.0.0.1")
}

impl Options {
    fn address(&self, usual_port: u16) -> SocketAddr {
        (self.bind, if self.free_ports { 0 } else { usual_port }).into()
    }

    fn host(&self) -> IpAddr {
        if self.bind.is_unspecified() { Ipv4Addr::LOCALHOST } else { self.bind }.into()
    }
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let clinics = Clinics::start(&options).await?;
    tour::zpro(&clinics.zpro).await?;
    tour::klingo(&clinics.klingo).await?;
    tour::clinicall(&clinics.clinicall).await?;
    conversation::google(&clinics.google).await?;
    tour::feegow(&clinics.feegow).await?;
    if options.once {
        println!("Every step worked. Without --once, the demo goes on serving the clinics for your own agent.");
        return Ok(());
    }
    print_addresses(&clinics.addresses(), &options);

    // Only now, so that the tour's own calls do not come between its lines.
    agenda_aws::logging::init();
    pending().await
}

fn print_addresses(clinics: &[&Addresses], options: &Options) {
    let line = |label: &str, value: &str| println!("  {label:<26} {value}");
    let for_each = |what: &str, address: fn(&Addresses) -> Option<String>| {
        for (name, address) in clinics.iter().filter_map(|clinic| Some((clinic.name, address(clinic)?))) {
            line(&format!("{} {what}", name.trim_end_matches(" Agenda")), &address);
        }
    };
    println!("For n8n's MCP Client, with the transport \"HTTP Streamable\" (examples/n8n has the workflows)");
    for_each("endpoint", |clinic| Some(format!("{}/mcp", clinic.url)));
    line("Authorization", &format!("Bearer {TOKEN}"));
    line("X-Patient-Phone", &format!("{}   (the chat's sender: this is Marina)", chat::sender(&MARINA)));
    line("X-Sender-Id", "web:teste       (the sender, where the channel shows no phone)");
    if options.bind.is_unspecified() {
        println!("  From Docker, write host.docker.internal for 127.0.0.1.");
    }
    println!("\nFor the reminders workflow");
    for_each("reminders", |clinic| clinic.has_reminders.then(|| format!("{}/reminders", clinic.url)));
    println!("\nTo watch bookings arrive, in a browser");
    for_each("agenda", |clinic| Some(clinic.agenda.clone()));
    println!("\nReception's page, with invented items and numbers, in a browser");
    for_each("reception", |clinic| Some(format!("{}/recepcao", clinic.url)));
    line("Staff token", &format!("{STAFF_TOKEN}   (for the page, and for the workflows of the staff)"));
    println!("\nServing until Ctrl-C. Each tool call is logged below.");
}
