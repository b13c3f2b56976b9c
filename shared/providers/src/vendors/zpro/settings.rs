use agenda_domain::{
    SettingError, parse_tokens,
    practice::{ClosedDays, OpeningHours, Practice},
    profile::{Mistake, ProfileFile},
    settings::{Variables, choice, number},
};
use jiff::SignedDuration;
use url::Url;

use crate::{Template, Vendor, calendar::Capabilities, provider::Kind};

pub(crate) const ZPRO: Vendor = Vendor {
    id: "zpro",
    name: "Z-PRO",
    token_variable: "ZPRO_API_TOKEN",
    parse_token: parse_tokens,
    token_is_a_file: false,
    address_advice: "check ZPRO_BASE_URL and ZPRO_API_ID",
    template: Template {
        variables: include_str!("template.env"),
        to_fill_in: &[("ZPRO_BASE_URL", "https://zpro.example.com/v2/api/external/id"), ("ZPRO_API_TOKEN", "token")],
        profile: concat!(
            include_str!("../../calendar/template_hours.toml"),
            include_str!("template.toml"),
            include_str!("../../calendar/template_services.toml")
        ),
    },
    bad_credentials: &[401, 403],
    configure: |variables, _| {
        let ZproSettings { base_url, practice, .. } = ZproSettings::read(variables)?;
        Ok((base_url, Kind::Calendar { can: CAPABILITIES, has_hours: practice.has_hours() }))
    },
};

const CAPABILITIES: Capabilities = Capabilities {
    lists_by_overlap: false,
    list_may_lag: false,
    takes_row_fields: true,
    has_numeric_ids: true,
    shows_only_titles: false,
    has_format_1_records: true,
};
const OVERLAPS_WITH_HOURS: &str = "may be allow only with no hours; a clinic with hours that sees several patients at once lists its professionals in the profile";

#[derive(Clone)]
pub(super) struct ZproSettings {
    pub(super) base_url: Url,
    pub(super) api_id: String,
    /// Before the profile adds to it.
    pub(super) practice: Practice,
}

impl ZproSettings {
    pub(super) fn read(variables: &Variables) -> Result<Self, SettingError> {
        let (base_url, id_in_address) = split_address(variables.base_url("ZPRO_BASE_URL")?);
        let api_id = variables.read("ZPRO_API_ID", id_in_address.as_deref(), |given| {
            match (given.trim_matches('/'), &id_in_address) {
                (id, _) if !could_be_an_id(id) => {
                    Err("must be the id alone, which follows /v2/api/external/ in the address that Z-PRO shows"
                        .to_owned())
                }
                (id, Some(other)) if id != other => {
                    Err("is not the id that ZPRO_BASE_URL ends in; unset one of the two ids".to_owned())
                }
                (id, _) => Ok(id.to_owned()),
            }
        })?;
        Ok(Self { base_url, api_id, practice: read_practice(variables)? })
    }
}

/// Brackets, raw or as an address escapes them, are those of a placeholder such as `{ApiID}`.
fn could_be_an_id(id: &str) -> bool {
    !id.is_empty() && !id.contains(|character: char| "/\"'“‘`{}<>%".contains(character) || character.is_whitespace())
}

/// Z-PRO shows its address whole, with `/v2/api/external/` and the id after it.
fn split_address(mut address: Url) -> (Url, Option<String>) {
    let path = format!("{}/", address.path());
    let Some((base, rest)) = path.split_once("/v2/api/external/") else { return (address, None) };
    address.set_path(base);
    (address, rest.split('/').find(|segment| !segment.is_empty()).map(str::to_owned))
}

pub(super) fn read_practice(variables: &Variables) -> Result<Practice, SettingError> {
    let is_wrong = |mistake| format!("is wrong: {mistake}");
    let minutes = variables.read("ZPRO_SLOT_MINUTES", Some("30"), number(1..=1_440))?;
    let hours = variables.read("ZPRO_OPENING_HOURS", Some(""), |text| {
        (!text.is_empty()).then(|| OpeningHours::parse(text)).transpose().map_err(is_wrong)
    })?;
    let mut closed = ClosedDays::default();
    variables.read("ZPRO_CLOSED_DATES", Some(""), |text| closed.add(text).map_err(is_wrong))?;
    let mut practice = Practice::new(SignedDuration::from_mins(minutes.into()), hours, closed);
    practice.allows_overlaps =
        variables.read("ZPRO_OVERLAPS", Some("refuse"), choice(&[("refuse", false), ("allow", true)]))?;
    if practice.allows_overlaps && practice.has_hours() {
        return Err(SettingError { name: "ZPRO_OVERLAPS", problem: OVERLAPS_WITH_HOURS.to_owned() });
    }
    Ok(practice)
}

pub(super) fn with_profile(practice: Practice, file: &ProfileFile) -> Result<Practice, Mistake> {
    let practice = practice.with_profile(file)?;
    if practice.allows_overlaps && practice.has_hours() {
        return Err(Mistake::of_the_file(format!("ZPRO_OVERLAPS {OVERLAPS_WITH_HOURS}")));
    }
    Ok(practice)
}
