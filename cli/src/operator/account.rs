use std::time::Duration;

use agenda_aws::{SdkConfig, operator_http_client};
use anyhow::{Result, ensure};
use aws_config::{
    BehaviorVersion, Region, profile::ProfileFileCredentialsProvider, provider_config::ProviderConfig,
    timeout::TimeoutConfig,
};
use aws_sdk_secretsmanager::config::SharedCredentialsProvider;

#[derive(clap::Args, Default)]
pub(crate) struct Account {
    /// AWS profile; it wins over keys in the environment [default: as for the AWS CLI]
    #[arg(long)]
    profile: Option<String>,
    /// AWS region [default: as for the AWS CLI]
    #[arg(long)]
    region: Option<String>,
}

impl Account {
    pub(super) async fn load(self) -> Result<SdkConfig> {
        let timeouts = TimeoutConfig::builder().operation_timeout(Duration::from_secs(30)).build();
        let client = operator_http_client().map_err(anyhow::Error::from_boxed)?;
        let mut loader =
            aws_config::defaults(BehaviorVersion::latest()).http_client(client.clone()).timeout_config(timeouts);
        if let Some(profile) = &self.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(region) = self.region {
            loader = loader.region(Region::new(region));
        }
        let aws = loader.load().await;
        ensure!(aws.region().is_some(), "no AWS region is set; give --region, such as --region sa-east-1");
        let Some(profile) = self.profile else { return Ok(aws) };
        // The SDK would try the environment's keys first. SAM does not, and both must reach the same account.
        let config = ProviderConfig::default().with_region(aws.region().cloned()).with_http_client(client);
        let credentials = ProfileFileCredentialsProvider::builder().configure(&config).profile_name(profile).build();
        Ok(aws.into_builder().credentials_provider(SharedCredentialsProvider::new(credentials)).build())
    }
}
