use agenda_domain::{CredentialParser, SettingError, Settings, settings::Variables};
use url::Url;

use crate::{provider::Kind, vendors::VENDORS};

/// Reads a vendor's own settings, and gives its address and its kind.
type Configure = fn(&Variables, &Settings) -> Result<(Url, Kind), SettingError>;

/// What code outside a provider's folder may know of it.
pub struct Vendor {
    /// The value of `PROVIDER`. It also begins the provider's error codes and the name of its booking function.
    pub id: &'static str,
    /// As messages name it.
    pub name: &'static str,
    /// Where `agenda serve` and `sam local` find its token.
    pub token_variable: &'static str,
    pub parse_token: CredentialParser,
    /// The vendor hands it out as a file, so on a server the variable may be that file's path.
    pub token_is_a_file: bool,
    /// What to check when its address seems wrong.
    pub address_advice: &'static str,
    pub template: Template,
    /// The statuses with which it refuses a token.
    pub(crate) bad_credentials: &'static [u16],
    pub(crate) configure: Configure,
}

/// What `agenda init` writes for a clinic of this vendor.
pub struct Template {
    /// Its lines of `agenda.env`. A variable that is not here, set or commented out, is refused as unknown.
    pub variables: &'static str,
    /// The variables that those lines leave empty, each with a value that would pass.
    pub to_fill_in: &'static [(&'static str, &'static str)],
    /// Its sections of `profile.toml`.
    pub profile: &'static str,
}

impl Vendor {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        VENDORS.iter().copied()
    }

    /// The one that `PROVIDER` names.
    pub fn named(id: &str) -> Option<&'static Self> {
        Self::all().find(|vendor| vendor.id.eq_ignore_ascii_case(id))
    }

    /// A message names the step that failed.
    pub(crate) fn says(&self, step: &str, what: &str) -> String {
        format!("{}, etapa de {step}: {what}", self.name)
    }
}
