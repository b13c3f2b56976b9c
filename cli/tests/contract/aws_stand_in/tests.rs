//! The stand-in itself, as AWS's own SDK sees it.

use std::collections::HashMap;

use aws_sdk_dynamodb::{
    Client, Config,
    config::{BehaviorVersion, Credentials, Region},
    error::ProvideErrorMetadata,
    operation::transact_write_items::TransactWriteItemsError,
    types::{
        AttributeValue::{N, S},
        Get, Put, TransactGetItem, TransactWriteItem,
    },
};

use super::{AwsStandIn, TABLE};
use crate::support::*;

const NOW: i64 = 1000;

/// A table with a live item and one that expires this very second, both at revision `old`.
async fn table() -> (AwsStandIn, Client) {
    let aws = AwsStandIn::start().await;
    for (id, expires_at) in [("live", NOW + 1), ("expired", NOW)] {
        aws.insert(json!({"id": {"S": id}, "revision": {"S": "old"}, "expires_at": {"N": expires_at.to_string()}}));
    }
    let config = Config::builder()
        .behavior_version(BehaviorVersion::latest())
        .http_client(agenda_aws::operator_http_client().unwrap())
        .endpoint_url(&aws.url)
        .region(Region::new("sa-east-1"))
        .credentials_provider(Credentials::new("test", "test", None, None, "test"));
    (aws, Client::from_conf(config.build()))
}

fn put(id: &str, own: &str, seen: Option<&str>) -> Put {
    let mut values = HashMap::from([(":own".into(), S(own.into())), (":now".into(), N(NOW.to_string()))]);
    values.extend(seen.map(|seen| (":seen".into(), S(seen.into()))));
    let condition = match seen {
        None => "revision = :own OR attribute_not_exists(id) OR expires_at <= :now",
        Some(_) => "revision = :own OR (revision = :seen AND expires_at > :now)",
    };
    let put = Put::builder().table_name(TABLE).item("id", S(id.into())).item("revision", S(own.into()));
    put.condition_expression(condition).set_expression_attribute_values(Some(values)).build().unwrap()
}

async fn put_all(client: &Client, puts: [Put; 2]) -> Result<(), TransactWriteItemsError> {
    let items = puts.map(|put| TransactWriteItem::builder().put(put).build());
    let sent = client.transact_write_items().set_transact_items(Some(items.into())).send().await;
    sent.map(drop).map_err(|error| error.into_service_error())
}

#[tokio::test]
async fn a_put_lands_only_when_its_condition_holds() {
    for (id, own, seen, lands) in [
        ("absent", "new", None, true),
        ("expired", "new", None, true),
        ("live", "new", None, false),
        ("live", "old", None, true),
        ("live", "new", Some("old"), true),
        ("live", "new", Some("older"), false),
        ("live", "old", Some("older"), true),
        ("expired", "new", Some("old"), false),
        ("absent", "new", Some("old"), false),
    ] {
        let ((aws, client), put) = (table().await, put(id, own, seen));
        let before = aws.items();
        let request = client.put_item().table_name(TABLE).set_item(Some(put.item));
        let request = request.set_condition_expression(put.condition_expression);
        let sent = request.set_expression_attribute_values(put.expression_attribute_values).send().await;
        let refusal = sent.as_ref().err().map(|error| error.code().unwrap());
        assert_eq!(refusal, (!lands).then_some("ConditionalCheckFailedException"), "{id} {own} {seen:?}");
        assert_eq!(aws.items() != before, lands, "{id} {own} {seen:?}");
    }
}

#[tokio::test]
async fn a_transaction_writes_all_or_nothing_and_says_which_condition_failed() {
    let (aws, client) = table().await;
    let before = aws.items();
    let refused = put_all(&client, [put("absent", "new", None), put("live", "new", None)]).await;
    let Err(TransactWriteItemsError::TransactionCanceledException(cancelled)) = refused else { panic!("{refused:?}") };
    let codes = Vec::from_iter(cancelled.cancellation_reasons().iter().map(|reason| reason.code().unwrap()));
    assert_eq!(codes, ["None", "ConditionalCheckFailed"]);
    let twice = put_all(&client, [put("absent", "new", None), put("absent", "new", None)]).await;
    assert_eq!(twice.unwrap_err().code(), Some("ValidationException"));
    assert_eq!(aws.items(), before);

    put_all(&client, [put("absent", "new", None), put("live", "new", Some("old"))]).await.unwrap();
    let scanned = client.scan().table_name(TABLE).send().await.unwrap();
    let revisions = Vec::from_iter(scanned.items().iter().map(|item| item["revision"].as_s().unwrap()));
    assert_eq!(revisions, ["new", "old", "new"]);
}

#[tokio::test]
async fn a_transaction_reads_in_the_order_asked_with_a_gap_for_what_is_absent() {
    let (_aws, client) = table().await;
    let gets = ["live", "absent", "expired"].map(|id| {
        TransactGetItem::builder()
            .get(Get::builder().table_name(TABLE).key("id", S(id.into())).build().unwrap())
            .build()
    });
    let read = client.transact_get_items().set_transact_items(Some(gets.into())).send().await.unwrap();
    let ids = read.responses().iter().map(|response| response.item().map(|item| item["id"].as_s().unwrap().as_str()));
    assert_eq!(Vec::from_iter(ids), [Some("live"), None, Some("expired")]);
}

#[tokio::test]
async fn it_counts_calls_and_fails_from_when_it_is_told_until_it_is_healed() {
    let (aws, client) = table().await;
    let answers = async || client.get_item().table_name(TABLE).key("id", S("live".into())).send().await.is_ok();
    aws.fail();
    assert!(!answers().await);
    aws.fail_after(1);
    assert_eq!([answers().await, answers().await, answers().await], [true, false, false]);
    aws.heal();
    assert!(answers().await);
    assert_eq!(aws.calls(), ["GetItem"; 5]);
}
