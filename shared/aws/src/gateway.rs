//! Requests and responses as API Gateway has them.

use base64::{Engine, prelude::BASE64_STANDARD};
use http::{HeaderValue, header::SET_COOKIE};
use lambda_http::{Body, Request, RequestExt, Response, request::RequestContext};
use serde_json::{Map, Value, json};

use crate::Error;

/// The client sees the same id, in the response header Apigw-Requestid.
pub fn request_id(request: &Request) -> Option<String> {
    match request.request_context_ref() {
        Some(RequestContext::ApiGatewayV2(gateway)) => gateway.request_id.clone(),
        _ => None,
    }
}

pub fn response(response: Response<Vec<u8>>) -> Result<Response<Body>, Error> {
    Ok(response.map(|body| String::from_utf8(body).map_or_else(|binary| Body::Binary(binary.into_bytes()), Body::Text)))
}

/// For a function that takes other events too. serde's error is dropped, since it may quote the event.
pub fn request_in(event: &Value) -> Result<Request, Error> {
    lambda_http::request::from_str(&event.to_string()).map_err(|_| "the event is not the gateway's".into())
}

/// What such a function returns to the gateway, which takes each header once, and cookies apart from them.
pub fn payload_of(response: Response<Vec<u8>>) -> Result<Value, Error> {
    let (parts, body) = response.into_parts();
    let values = |name| parts.headers.get_all(name).iter().map(HeaderValue::to_str).collect::<Result<Vec<_>, _>>();
    let mut headers = Map::new();
    for name in parts.headers.keys().filter(|name| *name != SET_COOKIE) {
        headers.insert(name.to_string(), values(name)?.join(", ").into());
    }
    let text = String::from_utf8(body);
    Ok(json!({
        "statusCode": parts.status.as_u16(),
        "headers": headers,
        "cookies": values(&SET_COOKIE)?,
        "isBase64Encoded": text.is_err(),
        "body": text.unwrap_or_else(|binary| BASE64_STANDARD.encode(binary.as_bytes())),
    }))
}
