use agenda_domain::{
    SettingError, Settings,
    practice::{ClosedDays, Practice},
    profile::{Mistake, ProfileFile},
    settings::Variables,
};
use jiff::SignedDuration;
use url::Url;

use super::key::parse_key_file;
use crate::{Template, Vendor, calendar::Capabilities, provider::Kind};

const USUAL_ADDRESS: &str = "https://www.googleapis.com/calendar/v3";
const USUAL_SLOT: SignedDuration = SignedDuration::from_mins(30);

pub(crate) const GOOGLE: Vendor = Vendor {
    id: "google",
    name: "Google Agenda",
    token_variable: "GOOGLE_SERVICE_ACCOUNT",
    parse_token: parse_key_file,
    token_is_a_file: true,
    address_advice: "unset GOOGLE_BASE_URL, and check that this machine reaches Google",
    template: Template {
        variables: include_str!("template.env"),
        to_fill_in: &[("GOOGLE_CALENDAR_ID", "id@example.com"), ("GOOGLE_SERVICE_ACCOUNT", "key.json")],
        profile: concat!(
            include_str!("../../calendar/template_hours.toml"),
            include_str!("template.toml"),
            include_str!("../../calendar/template_services.toml")
        ),
    },
    bad_credentials: &[401, 403],
    configure: |variables, settings| {
        let can = Capabilities {
            lists_by_overlap: true,
            list_may_lag: true,
            takes_row_fields: false,
            has_numeric_ids: false,
            shows_only_titles: true,
            has_format_1_records: false,
        };
        Ok((GoogleSettings::read(variables, settings)?.base_url, Kind::Calendar { can, has_hours: false }))
    },
};

#[derive(Clone)]
pub(super) struct GoogleSettings {
    pub base_url: Url,
    /// The clinic's own calendar.
    pub calendar: String,
}

impl GoogleSettings {
    pub(super) fn read(variables: &Variables, settings: &Settings) -> Result<Self, SettingError> {
        let calendar = variables.read("GOOGLE_CALENDAR_ID", None, |id| match id {
            _ if id.eq_ignore_ascii_case("primary") || id.contains(|it: char| it == '/' || it.is_whitespace()) => {
                Err("must be the calendar's id, which its settings show under \"Integrate calendar\"".to_owned())
            }
            _ => Ok(id.to_owned()),
        })?;
        if settings.profile.is_none() {
            let problem =
                "is required, since Google Calendar knows no opening hours; give them in a profile".to_owned();
            return Err(SettingError { name: "CLINIC_PROFILE", problem });
        }
        let base_url = match variables.get("GOOGLE_BASE_URL") {
            Some(_) => variables.base_url("GOOGLE_BASE_URL")?,
            None => Url::parse(USUAL_ADDRESS).expect("it is a URL"),
        };
        Ok(Self { base_url, calendar })
    }
}

pub(super) fn bare_practice() -> Practice {
    Practice::new(USUAL_SLOT, None, ClosedDays::default())
}

pub(super) fn read_practice(file: &ProfileFile, clinics_calendar: Option<&str>) -> Result<Practice, Mistake> {
    let practice = bare_practice().with_profile(file)?;
    let calendars =
        Vec::from_iter(practice.professionals().iter().map(|professional| professional.calendar.as_deref()));
    if !practice.has_hours() {
        return Err(Mistake::of_the_file(
            "Google Calendar needs hours; give them under [agenda], or for each professional",
        ));
    }
    if clinics_calendar.is_some() && calendars.contains(&clinics_calendar) && calendars.contains(&None) {
        return Err(Mistake::of_the_file(
            "a professional's calendar is GOOGLE_CALENDAR_ID, in which those who have none are booked; remove it, or give \
             each professional a calendar",
        ));
    }
    Ok(practice)
}
