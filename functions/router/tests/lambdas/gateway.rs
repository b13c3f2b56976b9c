use agenda_aws::gateway;
use lambda_http::Response;
use serde_json::json;

#[test]
fn a_payload_keeps_every_cookie_every_header_and_a_body_that_is_no_text() {
    let response = Response::builder().header("set-cookie", "a=1").header("set-cookie", "b=2");
    let response = response.header("vary", "origin").header("vary", "cookie").body(vec![0xff, 0]).unwrap();
    let expected = json!({
        "statusCode": 200,
        "headers": {"vary": "origin, cookie"},
        "cookies": ["a=1", "b=2"],
        "isBase64Encoded": true,
        "body": "/wA=",
    });
    assert_eq!(gateway::payload_of(response).unwrap(), expected);
}
