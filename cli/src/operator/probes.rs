//! The doctor's reads of the provider, and what a failed one says of its cause.

use std::{sync::Arc, time::Duration};

use agenda_domain::{Code, Secret, ToolError, ledger::Ledger};
use agenda_providers::{Connection, Fault, Finding, Https, Reply, Setup, TestPatient, Tools, Transport};
use anyhow::{Result, anyhow, bail};
use async_trait::async_trait;
use reqwest::StatusCode;
use secrecy::SecretString;
use tokio::sync::Mutex;

use super::{Clinic, shape::shape};
use crate::report::{Report, Verdict};

pub(super) async fn probe_provider(
    clinic: &dyn Clinic,
    setup: &Setup,
    token: SecretString,
    profile: Option<String>,
    patient: Option<&TestPatient>,
    report: &mut Report,
) -> Result<()> {
    let https = Https::new(&setup.base_url, setup.settings.upstream_timeout).map_err(anyhow::Error::from_boxed)?;
    let recorder = Arc::new(Recorder { https, last: Mutex::default() });
    let (token, ledger) = (
        Secret::parsed_by(setup.vendor.parse_token, "provider token", token),
        Ledger::in_memory(setup.settings.settle),
    );
    // A wrong profile has failed its own check, and must not fail these too.
    let profile = setup.settings.profile.as_ref().map(|_| SecretString::from(profile.unwrap_or_default()));
    let tools = Tools::new(setup.clone(), recorder.clone(), token, ledger).with_profile(profile);
    for (position, name) in tools.probes().into_iter().enumerate() {
        match tools.probe(position, patient).await {
            Ok(finding) => report.line(name, verdict(finding)),
            Err(error) => {
                let reply = recorder.last.lock().await.take();
                let was_let_in = reply.as_ref().is_some_and(|reply| reply.status.is_success());
                report.line(name, Err(anyhow!(diagnose(&error, reply, setup, clinic))));
                // A wrong address or token would fail all the others in the same way.
                if position == 0 && !was_let_in {
                    break;
                }
            }
        }
    }
    Ok(())
}

fn verdict(finding: Finding) -> Result<Verdict> {
    Ok(match finding {
        Finding::Read(0) => Verdict::skip("answered, but with no item whose shape could be checked"),
        Finding::Read(count) => Verdict::ok(format!("the known shape ({count} read)")),
        Finding::Measured(what) => Verdict::ok(what),
        Finding::Warning(what) => Verdict::warn(what),
        Finding::Skipped(why) => Verdict::skip(why),
        Finding::Wrong(what) => bail!(what),
    })
}

fn diagnose(error: &ToolError, reply: Option<Reply>, setup: &Setup, clinic: &dyn Clinic) -> String {
    let address = format!("{} (the address is {})", setup.vendor.address_advice, setup.base_url);
    let Some(Reply { status, body: Ok(body), .. }) = reply else { return format!("no whole answer came; {address}") };
    let shape = shape(&body);
    match error.code {
        Code::AuthenticationError if !status.is_success() => {
            format!("the provider refused the token ({status}); {}", clinic.how_to_set_provider_token(setup))
        }
        Code::PatientNotFound => "no patient has those facts; check --patient-phone".to_owned(),
        Code::PatientAmbiguous => "several patients have that phone; add --patient-birth-date".to_owned(),
        _ if status == StatusCode::NOT_FOUND || status.is_redirection() => {
            format!("the answer was {status}; {address}")
        }
        _ if status.is_success() && shape.starts_with("not JSON") => format!("the answer is {shape}; {address}"),
        _ if status.is_success() => format!("the reply is not what we assume; please report this shape: {shape}"),
        _ => format!("the answer was {status}, with the shape {shape}; try again, then ask the vendor"),
    }
}

/// Keeps the last reply, to describe the one that failed.
struct Recorder {
    https: Https,
    last: Mutex<Option<Reply>>,
}

#[async_trait]
impl Transport for Recorder {
    async fn send(
        &self,
        request: http::Request<Vec<u8>>,
        connection: Connection,
        timeout: Duration,
    ) -> Result<Reply, Fault> {
        let reply = self.https.send(request, connection, timeout).await;
        *self.last.lock().await = reply.clone().ok();
        reply
    }
}
