use std::{collections::BTreeSet, ops::RangeInclusive, time::Duration};

use jiff::SignedDuration;
use url::{Host, Url};

use crate::{
    OpeningHours,
    values::{Zone, parse_date, trim},
};

#[derive(Clone, Debug)]
pub struct Settings {
    pub clinic_id: String,
    pub zone: Zone,
    pub provider: Provider,
    pub self_service: SelfService,
    pub upstream_timeout: Duration,
    pub settle: SignedDuration,
    pub ledger_table: Option<String>,
    pub under_sam_local: bool,
}

#[derive(Clone, Debug)]
pub enum Provider {
    Zpro(Box<ZproSettings>),
    Klingo(KlingoSettings),
}

#[derive(Clone, Debug)]
pub struct ZproSettings {
    pub base_url: Url,
    pub api_id: String,
    pub slot: SignedDuration,
    pub hours: Option<OpeningHours>,
}

#[derive(Clone, Debug)]
pub struct KlingoSettings {
    pub base_url: Url,
    pub flow: KlingoFlow,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum KlingoFlow {
    Book,
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SelfService {
    Off,
    On,
    Unverified,
}

#[derive(Debug, thiserror::Error)]
#[error("{name} {problem}")]
pub struct SettingError {
    pub name: &'static str,
    pub problem: String,
}

impl Provider {
    /// Where `agenda serve` and `sam local` find the provider's token.
    pub fn token_variable(&self) -> &'static str {
        match self {
            Self::Zpro(_) => "ZPRO_API_TOKEN",
            Self::Klingo(_) => "KLINGO_APP_TOKEN",
        }
    }
}

impl Settings {
    pub fn read(lookup: &dyn Fn(&str) -> Option<String>) -> Result<Self, SettingError> {
        let variables = Variables(lookup);
        let modes = [("off", SelfService::Off), ("on", SelfService::On), ("unverified", SelfService::Unverified)];
        Ok(Self {
            clinic_id: variables.read("CLINIC_ID", None, clinic_id)?,
            zone: variables.read("CLINIC_TIMEZONE", Some("America/Sao_Paulo"), |name| {
                Zone::named(name).ok_or("must be an IANA time zone, such as America/Sao_Paulo".to_owned())
            })?,
            provider: match variables.read("PROVIDER", None, |name| Ok(name.to_lowercase()))?.as_str() {
                "zpro" => Provider::Zpro(Box::new(variables.zpro()?)),
                "klingo" => Provider::Klingo(variables.klingo()?),
                _ => return Err(SettingError { name: "PROVIDER", problem: "must be zpro or klingo".to_owned() }),
            },
            self_service: variables.read("SELF_SERVICE", Some("off"), choice(&modes))?,
            upstream_timeout: variables
                .read("UPSTREAM_TIMEOUT_MS", Some("15000"), number(1..=600_000))
                .map(|milliseconds| Duration::from_millis(milliseconds.into()))?,
            settle: SignedDuration::from_secs(
                variables.read("SETTLE_SECONDS", Some("300"), number(1..=86_400))?.into(),
            ),
            ledger_table: variables.get("LEDGER_TABLE"),
            under_sam_local: variables.under_sam_local(),
        })
    }
}

struct Variables<'a>(&'a dyn Fn(&str) -> Option<String>);

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<String> {
        self.0(name).map(|value| trim(&value).to_owned()).filter(|value| !value.is_empty())
    }

    fn read<T>(
        &self,
        name: &'static str,
        default: Option<&str>,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<T, SettingError> {
        let parsed = self.get(name).as_deref().or(default).ok_or("is required".to_owned()).and_then(parse);
        parsed.map_err(|problem| SettingError { name, problem })
    }

    fn under_sam_local(&self) -> bool {
        self.get("AWS_SAM_LOCAL").as_deref() == Some("true")
    }

    fn zpro(&self) -> Result<ZproSettings, SettingError> {
        let closed = self.read("ZPRO_CLOSED_DATES", Some(""), |dates| {
            let dates = dates.split(',').map(trim).filter(|date| !date.is_empty());
            let parse =
                |date| parse_date(date).map_err(|_| format!("has \"{date}\", which is not a date such as 2040-12-25"));
            dates.map(parse).collect::<Result<BTreeSet<_>, _>>()
        })?;
        Ok(ZproSettings {
            base_url: self.base_url("ZPRO_BASE_URL")?,
            api_id: self.read("ZPRO_API_ID", None, |id| Ok(id.to_owned()))?,
            slot: SignedDuration::from_mins(self.read("ZPRO_SLOT_MINUTES", Some("30"), number(1..=1_440))?.into()),
            hours: self.read("ZPRO_OPENING_HOURS", Some(""), |text| {
                let hours = (!text.is_empty()).then(|| OpeningHours::parse(text, closed));
                hours.transpose().map_err(|mistake| format!("is wrong: {mistake}"))
            })?,
        })
    }

    fn klingo(&self) -> Result<KlingoSettings, SettingError> {
        let flows = [("book", KlingoFlow::Book), ("hold", KlingoFlow::Hold)];
        Ok(KlingoSettings {
            base_url: self.base_url("KLINGO_BASE_URL")?,
            flow: self.read("KLINGO_FLOW", Some("book"), choice(&flows))?,
        })
    }

    fn base_url(&self, name: &'static str) -> Result<Url, SettingError> {
        self.read(name, None, |text| {
            let url = Url::parse(text).map_err(|_| "must be a URL that begins with https://")?;
            if !(url.scheme() == "https" || url.scheme() == "http" && (is_loopback(&url) || self.under_sam_local())) {
                return Err("must begin with https:// (plain http is only for loopback and sam local)".to_owned());
            }
            if url.authority().contains('@') || url.query().is_some() || url.fragment().is_some() {
                return Err("must have no user name, password, query or fragment".to_owned());
            }
            Ok(url)
        })
    }
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Domain(domain) => domain == "localhost",
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
    })
}

fn clinic_id(text: &str) -> Result<String, String> {
    let allowed = text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    allowed.then(|| text.to_owned()).ok_or("may hold only lower-case letters, digits and hyphens".to_owned())
}

fn number(range: RangeInclusive<u32>) -> impl FnOnce(&str) -> Result<u32, String> {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("must be a whole number from {} to {}", range.start(), range.end()))
    }
}

fn choice<T: Copy>(choices: &[(&str, T)]) -> impl FnOnce(&str) -> Result<T, String> {
    move |text| {
        let chosen = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value);
        let words = || choices.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(", ");
        chosen.ok_or_else(|| format!("must be one of: {}", words()))
    }
}
