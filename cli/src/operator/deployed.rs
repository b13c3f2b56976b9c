//! A clinic on AWS, whose resources are all found from its id.

use std::{collections::HashMap, error::Error, iter::successors};

use agenda_aws::{SdkConfig, SecretName, describe, function_name};
use agenda_domain::{SecretError, parse_client_tokens, parse_tokens};
use agenda_providers::Setup;
use anyhow::{Context, Result, anyhow, bail, ensure};
use async_trait::async_trait;
use aws_config::Region;
use aws_sdk_lambda::primitives::Blob;
use aws_sdk_secretsmanager::error::{ProvideErrorMetadata, SdkError};
use reqwest::Url;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{Account, Clinic, Stored, Token, functions};
use crate::local::Storage;
use crate::{local::describe_profile, report::Report};

pub(crate) struct Deployed {
    id: String,
    aws: SdkConfig,
}

impl Deployed {
    pub(crate) async fn open(id: String, account: Account) -> Result<Self> {
        Ok(Self { id, aws: account.load().await? })
    }

    pub(super) async fn variables(&self) -> Result<HashMap<String, String>> {
        let router = function_name(&self.id, "router");
        let request = aws_sdk_lambda::Client::new(&self.aws).get_function_configuration().function_name(&router);
        let configuration = request.send().await.map_err(|error| self.explain(&router, &error))?;
        Ok(configuration.environment.and_then(|environment| environment.variables).unwrap_or_default())
    }

    /// `None` when the function crashed, timed out or did not start.
    pub(super) async fn invoke(&self, function: &str, event: &Value) -> Result<Option<Value>> {
        let name = function_name(&self.id, function);
        let request = aws_sdk_lambda::Client::new(&self.aws).invoke().function_name(&name);
        let output = request.payload(Blob::new(event.to_string())).send().await;
        let output = output.map_err(|error| self.explain(&name, &error))?;
        let payload = output.payload.filter(|_| output.function_error.is_none());
        Ok(payload.and_then(|payload| serde_json::from_slice(payload.as_ref()).ok()))
    }

    /// The outer error is AWS's, the inner one the saved value's.
    pub(super) async fn saved_tokens(&self, kind: Token) -> Result<Result<Vec<SecretString>, SecretError>> {
        if let Token::Staff = kind {
            let has_one = self.setup().await?.settings.needs_staff_token();
            ensure!(
                has_one,
                "this clinic has no staff token; deploying it with Reminders=on or Reception=on makes one"
            );
        }
        Ok(parse_client_tokens(&self.saved(kind.secret()).await?.unwrap_or_default()))
    }

    pub(super) async fn stored_profile(&self) -> Result<Option<String>> {
        self.saved(SecretName::Profile).await
    }

    pub(super) fn how_to_push_profile(&self) -> String {
        format!("run `agenda profile push FILE {}`", self.flag())
    }

    async fn saved(&self, secret: SecretName) -> Result<Option<String>> {
        let (client, name) = (aws_sdk_secretsmanager::Client::new(&self.aws), secret.of(&self.id));
        match client.get_secret_value().secret_id(&name).send().await {
            Ok(secret) => Ok(secret.secret_string),
            // A secret with no value gives the same error as a clinic that does not exist.
            Err(error) if is_not_found(&error) && self.variables().await.is_ok() => Ok(None),
            Err(error) => Err(self.explain(&name, &error)),
        }
    }

    pub(super) async fn save_tokens(&self, secret: SecretName, tokens: &[SecretString]) -> Result<()> {
        let (client, name) = (aws_sdk_secretsmanager::Client::new(&self.aws), secret.of(&self.id));
        let lines = tokens.iter().map(ExposeSecret::expose_secret).collect::<Vec<_>>().join("\n");
        let saved = client.put_secret_value().secret_id(&name).secret_string(lines).send().await;
        saved.map(drop).map_err(|error| self.explain(&name, &error))
    }

    /// The stack does not make this secret, so that a live clinic can have its profile before it starts to need one.
    pub(super) async fn save_profile(&self, text: &str) -> Result<()> {
        let (client, name) = (aws_sdk_secretsmanager::Client::new(&self.aws), SecretName::Profile.of(&self.id));
        // An empty profile is valid, and an empty secret is not.
        let text = if text.is_empty() { "\n" } else { text };
        match client.put_secret_value().secret_id(&name).secret_string(text).send().await {
            Err(error) if is_not_found(&error) => {
                let create =
                    client.create_secret().name(&name).description("The clinic's profile. See agenda profile --help.");
                create.secret_string(text).send().await.map(drop).map_err(|error| self.explain(&name, &error))
            }
            saved => saved.map(drop).map_err(|error| self.explain(&name, &error)),
        }
    }

