use agenda_domain::{Secret, SecretError, SecretSource, SettingError, Settings, parse_client_tokens};
use agenda_providers::Vendor;
use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_secretsmanager::{
    Client,
    error::{ProvideErrorMetadata, SdkError},
};
use secrecy::SecretString;

use crate::{Environment, SecretName};

pub(crate) struct InSecretsManager {
    client: Client,
    name: String,
}

impl InSecretsManager {
    pub(crate) fn new(aws: &SdkConfig, name: String) -> Self {
        Self { client: Client::new(aws), name }
    }
}

#[async_trait]
impl SecretSource for InSecretsManager {
    async fn read(&self) -> Result<SecretString, SecretError> {
        match self.client.get_secret_value().secret_id(&self.name).send().await {
            Ok(secret) => Ok(secret.secret_string.unwrap_or_default().into()),
            // Also the answer for a secret that was created with no value.
            Err(error) if error.code() == Some("ResourceNotFoundException") => Err(SecretError::NotSet),
            Err(error) => {
                tracing::error!(secret = self.name, cause = describe(&error), "Secrets Manager failed");
                Err(SecretError::Unreadable)
            }
        }
    }
}

pub(crate) fn secret_in_manager(aws: &SdkConfig, name: String) -> Secret {
    Secret::new(name.clone(), InSecretsManager::new(aws, name))
}

/// The tokens that clients present, which must be there at start-up.
pub fn secret_in_variable(environment: Environment, name: &'static str) -> Result<Secret, SettingError> {
    let saved = environment(name).unwrap_or_default();
    parse_client_tokens(&saved).map_err(|error| SettingError { name, problem: error.to_string() })?;
    Ok(Secret::parsed_by(parse_client_tokens, name, SecretString::from(saved)))
}

/// The provider's one token, which must be there at start-up.
pub fn provider_token_in_variable(environment: Environment, vendor: &Vendor) -> Result<SecretString, SettingError> {
    let name = vendor.token_variable;
    let tokens = (vendor.parse_token)(&environment(name).unwrap_or_default());
    let token = tokens.and_then(|mut tokens| tokens.pop().filter(|_| tokens.is_empty()).ok_or(SecretError::Malformed));
    token.map_err(|error| SettingError { name, problem: error.to_string() })
}

/// A deployed Lambda reads Secrets Manager only. `variable` serves under `sam local`.
pub fn secret_of_lambda(
    secret: SecretName,
    variable: &'static str,
    settings: &Settings,
    environment: Environment,
    aws: &SdkConfig,
) -> Result<Secret, SettingError> {
    if settings.under_sam_local {
        secret_in_variable(environment, variable)
    } else {
        let name = secret.of(&settings.clinic_id);
        Ok(Secret::parsed_by(parse_client_tokens, name.clone(), InSecretsManager::new(aws, name)))
    }
}

/// Names an SDK failure without its message or body, which may repeat the request.
pub fn describe<E: ProvideErrorMetadata>(error: &SdkError<E>) -> &str {
    match error {
        SdkError::TimeoutError(_) => "no answer in time",
        SdkError::DispatchFailure(_) => "no connection, credentials or region",
        _ => error.code().unwrap_or("an unreadable answer"),
    }
}
