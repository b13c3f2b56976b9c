//! `agenda inbox` and `agenda report`: what `/inbox` and `/report` give, read from the store.

use std::sync::Arc;

use agenda_domain::{Call, ledger::StoreError, values::Zone};
use agenda_providers::Setup;
use agenda_reception::{Counter, Counts, Item, Kind, Month, OpenItems, Reception, Report};
use anyhow::{Context, Result, anyhow, ensure};
use jiff::Timestamp;

use super::{Clinic, Target};
use crate::{call::for_a_terminal, local::Storage};

#[derive(clap::Args)]
pub(crate) struct InboxOptions {
    #[command(flatten)]
    target: Target,
    /// Print what GET /inbox gives
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(crate) struct ReportOptions {
    #[command(flatten)]
    target: Target,
    /// As 2040-03 [default: this month at the clinic]
    #[arg(long, value_parser = |text: &str| Month::parse(text).ok_or("give a month such as 2040-03"))]
    month: Option<Month>,
    /// Print what GET /report gives
    #[arg(long)]
    json: bool,
}

pub(crate) async fn inbox(InboxOptions { target, json }: InboxOptions) -> Result<()> {
    let clinic = &*target.open().await?;
    let setup = clinic.setup().await?;
    let (open, zone) = (open_items(clinic, &setup).await?, &setup.settings.zone);
    if open.unreadable > 0 {
        eprintln!("warning: {}", unreadable(open.unreadable));
    }
    let text = match &open.items[..] {
        _ if json => format!("{:#}", open.to_json(zone)),
        [] => "No item is open.".to_owned(),
        items => Vec::from_iter(items.iter().map(|item| paragraph(item, zone))).join("\n\n"),
    };
    println!("{}", for_a_terminal(&text));
    Ok(())
}

pub(crate) async fn report(ReportOptions { target, month, json }: ReportOptions) -> Result<()> {
    let (clinic, now) = (&*target.open().await?, Timestamp::now());
    let setup = clinic.setup().await?;
    let month = month.unwrap_or(Month::of(setup.settings.zone.date(now)));
    let report = reception(clinic, &setup).await?.report(month, now).await.map_err(unread)?;
    println!("{}", if json { format!("{:#}", report.to_json()) } else { table(&report) });
    Ok(())
}

pub(super) async fn reception(clinic: &dyn Clinic, setup: &Setup) -> Result<Reception> {
    let off = "this clinic has reception off; set RECEPTION=on, or deploy it with Reception=on";
    ensure!(setup.settings.reception, off);
    let Storage { ledger, reception } = clinic.storage(setup).await?;
    Ok(Reception::new(reception.context(off)?, Arc::new(ledger), &setup.settings.clinic_id, &setup.settings.zone))
}

pub(crate) async fn open_items(clinic: &dyn Clinic, setup: &Setup) -> Result<OpenItems> {
    reception(clinic, setup).await?.open_items(&Call::start(None, Timestamp::now())).await.map_err(unread)
}

pub(super) fn unreadable(count: usize) -> String {
    format!("{count} items cannot be opened; they are damaged, of a later release, or sealed under another ledger key")
}

fn unread(error: StoreError) -> anyhow::Error {
    anyhow!("cannot read reception's store ({error}); in a stack, that takes dynamodb:Query and the ledger key")
}

fn paragraph(item: &Item, zone: &Zone) -> String {
    let about = match &item.kind {
        Kind::Handover(reason) => reason.name(),
        Kind::Unsettled { reference, .. } => reference,
        _ => "",
    };
    let contact = &item.contact;
    let phone = contact.phone.as_ref().map(|phone| match contact.phone_verified {
        true => phone.clone(),
        false => format!("{phone} (unverified)"),
    });
    let visit = item.appointment.clone().unwrap_or_default();
    let details = [
        [contact.name.clone(), phone, contact.sender_id.clone()],
        [visit.start.map(|start| zone.iso(start)), visit.id.map(|id| format!("#{id}")), visit.professional],
    ];
    let details = details.map(|parts| Vec::from_iter(parts.into_iter().flatten()).join("  "));
    let lines = details.iter().chain(&item.notes).filter(|line| !line.is_empty());
    let heading = format!("{}  {}  {} {about}", item.id, zone.iso(item.created_at), item.kind.name());
    lines.fold(heading.trim_end().to_owned(), |text, line| format!("{text}\n  {}", line.replace(char::is_control, " ")))
}

fn table(report: &Report) -> String {
    let line = |first: String, cell: &dyn Fn(Counter) -> String| {
        let cells = Counter::ALL.map(|counter| format!("  {:>1$}", cell(counter), counter.name().len()));
        format!("{first:10}{}", cells.concat())
    };
    let counted = |first: String, counts: Counts| line(first, &|counter| counts[counter].to_string());
    let mut lines = vec![line(report.month.to_string(), &|counter| counter.name().to_owned())];
    lines.extend(report.days.iter().map(|(date, counts)| counted(date.to_string(), *counts)));
    lines.push(counted("total".to_owned(), report.totals()));
    lines.join("\n")
}
