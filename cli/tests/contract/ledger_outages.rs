//! `LEDGER_TABLE` set, and AWS failing. The store itself is tested elsewhere.

use crate::{aws_stand_in::AwsStandIn, support::*};

/// A Z-PRO clinic on a stand-in for AWS, which has the ledger's key and an empty table, and refuses every request
/// after the first `answered`.
async fn with_failing_aws(answered: usize) -> (Rig<Zpro>, AwsStandIn) {
    let aws = AwsStandIn::start().await;
    aws.fail_after(answered);
    (zpro(&aws.settings(&[])).await, aws)
}

#[tokio::test]
async fn with_the_key_or_the_table_down_nothing_is_sent_and_the_log_has_an_error() {
    for answered in [0, 1] {
        let (mut rig, _aws) = with_failing_aws(answered).await;
        assert_says(&rig.book(json!({})).await.refused("SERVICE_UNAVAILABLE"), &["mesma chamada"]);
        rig.assert_provider_was_not_called();
        assert!(rig.server.stop()[0].contains(r#""level":"ERROR""#));
    }
}

#[tokio::test]
async fn a_table_that_fails_after_the_claim_does_not_undo_a_success() {
    let (mut rig, _aws) = with_failing_aws(3).await;
    rig.book(json!({})).await.written();
    assert!(rig.server.stop()[0].contains(r#""level":"ERROR""#));
}
