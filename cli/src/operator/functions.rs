//! The doctor has each Lambda check itself, since its role and its network are not the operator's.

use agenda_aws::{Part, SelfCheck, functions_of};
use agenda_domain::{Code, SecretError};
use agenda_providers::Setup;
use anyhow::{Context, Result, ensure};

use super::{Clinic, Deployed};
use crate::report::{Report, Verdict};

const CHECK_ROLE: &str = "compare the function's role with template.yaml";

/// One at a time: a new account runs few Lambdas at once, and providers limit quick calls.
pub(super) async fn check_each(clinic: &Deployed, setup: &Setup, report: &mut Report) {
    for function in functions_of(setup) {
        report.line(&format!("function {function}"), check(clinic, setup, &function).await);
    }
}

async fn check(clinic: &Deployed, setup: &Setup, function: &str) -> Result<Verdict> {
    let answer = clinic.invoke(function, &SelfCheck::event()).await?;
    let answer = answer.context("it crashed, timed out or did not start; the logs give the cause")?;
    let Ok(SelfCheck { self_check: parts }) = serde_json::from_value(answer) else {
        return Ok(Verdict::skip("it cannot check itself; deploy the release that this agenda came with"));
    };
    let problems = Vec::from_iter(parts.iter().filter_map(|(part, problem)| {
        let problem = problem.as_deref()?;
        Some(format!("{} ({problem}): {}", name(*part), remedy(*part, problem, clinic, setup)))
    }));
    ensure!(problems.is_empty(), "it failed on {}", problems.join("; and on "));
    Ok(Verdict::ok(format!("passed {}", Vec::from_iter(parts.iter().map(|(part, _)| name(*part))).join(", "))))
}

fn name(part: Part) -> &'static str {
    match part {
        Part::ProviderToken => "provider token",
        Part::Profile => "profile",
        Part::LedgerKey => "ledger key",
        Part::LedgerReads => "ledger reads",
        Part::LedgerWrites => "ledger writes",
        Part::Provider => "provider",
        Part::Reception => "reception's table",
    }
}

fn remedy(part: Part, problem: &str, clinic: &Deployed, setup: &Setup) -> String {
    let is_unreadable = problem == SecretError::Unreadable.to_string();
    match part {
        // A role may be denied a secret that does not exist, and the stack does not make this one.
        Part::Profile if is_unreadable => {
            format!("if one is stored, {CHECK_ROLE}; if not, {}", clinic.how_to_push_profile())
        }
        _ if is_unreadable => CHECK_ROLE.to_owned(),
        Part::ProviderToken => clinic.how_to_set_provider_token(setup),
        Part::Profile => clinic.how_to_push_profile(),
        Part::LedgerKey => "restore the secret's previous version".to_owned(),
        Part::LedgerReads | Part::LedgerWrites | Part::Reception => {
            format!("check that the table exists, and {CHECK_ROLE}")
        }
        Part::Provider if problem == Code::ServiceUnavailable.name() => "the logs give the cause".to_owned(),
        Part::Provider => "mend any failure above. If there is none, the provider may admit only some IP addresses, \
                           and a Lambda has no fixed one; the logs name the kind of a failed connection"
            .to_owned(),
    }
}
