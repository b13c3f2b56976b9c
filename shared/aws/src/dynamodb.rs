use std::{collections::HashMap, ops::Range, sync::Arc, time::Duration};

use agenda_domain::{
    Settings,
    ledger::{FORMAT, Key, Ledger, Record, Replacement, Scan, Store, StoreError},
};
use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_sdk_dynamodb::{
    Client,
    error::{ProvideErrorMetadata, SdkError},
    operation::{transact_get_items::TransactGetItemsError, transact_write_items::TransactWriteItemsError},
    types::{
        AttributeValue::{self, N, S},
        CancellationReason, Get, Put, TransactGetItem, TransactWriteItem,
    },
};
use jiff::Timestamp;

use crate::{SecretName, describe, secrets::secret_in_manager};

type Item = HashMap<String, AttributeValue>;

/// Two transactions that meet on an item may both be cancelled, so each waits a random time up to this.
const LONGEST_PAUSE_AFTER_CONFLICT_MS: u64 = 40;
/// The SDK retries a throttled request, but not a transaction that was cancelled for it.
const THROTTLED: [&str; 3] = ["ThrottlingError", "ProvisionedThroughputExceeded", "RequestLimitExceeded"];
const PAUSE_AFTER_THROTTLING_MS: Range<u64> = 50..250;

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

    async fn get_one(&self, key: &Key) -> Result<Option<Item>, StoreError> {
        let request = self.client.get_item().table_name(&self.table).key("id", id(key)).consistent_read(true);
        Ok(request.send().await.map_err(failed)?.item)
    }

    async fn get_several(&self, keys: &[Key]) -> Result<Vec<Option<Item>>, StoreError> {
        let get = |key| {
            let get = Get::builder().table_name(&self.table).key("id", id(key)).build();
            TransactGetItem::builder().get(get.expect("a table and a key are given")).build()
        };
        let request = self.client.transact_get_items().set_transact_items(Some(keys.iter().map(get).collect()));
        // The call's own deadline ends this.
        loop {
            match request.clone().send().await {
                Ok(output) => {
                    return Ok(output.responses.into_iter().flatten().map(|response| response.item).collect());
                }
                Err(error) => match error.as_service_error() {
                    Some(TransactGetItemsError::TransactionCanceledException(cancelled)) => {
                        wait_out(cancelled.cancellation_reasons()).await?
                    }
                    _ => return Err(failed(error)),
                },
            }
        }
    }

    fn put(&self, Replacement { key, record, replaces }: &Replacement, now: Timestamp) -> TransactWriteItem {
        let revision = S(record.revision.clone().unwrap_or_default());
        let put = Put::builder()
            .table_name(&self.table)
            .item("id", id(key))
            .item("format", N(FORMAT.to_string()))
            .item("revision", revision.clone())
            .item("claims", S(record.encoded_claims()))
            .item("expires_at", N(record.expires_at.to_string()))
            .expression_attribute_values(":own", revision)
            .expression_attribute_values(":now", N(now.as_second().to_string()));
        // Expiry is compared here because DynamoDB's TTL deletes days late.
        let put = match replaces {
            None => put.condition_expression("revision = :own OR attribute_not_exists(id) OR expires_at <= :now"),
            Some(seen) => put
                .condition_expression("revision = :own OR (revision = :seen AND expires_at > :now)")
                .expression_attribute_values(":seen", S(seen.clone())),
        };
        TransactWriteItem::builder().put(put.build().expect("a table and an item are given")).build()
    }
}

#[async_trait]
impl Store for DynamoStore {
    async fn read(&self, keys: &[Key], now: Timestamp) -> Result<Vec<Record>, StoreError> {
        // A waiting call polls one record, which a plain read does at half the price and with no conflicts.
        let items = match keys {
            [key] => vec![self.get_one(key).await?],
            _ => self.get_several(keys).await?,
        };
        if items.len() != keys.len() {
            return Err(StoreError::refused("DynamoDB answered for other records than were asked for"));
        }
        let record = |item: Option<Item>| {
            item.filter(|item| is_live(item, now)).map_or(Ok(Record::default()), |item| decode(&item))
        };
        items.into_iter().map(record).collect()
    }

    async fn write(&self, replacements: &[Replacement], now: Timestamp) -> Result<bool, StoreError> {
        let puts = replacements.iter().map(|replacement| self.put(replacement, now)).collect();
        let Err(error) = self.client.transact_write_items().set_transact_items(Some(puts)).send().await else {
            return Ok(true);
        };
        match error.as_service_error() {
            // The caller reads again, and tries again.
            Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) => {
                wait_out(cancelled.cancellation_reasons()).await.map(|()| false)
            }
            _ => Err(failed(error)),
        }
    }

    async fn scan(&self, now: Timestamp) -> Result<Scan, StoreError> {
        let pages = self.client.scan().table_name(&self.table).consistent_read(true).into_paginator();
        let items = pages.items().send().try_collect().await.map_err(failed)?;
        Ok(items.iter().filter(|item| is_live(item, now)).map(decode).collect())
    }
}

fn id(key: &Key) -> AttributeValue {
    S(key.as_str().to_owned())
}

/// Returns once a cancelled transaction is worth trying again, or fails if it never will be.
async fn wait_out(reasons: &[CancellationReason]) -> Result<(), StoreError> {
    let codes = Vec::from_iter(reasons.iter().filter_map(CancellationReason::code));
    let cause = || format!("DynamoDB: a transaction was cancelled for {codes:?}");
    let pause_ms = if codes.contains(&"ValidationError") {
        return Err(StoreError::refused(cause()));
    } else if codes.iter().any(|code| THROTTLED.contains(code)) {
        tracing::warn!("DynamoDB is throttling the ledger");
        fastrand::u64(PAUSE_AFTER_THROTTLING_MS)
    } else if codes.contains(&"TransactionConflict") {
        fastrand::u64(..LONGEST_PAUSE_AFTER_CONFLICT_MS)
    } else if codes.contains(&"ConditionalCheckFailed") {
        return Ok(());
    } else {
        return Err(StoreError::unanswered(cause()));
    };
    tokio::time::sleep(Duration::from_millis(pause_ms)).await;
    Ok(())
}

/// Only a denial, a missing table or a malformed request is sure to have done nothing, and to be refused again.
pub(crate) fn failed<E: ProvideErrorMetadata>(error: SdkError<E>) -> StoreError {
    let is_refusal =
        matches!(error.code(), Some("AccessDeniedException" | "ResourceNotFoundException" | "ValidationException"));
    StoreError { cause: format!("DynamoDB: {}", describe(&error)), may_have_written: !is_refusal }
}

pub(crate) fn number(item: &Item, name: &str) -> Option<i64> {
    item.get(name)?.as_n().ok()?.parse().ok()
}

fn is_live(item: &Item, now: Timestamp) -> bool {
    !item.is_empty() && number(item, "expires_at").is_none_or(|expires_at| expires_at > now.as_second())
}

fn decode(item: &Item) -> Result<Record, StoreError> {
    let text = |name| item.get(name)?.as_s().ok();
    match (number(item, "format"), text("revision"), text("claims"), number(item, "expires_at")) {
        (Some(format), Some(revision), Some(claims), Some(expires_at)) => {
            Record::decode(format, revision.clone(), claims, expires_at)
        }
        _ => Err(StoreError::unknown_format()),
    }
}
