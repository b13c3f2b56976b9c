//! What the ledger's table makes of each reason for which DynamoDB cancels a transaction.

use agenda_aws::{DynamoStore, SdkConfig};
use agenda_domain::ledger::{Keys, Record, Replacement, Store};
use aws_sdk_dynamodb::config::{BehaviorVersion, Credentials, Region, SharedCredentialsProvider};
use axum::{Json, Router, http::StatusCode};
use jiff::Timestamp;
use serde_json::json;
use tokio::net::TcpListener;

/// A table that cancels its first two transactions.
async fn cancelling(reason: &'static str) -> DynamoStore {
    let asked = std::sync::Arc::new(std::sync::atomic::AtomicUsize::new(0));
    let answer = move || async move {
        if asked.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= 2 {
            return (StatusCode::OK, Json(json!({"Responses": [{}, {}]})));
        }
        let reasons = json!([{"Code": "None"}, {"Code": reason}]);
        (
            StatusCode::BAD_REQUEST,
            Json(json!({"__type": "TransactionCanceledException", "CancellationReasons": reasons})),
        )
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let aws = SdkConfig::builder()
        .behavior_version(BehaviorVersion::latest())
        .http_client(agenda_aws::operator_http_client().unwrap())
        .endpoint_url(format!("http://{}", listener.local_addr().unwrap()))
        .region(Region::new("sa-east-1"))
        .credentials_provider(SharedCredentialsProvider::new(Credentials::new("test", "test", None, None, "test")));
    tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    DynamoStore::new(&aws.build(), "ledger")
}

fn replacements() -> [Replacement; 2] {
    let record = Record { revision: Some("1".into()), ..Record::default() };
    ["a", "b"].map(|name| Replacement {
        key: Keys::new(&"test".into()).digest(&[name]),
        record: record.clone(),
        replaces: None,
    })
}

#[tokio::test]
async fn a_transaction_that_was_throttled_or_met_another_is_tried_again() {
    for reason in ["ThrottlingError", "ProvisionedThroughputExceeded", "TransactionConflict"] {
        let keys = replacements().map(|replacement| replacement.key);
        assert_eq!(cancelling(reason).await.read(&keys, Timestamp::now()).await.unwrap().len(), 2);
        let store = cancelling(reason).await;
        for is_made in [false, false, true] {
            assert_eq!(store.write(&replacements(), Timestamp::now()).await.unwrap(), is_made, "{reason}");
        }
    }
}

#[tokio::test]
async fn a_transaction_that_was_invalid_wrote_nothing() {
    let error = cancelling("ValidationError").await.write(&replacements(), Timestamp::now()).await.unwrap_err();
    assert!(!error.may_have_written && error.cause.contains("ValidationError"), "{error:?}");
}
