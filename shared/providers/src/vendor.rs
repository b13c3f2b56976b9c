use agenda_domain::{CredentialParser, SettingError, Settings, settings::Variables};
use url::Url;

use crate::provider::Kind;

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
    /// The statuses with which it refuses a token.
    pub(crate) bad_credentials: &'static [u16],
    pub(crate) configure: Configure,
}

impl Vendor {
    /// A message names the step that failed.
    pub(crate) fn says(&self, step: &str, what: &str) -> String {
        format!("{}, etapa de {step}: {what}", self.name)
    }
}
