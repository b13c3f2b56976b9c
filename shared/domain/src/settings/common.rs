use std::time::Duration;

use jiff::SignedDuration;

use super::variables::{SettingError, Variables, choice, number};
use crate::values::Zone;

#[derive(Clone, Debug)]
pub struct Settings {
    pub clinic_id: String,
    pub zone: Zone,
    /// In lower case. The list of providers says whether there is one of this name.
    pub provider: String,
    pub self_service: SelfService,
    pub reminders: bool,
    pub reception: bool,
    /// The path of the clinic's profile or, in a stack, `on`.
    pub profile: Option<String>,
    pub upstream_timeout: Duration,
    pub settle: SignedDuration,
    pub ledger_table: Option<String>,
    pub under_sam_local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelfService {
    Off,
    On,
    Unverified,
}

impl Settings {
    pub fn has_self_service(&self) -> bool {
        self.self_service != SelfService::Off
    }

    pub fn needs_staff_token(&self) -> bool {
        self.reminders || self.reception
    }

    pub fn read(variables: &Variables) -> Result<Self, SettingError> {
        let modes = [("off", SelfService::Off), ("on", SelfService::On), ("unverified", SelfService::Unverified)];
        let settings = Self {
            clinic_id: variables.read("CLINIC_ID", None, clinic_id)?,
            zone: variables.read("CLINIC_TIMEZONE", Some(Zone::DEFAULT_NAME), |name| {
                Zone::named(name).ok_or("must be an IANA time zone, such as America/Sao_Paulo".to_owned())
            })?,
            provider: variables.read("PROVIDER", None, |name| Ok(name.to_lowercase()))?,
            self_service: variables.read("SELF_SERVICE", Some("off"), choice(&modes))?,
            reminders: variables.switch("REMINDERS")?,
            reception: variables.switch("RECEPTION")?,
            upstream_timeout: variables
                .read("UPSTREAM_TIMEOUT_MS", Some("15000"), number(1..=600_000))
                .map(|milliseconds| Duration::from_millis(milliseconds.into()))?,
            settle: SignedDuration::from_secs(
                variables.read("SETTLE_SECONDS", Some("300"), number(1..=86_400))?.into(),
            ),
            profile: variables.get("CLINIC_PROFILE").filter(|place| place != "off"),
            ledger_table: variables.get("LEDGER_TABLE"),
            under_sam_local: variables.under_sam_local(),
        };
        if settings.reminders && !settings.has_self_service() {
            return Err(SettingError {
                name: "REMINDERS",
                problem: "needs SELF_SERVICE to be on or unverified".to_owned(),
            });
        }
        Ok(settings)
    }
}

fn clinic_id(text: &str) -> Result<String, String> {
    let allowed = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    allowed.then(|| text.to_owned()).ok_or("may hold only lower-case letters, digits and hyphens".to_owned())
}
