use std::collections::BTreeMap;

use agenda_domain::{
    SettingError, parse_tokens,
    profile::{Mistake, ProfileFile},
    settings::Variables,
    values::{fold, parse_integer},
};
use serde::Deserialize;
use url::Url;

use super::slot_id::parse_slot_id;
use crate::{Template, Vendor, charts::Capabilities, provider::Kind};

const OWN_ADDRESS: &str = "https://api.feegow.com/v1/api";

pub(crate) const FEEGOW: Vendor = Vendor {
    id: "feegow",
    name: "Feegow",
    token_variable: "FEEGOW_TOKEN",
    parse_token: parse_tokens,
    token_is_a_file: false,
    address_advice: "check FEEGOW_BASE_URL, which ends in /v1/api, or leave it unset",
    template: Template {
        variables: include_str!("template.env"),
        to_fill_in: &[("FEEGOW_TOKEN", "token")],
        profile: include_str!("template.toml"),
    },
    bad_credentials: &[401, 403],
    configure: |variables, _| {
        let settings = FeegowSettings::read(variables)?;
        Ok((settings.base_url.clone(), Kind::Charts(settings.capabilities())))
    },
};

pub(super) struct FeegowSettings {
    pub(super) base_url: Url,
    /// The one unit whose times are offered.
    pub(super) unit: Option<u64>,
    pub(super) channel: Option<u64>,
    pub(super) registers_patients: bool,
}

impl FeegowSettings {
    pub(super) fn read(variables: &Variables) -> Result<Self, SettingError> {
        let id = |name| {
            let problem = || "must be an id, in digits; `agenda doctor` lists the choices".to_owned();
            let id = variables.get(name).map(|text| parse_integer(&text));
            id.transpose().map_err(|_| SettingError { name, problem: problem() })
        };
        let own_address = Url::parse(OWN_ADDRESS).expect("it is a URL");
        let mut base_url = match variables.get("FEEGOW_BASE_URL") {
            Some(_) => variables.base_url("FEEGOW_BASE_URL")?,
            None => own_address.clone(),
        };
        if base_url.host() == own_address.host() && base_url.path() == "/" {
            base_url = own_address;
        }
        Ok(Self {
            base_url,
            unit: id("FEEGOW_UNIT_ID")?,
            channel: id("FEEGOW_CHANNEL_ID")?,
            registers_patients: variables.switch("FEEGOW_NEW_PATIENTS")?,
        })
    }

    pub(super) fn capabilities(&self) -> Capabilities {
        Capabilities {
            takes_phone: |phone| !phone.is_foreign(),
            registers: self.registers_patients,
            lists_the_coming_year: true,
            moves_in_place: true,
            has_visits: true,
            takes_notes: true,
            ..Capabilities::least(parse_slot_id)
        }
    }
}

/// The profile's section `[feegow]`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct FeegowProfile {
    /// The procedure of a specialty's ordinary visit, by the specialty's name.
    pub(super) visits: BTreeMap<String, u64>,
}

impl FeegowProfile {
    pub(super) fn read(file: &ProfileFile) -> Result<Self, Mistake> {
        #[derive(Deserialize)]
        struct Sections {
            feegow: Option<FeegowProfile>,
        }
        Ok(file.read::<Sections>()?.feegow.unwrap_or_default())
    }

    pub(super) fn describe(&self) -> Vec<String> {
        self.visits.iter().map(|(specialty, id)| format!("A visit in {specialty} is procedure {id}.")).collect()
    }

    pub(super) fn visit_of(&self, specialty: &str) -> Option<u64> {
        self.visits.iter().find(|(name, _)| fold(name) == fold(specialty)).map(|(_, id)| *id)
    }
}