    fn explain<E: ProvideErrorMetadata>(&self, resource: &str, error: &SdkError<E>) -> anyhow::Error {
        let region = self.aws.region().map_or("", Region::as_ref);
        if is_not_found(error) {
            return anyhow!(
                "{resource} does not exist in {region}; check --clinic and --region, and that the stack is deployed"
            );
        }
        let cause = why_unsent(error).unwrap_or_else(|| describe(error).to_owned());
        anyhow!(
            "AWS failed on {resource} ({cause}); check your credentials and permissions, sign in again, or give --profile"
        )
    }
}

/// These causes are of the credentials or the connection, so they repeat nothing of the request.
fn why_unsent<E>(error: &SdkError<E>) -> Option<String> {
    let SdkError::DispatchFailure(failure) = error else { return None };
    let causes = successors(failure.as_connector_error()?.source(), |&cause| cause.source());
    Some(Vec::from_iter(causes.map(ToString::to_string)).join(": "))
}

fn is_not_found<E: ProvideErrorMetadata>(error: &SdkError<E>) -> bool {
    error.code() == Some("ResourceNotFoundException")
}

#[async_trait]
impl Clinic for Deployed {
    fn flag(&self) -> String {
        format!("--clinic {}", self.id)
    }

    async fn setup(&self) -> Result<Setup> {
        let variables = self.variables().await?;
        let setup = Setup::read(&|name| variables.get(name).cloned());
        setup.map_err(|error| anyhow!("{error}; correct that stack parameter and deploy again"))
    }

    async fn url(&self) -> Result<Option<Url>> {
        Ok(Some(self.variables().await?.get("MCP_URL").context("the router has no MCP_URL; give --url")?.parse()?))
    }

    async fn tokens(&self, kind: Token) -> Result<Vec<SecretString>> {
        let remedy = format!("make one with `{} {}`", kind.command("rotate"), self.flag());
        self.saved_tokens(kind).await?.map_err(|error| anyhow!("the {} {error}; {remedy}", kind.name()))
    }

    fn how_to_revoke(&self, kind: Token) -> String {
        format!("run `{} {}`", kind.command("revoke"), self.flag())
    }

    async fn provider_token(&self, setup: &Setup) -> Result<SecretString> {
        let remedy = self.how_to_set_provider_token(setup);
        match (setup.vendor.parse_token)(&self.saved(SecretName::ProviderToken).await?.unwrap_or_default()).as_deref() {
            Ok([token]) => Ok(token.clone()),
            Ok(_) => bail!("it has several lines; {remedy}"),
            Err(error) => bail!("it {error}; {remedy}"),
        }
    }

    fn how_to_set_provider_token(&self, _: &Setup) -> String {
        format!("run `agenda token set-provider {}`", self.flag())
    }

    async fn profile(&self, setup: &Setup) -> Result<Option<String>> {
        if setup.settings.profile.is_none() {
            return Ok(None);
        }
        let remedy = self.how_to_push_profile();
        let text =
            self.stored_profile().await?.with_context(|| format!("none is stored, so every tool fails; {remedy}"))?;
        let variables = self.variables().await?;
        describe_profile(&text, &|name| variables.get(name).cloned())
            .with_context(|| format!("it does not fit the stack's settings; {remedy}"))?;
        Ok(Some(text))
    }

    async fn storage(&self, setup: &Setup) -> Result<Storage> {
        let table = setup.settings.ledger_table.as_deref().context("the stack has no LEDGER_TABLE")?;
        Ok(Storage::on_aws(table, &setup.settings, &self.aws))
    }

    async fn ledger(&self, setup: &Setup) -> Result<Stored> {
        let table = setup.settings.ledger_table.as_deref().context("the stack has no LEDGER_TABLE")?;
        Ok(Stored::in_table(&self.aws, table))
    }

    async fn ledger_key(&self, _: &Setup) -> Result<SecretString> {
        let key = parse_tokens(&self.saved(SecretName::LedgerKey).await?.unwrap_or_default());
        key.map(|mut lines| lines.remove(0))
            .map_err(|error| anyhow!("its key {error}; restore the secret's previous version"))
    }

    async fn check_functions(&self, setup: &Setup, report: &mut Report) {
        functions::check_each(self, setup, report).await;
    }
}
