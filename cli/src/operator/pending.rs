use agenda_domain::{
    Call, Settings,
    ledger::{self, Claim, Pending, Resolution, State},
    values::{Zone, parse_integer},
};
use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Clinic, Stored, Target, reception::reception};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List them, oldest first
    List {
        #[command(flatten)]
        target: Target,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Record what you saw in the clinic's agenda. The agenda itself is not changed
    #[command(group = clap::ArgGroup::new("resolution").required(true))]
    Resolve {
        /// From `agenda pending list`, the tool's error or the log
        reference: String,
        #[command(flatten)]
        target: Target,
        /// The booking, change or registration is in the clinic's system
        #[arg(long, group = "resolution")]
        booked: bool,
        /// It is not, and may be sent again
        #[arg(long, group = "resolution")]
        not_booked: bool,
        /// The appointment's id in the agenda, by which later calls will check it
        #[arg(long, conflicts_with = "not_booked", value_parser = parse_id)]
        appointment_id: Option<String>,
        /// For a registration: the id of the patient's pre-registration, digits only
        #[arg(long, conflicts_with_all = ["not_booked", "appointment_id"], value_parser = parse_id)]
        patient_id: Option<String>,
    },
}

fn parse_id(text: &str) -> Result<String, &'static str> {
    parse_integer(text.trim()).map(|id| id.to_string()).map_err(|_| "an id is digits only")
}

pub(crate) async fn run(command: Command) -> Result<()> {
    match command {
        Command::List { target, json } => {
            let (settings, stored) = open_ledger(target).await?;
            let Pending { claims, unreadable } = stored.pending().await?;
            if unreadable > 0 {
                eprintln!(
                    "warning: {unreadable} records are in a format that this release does not know; use the newest agenda"
                );
            }
            let rows: Vec<_> = claims.iter().map(|claim| row(claim, &settings.zone)).collect();
            println!("{}", if json { format!("{:#}", Value::from(rows)) } else { table(&rows) });
        }
        Command::Resolve { reference, target, booked, appointment_id, patient_id, .. } => {
            let appointment_id = appointment_id.or(patient_id);
            let resolution = if booked { Resolution::Stands { appointment_id } } else { Resolution::NeverLanded };
            resolve(&*target.open().await?, &reference.trim().to_lowercase(), resolution).await?;
            println!("Resolved as {}.", if booked { "booked" } else { "not booked" });
        }
    }
    Ok(())
}

/// With reception on, the write's item is closed too.
async fn resolve(clinic: &dyn Clinic, reference: &str, resolution: Resolution) -> Result<()> {
    let (setup, now) = (clinic.setup().await?, Timestamp::now());
    if setup.settings.reception {
        reception(clinic, &setup).await?.resolve(reference, resolution, &Call::start(None, now)).await?;
    } else {
        ledger::resolve(&*clinic.ledger(&setup).await?.store, reference, resolution, setup.settings.settle, now)
            .await?;
    }
    Ok(())
}

async fn open_ledger(target: Target) -> Result<(Settings, Stored)> {
    let clinic = target.open().await?;
    let setup = clinic.setup().await?;
    let stored = clinic.ledger(&setup).await?;
    Ok((setup.settings, stored))
}

fn row(claim: &Claim, zone: &Zone) -> Value {
    json!({
        "reference": claim.reference,
        "action": claim.intent.action,
        "state": if claim.state == State::MappingPending { "unmapped" } else { "unknown" },
        "startAt": claim.intent.start.map(|start| zone.iso(start)),
        "since": zone.iso(claim.ends_at),
        "appointmentId": claim.intent.appointment_id,
        "professionalId": claim.intent.professional_id,
    })
}

fn table(rows: &[Value]) -> String {
    if rows.is_empty() {
        return "Nothing is pending.".to_owned();
    }
    let columns = [
        ("reference", 22),
        ("action", 10),
        ("state", 10),
        ("startAt", 27),
        ("since", 27),
        ("appointmentId", 15),
        ("professionalId", 0),
    ];
    let heading = columns.map(|(name, width)| format!("{name:width$}")).concat();
    let line =
        |row: &Value| columns.map(|(name, width)| format!("{:width$}", row[name].as_str().unwrap_or("-"))).concat();
    let lines = rows.iter().map(line).collect::<Vec<_>>().join("\n");
    format!(
        "{heading}\n{lines}\n\nLook in the clinic's agenda at each startAt (for a registration, among the new patients), then run `agenda pending resolve`."
    )
}
