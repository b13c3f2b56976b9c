//! How the AWS SDK is set up in a Lambda, on a server and at an operator's desk.

use std::{collections::HashMap, time::Duration};

use aws_config::{
    BehaviorVersion, ConfigLoader, Region, SdkConfig, environment::EnvironmentVariableCredentialsProvider,
    retry::RetryConfig, timeout::TimeoutConfig,
};
use aws_sdk_secretsmanager::config::SharedCredentialsProvider;
use aws_types::service_config::{LoadServiceConfig, ServiceConfigKey};

use crate::{Environment, Error, connector::http_client};

const ENDPOINT_VARIABLE: &str = "AWS_ENDPOINT_URL";
/// Each service's id in the SDK, and how its own endpoint variable ends.
const SERVICES: [(&str, &str); 3] =
    [("Secrets Manager", "SECRETS_MANAGER"), ("DynamoDB", "DYNAMODB"), ("Lambda", "LAMBDA")];

pub fn process_environment(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// The SDK for a server, which runs many calls at once.
pub fn server_loader() -> Result<ConfigLoader, Error> {
    let loader = aws_config::defaults(BehaviorVersion::latest()).http_client(http_client(usize::MAX)?);
    Ok(loader.timeout_config(timeouts()).retry_config(retries()))
}

/// A Lambda has its region and credentials in its environment. The SDK's loader would link every other source of them,
/// which each cold start would page in.
pub fn lambda_config(environment: Environment) -> Result<SdkConfig, Error> {
    let url_in = |variable: &str| environment(variable).filter(|url| !url.is_empty());
    let endpoint_of = |(service, suffix)| {
        Some((service, url_in(&format!("{ENDPOINT_VARIABLE}_{suffix}")).or_else(|| url_in(ENDPOINT_VARIABLE))?))
    };
    Ok(SdkConfig::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(environment("AWS_REGION").map(Region::new))
        .credentials_provider(SharedCredentialsProvider::new(EnvironmentVariableCredentialsProvider::new()))
        .service_config(Endpoints(SERVICES.into_iter().filter_map(endpoint_of).collect()))
        // With one idle connection to a host at most, the retry of a request that met a dead one gets a new one.
        .http_client(http_client(1)?)
        .timeout_config(timeouts())
        .retry_config(retries())
        .build())
}

/// Quick to give up, since a whole tool call has 25 seconds.
fn timeouts() -> TimeoutConfig {
    let attempt = TimeoutConfig::builder().operation_attempt_timeout(Duration::from_millis(2_500));
    attempt.operation_timeout(Duration::from_secs(4)).build()
}

fn retries() -> RetryConfig {
    RetryConfig::standard().with_initial_backoff(Duration::from_millis(50))
}

/// The addresses that stand in for AWS's own, by service.
#[derive(Debug)]
struct Endpoints(HashMap<&'static str, String>);

impl LoadServiceConfig for Endpoints {
    fn load_config(&self, key: ServiceConfigKey<'_>) -> Option<String> {
        self.0.get(key.service_id()).filter(|_| key.env() == ENDPOINT_VARIABLE).cloned()
    }
}
