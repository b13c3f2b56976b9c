use std::{collections::HashMap, sync::Arc};

use agenda_domain::{
    Settings,
    ledger::{FORMAT, Key, Ledger, Record, Store, StoreError},
};
use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_dynamodb::{
    Client,
    error::{ProvideErrorMetadata, SdkError},
    types::AttributeValue::{self, N, S},
};
use jiff::Timestamp;

use crate::{SecretName, describe, secrets::secret_in_manager};

type Item = HashMap<String, AttributeValue>;

pub struct DynamoStore {
    client: Client,
    table: String,
}

pub fn deployed_ledger(settings: &Settings, table: &str, aws: &SdkConfig) -> Ledger {
    let key = secret_in_manager(aws, SecretName::LedgerKey.of(&settings.clinic_id));
    Ledger::new(Arc::new(DynamoStore::new(aws, table)), key, settings.settle)
}

impl DynamoStore {
    pub fn new(aws: &SdkConfig, table: &str) -> Self {
        Self { client: Client::new(aws), table: table.to_owned() }
    }
}

#[async_trait]
impl Store for DynamoStore {
    async fn get(&self, key: &Key, now: Timestamp) -> Result<Record, StoreError> {
        let request = self.client.get_item().table_name(&self.table).key("id", S(key.as_str().to_owned()));
        let item = request.consistent_read(true).send().await.map_err(failed)?.item;
        Ok(item.map(|item| unexpired(&item, now)).transpose()?.flatten().unwrap_or_default())
    }

    async fn put(
        &self,
        key: &Key,
        record: &Record,
        replaces: Option<&str>,
        now: Timestamp,
    ) -> Result<bool, StoreError> {
        let revision = S(record.revision.clone().unwrap_or_default());
        let claims =
            serde_json::to_string(&record.claims).map_err(|_| StoreError("a record cannot be encoded".to_owned()))?;
        let request = self
            .client
            .put_item()
            .table_name(&self.table)
            .item("id", S(key.as_str().to_owned()))
            .item("format", N(FORMAT.to_string()))
            .item("revision", revision.clone())
            .item("claims", S(claims))
            .item("expires_at", N(record.expires_at.to_string()))
            .expression_attribute_values(":own", revision)
            .expression_attribute_values(":now", N(now.as_second().to_string()));
        // Expiry is compared here because DynamoDB's TTL deletes days late.
        let request = match replaces {
            None => request.condition_expression("revision = :own OR attribute_not_exists(id) OR expires_at <= :now"),
            Some(seen) => request
                .condition_expression("revision = :own OR (revision = :seen AND expires_at > :now)")
                .expression_attribute_values(":seen", S(seen.to_owned())),
        };
        match request.send().await {
            Ok(_) => Ok(true),
            Err(error) if error.code() == Some("ConditionalCheckFailedException") => Ok(false),
            Err(error) => Err(failed(error)),
        }
    }

    async fn scan(&self, now: Timestamp) -> Result<Vec<Record>, StoreError> {
        let pages = self.client.scan().table_name(&self.table).consistent_read(true).into_paginator();
        let items = pages.items().send().try_collect().await.map_err(failed)?;
        items.iter().filter_map(|item| unexpired(item, now).transpose()).collect()
    }
}

fn failed<E: ProvideErrorMetadata>(error: SdkError<E>) -> StoreError {
    StoreError(format!("DynamoDB: {}", describe(&error)))
}

/// A record that cannot be read is an error: taken as absent, it would let a booking be sent again.
fn unexpired(item: &Item, now: Timestamp) -> Result<Option<Record>, StoreError> {
    let text = |name| item.get(name)?.as_s().ok();
    let number = |name| item.get(name)?.as_n().ok()?.parse::<i64>().ok();
    let decode = || {
        number("format").filter(|format| *format == i64::from(FORMAT))?;
        let claims = serde_json::from_str(text("claims")?).ok()?;
        Some(Record { revision: Some(text("revision")?.clone()), claims, expires_at: number("expires_at")? })
    };
    let record = decode().ok_or_else(|| StoreError(format!("a record is not in format {FORMAT}")))?;
    Ok((record.expires_at > now.as_second()).then_some(record))
}
