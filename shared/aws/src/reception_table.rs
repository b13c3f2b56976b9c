//! Reception's store in a table of its own, so that a function which may only read the ledger can still count.

use std::collections::HashMap;

use agenda_domain::ledger::StoreError;
use agenda_reception::{Counts, Month, Row, Shelf, Store};
use async_trait::async_trait;
use aws_config::{SdkConfig, retry::RetryConfig};
use aws_sdk_dynamodb::{
    Client, Config,
    error::{ProvideErrorMetadata, SdkError},
    operation::query::builders::QueryFluentBuilder,
    primitives::Blob,
    types::{
        AttributeValue::{self, B, N, S},
        Select,
    },
};
use jiff::{Timestamp, civil::Date};

use crate::dynamodb::{failed, number};

type Attributes = HashMap<String, AttributeValue>;

/// A shelf is a partition, and so are a month's counts. Expiry is compared here, since DynamoDB deletes days late.
pub struct ReceptionTable {
    client: Client,
    name: String,
}

impl ReceptionTable {
    /// The table that `template.yaml` makes for a clinic.
    pub fn of(clinic: &str, aws: &SdkConfig) -> Self {
        Self { client: Client::new(aws), name: format!("agenda-{clinic}-reception") }
    }

    fn query(&self, partition: &str, now: Timestamp) -> QueryFluentBuilder {
        let query = self.client.query().table_name(&self.name).consistent_read(true);
        query
            .key_condition_expression("shelf = :shelf")
            .filter_expression("expires_at > :now")
            .expression_attribute_values(":shelf", S(partition.to_owned()))
            .expression_attribute_values(":now", N(now.as_second().to_string()))
    }

    async fn read_all<T>(
        &self,
        partition: &str,
        decode: fn(Attributes) -> Option<T>,
        now: Timestamp,
    ) -> Result<Vec<T>, StoreError> {
        let items = self.query(partition, now).into_paginator().items().send().try_collect().await.map_err(failed)?;
        items.into_iter().map(|item| decode(item).ok_or_else(damaged)).collect()
    }
}

#[async_trait]
impl Store for ReceptionTable {
    async fn get(&self, shelf: Shelf, id: &str, now: Timestamp) -> Result<Option<Row>, StoreError> {
        let get = self.client.get_item().table_name(&self.name).set_key(key(shelf.name(), id)).consistent_read(true);
        let row = get.send().await.map_err(failed)?.item.map(|item| row(item).ok_or_else(damaged)).transpose()?;
        Ok(row.filter(|row| row.expires_at > now.as_second()))
    }

    async fn list(&self, shelf: Shelf, now: Timestamp) -> Result<Vec<Row>, StoreError> {
        self.read_all(shelf.name(), row, now).await
    }

    async fn size(&self, shelf: Shelf, now: Timestamp) -> Result<usize, StoreError> {
        let pages = self.query(shelf.name(), now).select(Select::Count).into_paginator().send().try_collect().await;
        Ok(pages.map_err(failed)?.iter().map(|page| page.count.unsigned_abs() as usize).sum())
    }

    async fn put(&self, shelf: Shelf, row: &Row, replaces: Option<&str>, now: Timestamp) -> Result<bool, StoreError> {
        let put = self.client.put_item().table_name(&self.name).set_item(key(shelf.name(), &row.id));
        let put = put
            .item("revision", S(row.revision.clone()))
            .item("sealed", B(Blob::new(row.sealed.clone())))
            .item("expires_at", N(row.expires_at.to_string()))
            .expression_attribute_values(":own", S(row.revision.clone()))
            .expression_attribute_values(":now", N(now.as_second().to_string()));
        let put = match replaces {
            None => put.condition_expression("revision = :own OR attribute_not_exists(id) OR expires_at <= :now"),
            Some(seen) => put
                .condition_expression("revision = :own OR (revision = :seen AND expires_at > :now)")
                .expression_attribute_values(":seen", S(seen.to_owned())),
        };
        met_its_condition(put.send().await)
    }

    async fn remove(&self, shelf: Shelf, id: &str, revision: &str, now: Timestamp) -> Result<bool, StoreError> {
        let delete = self.client.delete_item().table_name(&self.name).set_key(key(shelf.name(), id));
        let delete = delete
            .condition_expression("revision = :seen OR attribute_not_exists(id) OR expires_at <= :now")
            .expression_attribute_values(":seen", S(revision.to_owned()))
            .expression_attribute_values(":now", N(now.as_second().to_string()));
        met_its_condition(delete.send().await)
    }

    async fn add(&self, date: Date, counts: Counts, _: Timestamp) -> Result<(), StoreError> {
        let month = Month::of(date);
        let mut update = self.client.update_item().table_name(&self.name);
        let mut additions = Vec::new();
        for (name, count) in counts.named() {
            additions.push(format!("#{name} :{name}"));
            update = update
                .expression_attribute_names(format!("#{name}"), name)
                .expression_attribute_values(format!(":{name}"), N(count.to_string()));
        }
        let update = update
            .set_key(key(&counts_of(month), &date.to_string()))
            .update_expression(format!("SET expires_at = :expiry ADD {}", additions.join(", ")))
            .expression_attribute_values(":expiry", N(month.expires_at().to_string()));
        // A retry of an addition whose answer was lost would count twice.
        let once = Config::builder().retry_config(RetryConfig::disabled());
        update.customize().config_override(once).send().await.map(drop).map_err(failed)
    }

    async fn counts(&self, month: Month, now: Timestamp) -> Result<Vec<(Date, Counts)>, StoreError> {
        self.read_all(&counts_of(month), day, now).await
    }
}

fn counts_of(month: Month) -> String {
    format!("counts-{month}")
}

fn key(partition: &str, id: &str) -> Option<Attributes> {
    Some([("shelf", partition), ("id", id)].map(|(name, text)| (name.to_owned(), S(text.to_owned()))).into())
}

fn met_its_condition<T, E: ProvideErrorMetadata>(sent: Result<T, SdkError<E>>) -> Result<bool, StoreError> {
    match sent {
        Ok(_) => Ok(true),
        Err(error) if error.code() == Some("ConditionalCheckFailedException") => Ok(false),
        Err(error) => Err(failed(error)),
    }
}

fn row(mut item: Attributes) -> Option<Row> {
    let expires_at = number(&item, "expires_at")?;
    match (item.remove("id")?, item.remove("revision")?, item.remove("sealed")?) {
        (S(id), S(revision), B(sealed)) => Some(Row { id, revision, sealed: sealed.into_inner(), expires_at }),
        _ => None,
    }
}

fn day(item: Attributes) -> Option<(Date, Counts)> {
    let count = |name| number(&item, name).and_then(|count| count.try_into().ok()).unwrap_or(0);
    Some((item.get("id")?.as_s().ok()?.parse().ok()?, Counts::by(|counter| count(counter.name()))))
}

fn damaged() -> StoreError {
    StoreError::refused("DynamoDB: a row of reception's table is damaged")
}
