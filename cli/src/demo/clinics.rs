//! What each of the demo's clinics is like.

use agenda_simulators::{Clinicall, Feegow, Google, Klingo, Zpro, zpro::Professional};
use anyhow::Result;
use serde_json::Value;

use super::{
    Options,
    display::{items, text},
    served::{Addresses, Example, Served},
};

const DENTAL_PRACTICE: &str = include_str!("zpro.toml");

const ZPRO: Example = Example {
    endpoint_port: 8080,
    simulator_port: 8090,
    settings: &[("SELF_SERVICE", "on"), ("REMINDERS", "on")],
    profile: DENTAL_PRACTICE,
};
const KLINGO: Example = Example {
    endpoint_port: 8081,
    simulator_port: 8091,
    settings: &[("SELF_SERVICE", "on"), ("REMINDERS", "on"), ("KLINGO_NEW_PATIENTS", "on")],
    profile: include_str!("klingo.toml"),
};
/// An empty profile turns on the default rules.
const CLINICALL: Example = Example { endpoint_port: 8082, simulator_port: 8092, settings: &[], profile: "" };
const GOOGLE: Example =
    Example { endpoint_port: 8083, simulator_port: 8093, profile: include_str!("google.toml"), ..ZPRO };
const FEEGOW: Example =
    Example { endpoint_port: 8084, simulator_port: 8094, profile: include_str!("feegow.toml"), ..ZPRO };

pub(super) struct Clinics {
    pub(super) zpro: Served<Zpro>,
    pub(super) klingo: Served<Klingo>,
    pub(super) clinicall: Served<Clinicall>,
    pub(super) google: Served<Google>,
    pub(super) feegow: Served<Feegow>,
}

impl Clinics {
    pub(super) async fn start(options: &Options) -> Result<Self> {
        Ok(Self {
            zpro: Served::start(dental_practice()?, &ZPRO, options).await?,
            klingo: Served::start(Klingo::default(), &KLINGO, options).await?,
            clinicall: Served::start(Clinicall::default(), &CLINICALL, options).await?,
            google: Served::start(Google::default(), &GOOGLE, options).await?,
            feegow: Served::start(Feegow::default(), &FEEGOW, options).await?,
        })
    }

    pub(super) fn addresses(&self) -> [&Addresses; 5] {
        let Self { zpro, klingo, clinicall, google, feegow } = self;
        [&zpro.addresses, &klingo.addresses, &clinicall.addresses, &google.addresses, &feegow.addresses]
    }
}

/// A Z-PRO whose page has a column for each professional of the profile.
fn dental_practice() -> Result<Zpro> {
    let profile: Value = toml::from_str(DENTAL_PRACTICE)?;
    let professional = |entry| Professional::new(text(entry, "name"), entry["user_id"].as_u64());
    let mut clinic = Zpro::default();
    clinic.professionals = items(&profile["professional"]).iter().map(professional).collect();
    Ok(clinic)
}
