use agenda_domain::{
    SettingError, parse_tokens,
    profile::{Mistake, ProfileFile},
    settings::{Variables, choice},
    values::{Problem, Zone, is_digits, parse_text},
};
use serde::Deserialize;
use url::Url;

use crate::{
    Template, Vendor,
    charts::{Capabilities, SlotAddress},
    provider::Kind,
};

const OWN_HOST: &str = "api-externa.klingo.app";

pub(crate) const KLINGO: Vendor = Vendor {
    id: "klingo",
    name: "Klingo",
    token_variable: "KLINGO_APP_TOKEN",
    parse_token: parse_tokens,
    token_is_a_file: false,
    address_advice: "check KLINGO_BASE_URL, which ends in /api",
    template: Template {
        variables: include_str!("template.env"),
        to_fill_in: &[("KLINGO_APP_TOKEN", "token")],
        profile: include_str!("template.toml"),
    },
    bad_credentials: &[401, 403, 419],
    configure: |variables, _| {
        let settings = KlingoSettings::read(variables)?;
        Ok((settings.base_url.clone(), Kind::Charts(settings.capabilities())))
    },
};

pub(super) struct KlingoSettings {
    pub(super) base_url: Url,
    pub(super) flow: Flow,
    pub(super) registers_patients: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Book,
    /// Ends at the ten-minute hold.
    Hold,
}

impl KlingoSettings {
    pub(super) fn read(variables: &Variables) -> Result<Self, SettingError> {
        let mut base_url = variables.base_url("KLINGO_BASE_URL")?;
        if base_url.host_str() == Some(OWN_HOST) && base_url.path() == "/" {
            base_url.set_path("/api");
        }
        let flow =
            variables.read("KLINGO_FLOW", Some("book"), choice(&[("book", Flow::Book), ("hold", Flow::Hold)]))?;
        let registers_patients = variables.switch("KLINGO_NEW_PATIENTS")?;
        if registers_patients && flow == Flow::Hold {
            return Err(SettingError {
                name: "KLINGO_NEW_PATIENTS",
                problem: "needs KLINGO_FLOW to be book".to_owned(),
            });
        }
        Ok(Self { base_url, flow, registers_patients })
    }

    pub(crate) fn capabilities(&self) -> Capabilities {
        Capabilities {
            only_holds: self.flow == Flow::Hold,
            // Klingo takes national digits, so +1 197 654 0011 would open the chart of (11) 97654-0011.
            takes_phone: |phone| !phone.could_pass_for_brazilian(),
            registers: self.registers_patients,
            pre_registers: self.registers_patients,
            cpf_overrules_phone: true,
            takes_notes: self.flow == Flow::Book,
            has_visits: true,
            has_exams: true,
            has_sex_rules: true,
            ..Capabilities::least(parse_slot_id)
        }
    }
}

/// Any id is passed on as it came. The usual form is `date|doctor|schedule|unit|time`.
fn parse_slot_id(text: &str, zone: &Zone) -> Result<SlotAddress, Problem> {
    let mut address = SlotAddress { id: parse_text(text)?, ..SlotAddress::default() };
    if let [date, doctor, _, _, time] = text.split('|').collect::<Vec<_>>()[..] {
        address.start = zone.parse_date_and_time(date, time);
        address.professional_id = is_digits(doctor).then(|| doctor.to_owned());
    }
    Ok(address)
}

/// The profile's section `[klingo]`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KlingoProfile {
    /// The plan of a booking or a price that names none.
    pub(super) self_pay_plan: Option<u64>,
}

impl KlingoProfile {
    pub(super) fn read(file: &ProfileFile) -> Result<Self, Mistake> {
        #[derive(Deserialize)]
        struct Sections {
            klingo: Option<KlingoProfile>,
        }
        Ok(file.read::<Sections>()?.klingo.unwrap_or_default())
    }
}
