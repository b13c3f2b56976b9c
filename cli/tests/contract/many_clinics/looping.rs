//! An agent that calls in a loop.

use super::*;

#[tokio::test]
async fn a_known_senders_calls_beyond_120_a_minute_are_refused_with_no_request() {
    let clinics = Clinics::of(&["norte", "sul"]).await;
    let server = clinics.serve();
    let call = async |name, (header, value): (&str, &str), arguments| {
        answer_to(post_to(&server, name).header(header, value), "agendar", arguments).await
    };
    for sender in [by_phone(PHONE), by_id("web:1"), by_id("")] {
        for _ in 0..120 {
            call("norte", sender, json!({})).await.refused("VALIDATION_ERROR");
        }
    }
    for looping in [by_phone("+55 31 97531-0246"), by_id("web:1")] {
        assert_says(&call("norte", looping, booking("14:00")).await.refused("LIMIT_REACHED"), &["minuto"]);
    }
    assert_eq!(clinics.providers["norte"].requests().len(), 0);

    call("norte", by_id(""), json!({})).await.refused("VALIDATION_ERROR");
    call("norte", by_id("web:2"), booking("14:00")).await.written();
    call("sul", by_phone(PHONE), booking("14:00")).await.written();
}
