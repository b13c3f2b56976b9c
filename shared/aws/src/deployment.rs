//! What a Lambda other than the router is made of.

use std::sync::Arc;

use agenda_domain::{Secret, Settings, ledger::Ledger};
use agenda_providers::{Https, Setup, Tools, read_profile_file};
use agenda_reception::{MemoryStore, Store};
use aws_config::SdkConfig;
use secrecy::SecretString;

use crate::{
    Environment, Error, ReceptionTable, SecretName, deployed_ledger, provider_token_in_variable,
    secrets::InSecretsManager,
};

pub struct Deployment {
    pub(crate) setup: Setup,
    pub(crate) aws: SdkConfig,
    /// A function that does not may read neither the provider's token nor the profile.
    pub(crate) asks_provider: bool,
    /// Only under `sam local`. A deployed Lambda reads Secrets Manager and nothing else.
    token_in_variable: Option<SecretString>,
}

impl Deployment {
    pub fn read(
        environment: Environment,
        aws: &SdkConfig,
        asks_provider: impl FnOnce(&Setup) -> bool,
    ) -> Result<Self, Error> {
        let setup = Setup::read(environment)?;
        let is_local = setup.settings.under_sam_local;
        if setup.settings.ledger_table.is_none() && !is_local {
            return Err("LEDGER_TABLE is required in a deployed Lambda".into());
        }
        let asks_provider = asks_provider(&setup);
        let token_in_variable =
            (is_local && asks_provider).then(|| provider_token_in_variable(environment, setup.vendor)).transpose()?;
        Ok(Self { setup, aws: aws.clone(), asks_provider, token_in_variable })
    }

    pub fn settings(&self) -> &Settings {
        &self.setup.settings
    }

    /// New tools, with nothing cached.
    pub fn tools(&self) -> Result<Tools, Error> {
        let settings = self.settings();
        let ledger = match &settings.ledger_table {
            Some(table) => deployed_ledger(settings, table, &self.aws),
            None => Ledger::in_memory(settings.settle),
        };
        let transport = Arc::new(Https::without_waiting_for_roots(&self.setup.base_url, settings.upstream_timeout)?);
        let tools = Tools::new(self.setup.clone(), transport, self.provider_token(), ledger)
            .with_reception(self.reception_store());
        Ok(if settings.under_sam_local {
            tools.with_profile(settings.profile.as_deref().map(read_profile_file).transpose()?.map(SecretString::from))
        } else {
            tools.with_profile(self.stored_profile())
        })
    }

    /// `None` with reception off. Under `sam local` with no ledger table, it is in memory too.
    pub(crate) fn reception_store(&self) -> Option<Arc<dyn Store>> {
        let settings = self.settings();
        settings.reception.then(|| match settings.ledger_table {
            Some(_) => Arc::new(ReceptionTable::of(&settings.clinic_id, &self.aws)) as _,
            None => Arc::new(MemoryStore::default()) as _,
        })
    }

    pub(crate) fn provider_token(&self) -> Secret {
        let (vendor, secret) = (self.setup.vendor, SecretName::ProviderToken);
        match &self.token_in_variable {
            Some(token) => Secret::parsed_by(vendor.parse_token, vendor.token_variable, token.clone()),
            None => Secret::parsed_by(vendor.parse_token, secret.of(&self.settings().clinic_id), self.stored(secret)),
        }
    }

    /// `None` at a clinic with no profile, and under `sam local`, where it is a file.
    pub(crate) fn stored_profile(&self) -> Option<InSecretsManager> {
        let settings = self.settings();
        (settings.profile.is_some() && !settings.under_sam_local).then(|| self.stored(SecretName::Profile))
    }

    pub(crate) fn stored(&self, secret: SecretName) -> InSecretsManager {
        InSecretsManager::new(&self.aws, secret.of(&self.settings().clinic_id))
    }
}
