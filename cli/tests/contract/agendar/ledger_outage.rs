//! The ledger takes a claim, loses its reply, and stays down for two seconds.

use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
};
use tokio::net::TcpListener;

use crate::aws_stand_in::AwsStandIn;
use crate::cast::*;

const OUTAGE: Duration = Duration::from_secs(2);

/// Passes calls on to `aws`. The outage begins once the first write has landed.
async fn start_relay(aws: &AwsStandIn, failure: (StatusCode, &str)) -> (String, Arc<OnceLock<Instant>>) {
    let upstream = aws.settings(&[]).iter().find(|(name, _)| *name == "AWS_ENDPOINT_URL").unwrap().1.to_owned();
    let (failure, began) =
        ((failure.0, json!({"__type": failure.1}).to_string()), Arc::new(OnceLock::<Instant>::new()));
    let (client, outage_began) = (http_client(), began.clone());
    let relay = move |headers: HeaderMap, body: String| async move {
        if began.get().is_some_and(|began| began.elapsed() < OUTAGE) {
            return failure;
        }
        let target = &headers["x-amz-target"];
        let reply = client.post(upstream).header("x-amz-target", target).body(body).send().await.unwrap();
        if target.to_str().unwrap().ends_with("TransactWriteItems") && began.set(Instant::now()).is_ok() {
            return failure;
        }
        (reply.status(), reply.text().await.unwrap())
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().fallback(relay)).into_future());
    (url, outage_began)
}

async fn assert_booking_is_not_blocked<C: Staff>(settings: Settings<'_>, failure: (StatusCode, &str)) {
    let aws = AwsStandIn::start().await;
    let (relay, outage_began) = start_relay(&aws, failure).await;
    let rig = Rig::<C>::start(&aws.settings(&[settings, &[("AWS_ENDPOINT_URL", &relay)]].concat())).await;
    let hers = booking(&RENATA, 0, "08:00");
    let first = rig.agendar(HER_PHONE, hers.clone()).await;
    assert!(outage_began.get().expect("a claim was written").elapsed() >= OUTAGE, "it gave up early: {first:?}");

    // On a slow machine the SDK's own retry outlasts the outage, and the first call books.
    if first.0["success"] == true {
        first.written();
    } else {
        assert_says(&first.refused("SERVICE_UNAVAILABLE"), &["mesma chamada"]);
        assert_eq!(rig.bookings_sent(), 0);
        rig.booked(HER_PHONE, hers.clone()).await;
    }
    rig.agendar(HER_PHONE, hers).await.duplicate();
    assert_eq!(rig.bookings_sent(), 1);
}

#[tokio::test]
async fn a_short_outage_halfway_through_a_claim_does_not_block_the_booking() {
    let (down, throttled) =
        ((StatusCode::INTERNAL_SERVER_ERROR, "InternalServerError"), (StatusCode::BAD_REQUEST, "ThrottlingException"));
    tokio::join!(
        assert_booking_is_not_blocked::<Zpro>(&[], down),
        assert_booking_is_not_blocked::<Zpro>(&[HOURS], throttled),
        assert_booking_is_not_blocked::<Klingo>(&[], down),
    );
}
