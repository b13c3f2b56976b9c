//! The AWS side of the ports, and the logs.

mod config;
mod connector;
mod deployment;
mod dynamodb;
pub mod gateway;
mod invoke;
pub mod logging;
mod names;
mod reception_table;
mod secrets;
mod self_check;
mod tool_function;

pub use agenda_domain::settings::Environment;
pub use aws_config::SdkConfig;
pub use config::{lambda_config, process_environment, server_loader};
pub use connector::operator_http_client;
pub use deployment::Deployment;
pub use dynamodb::{DynamoStore, deployed_ledger};
pub use invoke::Invoker;
pub use names::{SecretName, function_name, functions_of};
pub use reception_table::ReceptionTable;
pub use secrets::{describe, provider_token_in_variable, secret_in_variable, secret_of_lambda};
pub use self_check::{LedgerUse, Part, SelfCheck};
pub use tool_function::{ToolFunction, run_tool_function};

pub type Error = Box<dyn std::error::Error + Send + Sync>;
