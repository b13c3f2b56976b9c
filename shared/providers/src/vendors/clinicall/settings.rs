use agenda_domain::{SettingError, Settings, parse_password, settings::Variables, values::parse_integer};
use url::Url;

use super::slot_id::parse_slot_id;
use crate::{Template, Vendor, charts::Capabilities, provider::Kind};

pub(crate) const CLINICALL: Vendor = Vendor {
    id: "clinicall",
    name: "ClinicAll",
    token_variable: "CLINICALL_PASSWORD",
    parse_token: parse_password,
    token_is_a_file: false,
    address_advice: "check CLINICALL_BASE_URL, CLINICALL_TENANT_ID and CLINICALL_LOGIN",
    template: Template {
        variables: include_str!("template.env"),
        to_fill_in: &[
            ("CLINICALL_BASE_URL", "https://clinicall.example.com"),
            ("CLINICALL_TENANT_ID", "tenant"),
            ("CLINICALL_LOGIN", "login"),
            ("CLINICALL_PASSWORD", "password"),
            ("CLINICALL_INSURANCE_ID", "1"),
            ("CLINICALL_PROCEDURE_ID", "1"),
        ],
        profile: "# Hours and professionals come from ClinicAll.\n",
    },
    bad_credentials: &[401, 403],
    configure: |variables, settings| {
        Ok((ClinicallSettings::read(variables, settings)?.base_url, Kind::Charts(CAPABILITIES)))
    },
};

pub(crate) const CAPABILITIES: Capabilities = Capabilities {
    finds_by_name: true,
    slots_are_rows: true,
    searches_by_professional: true,
    ..Capabilities::least(parse_slot_id)
};

pub(super) struct ClinicallSettings {
    pub(super) base_url: Url,
    pub(super) tenant: String,
    pub(super) login: String,
    /// The self-pay insurer and the ordinary consultation, for a call that names none.
    pub(super) insurance: u64,
    pub(super) procedure: u64,
}

impl ClinicallSettings {
    pub(super) fn read(variables: &Variables, settings: &Settings) -> Result<Self, SettingError> {
        if settings.has_self_service() {
            let problem = "must be off, and so must REMINDERS: ClinicAll cannot list a patient's appointments, and its \
                           cancelling is reported as unreliable";
            return Err(SettingError { name: "SELF_SERVICE", problem: problem.to_owned() });
        }
        let id = |text: &str| {
            parse_integer(text).map_err(|_| "must be an id, in digits; `agenda doctor` lists the choices".to_owned())
        };
        Ok(Self {
            base_url: variables.base_url("CLINICALL_BASE_URL")?,
            tenant: variables.read("CLINICALL_TENANT_ID", None, |text| {
                let fits_a_header = text.bytes().all(|byte| byte.is_ascii_graphic());
                fits_a_header.then(|| text.to_owned()).ok_or("must have no space or accent".to_owned())
            })?,
            login: variables.read("CLINICALL_LOGIN", None, |text| Ok(text.to_owned()))?,
            insurance: variables.read("CLINICALL_INSURANCE_ID", None, id)?,
            procedure: variables.read("CLINICALL_PROCEDURE_ID", None, id)?,
        })
    }
}
