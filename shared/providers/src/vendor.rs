use agenda_domain::CredentialParser;

/// What code outside a provider's folder may know of it.
pub struct Vendor {
    /// The value of `PROVIDER`. It also begins the provider's error codes and the name of its booking function.
    pub id: &'static str,
    /// As messages name it.
    pub name: &'static str,
    /// Where `agenda serve` and `sam local` find its token.
    pub token_variable: &'static str,
    pub parse_token: CredentialParser,
    /// What to check when its address seems wrong.
    pub address_advice: &'static str,
    /// The statuses with which it refuses a token.
    pub(crate) bad_credentials: &'static [u16],
}

impl Vendor {
    /// A message names the step that failed.
    pub(crate) fn says(&self, step: &str, what: &str) -> String {
        format!("{}, etapa de {step}: {what}", self.name)
    }
}
