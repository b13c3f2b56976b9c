//! Whose credentials the operator's commands use. Every key here is invented.

use std::fs;

use axum::{Json, Router, http::HeaderMap};
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;

use crate::support::*;

const SESSION: &str = "arn:aws:iam::000000000000:user/teste";

/// Runs `agenda token show`, with keys in the environment, on a Secrets Manager whose token is the caller's key id, padded.
async fn whose_key(flags: &[&str], login_cache: Option<Value>) -> (i32, String) {
    let answer = |headers: HeaderMap| async move {
        let (_, credential) = headers["authorization"].to_str().unwrap().split_once("Credential=").unwrap();
        Json(json!({"SecretString": format!("{:0<16}", credential.split('/').next().unwrap())}))
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());

    let home = tempfile::tempdir().unwrap();
    let cache = home.path().join(".aws/login/cache");
    fs::create_dir_all(&cache).unwrap();
    let keys = "aws_access_key_id = DOPERFIL\naws_secret_access_key = test";
    let profiles = format!("[profile chaves]\n{keys}\n[profile console]\nlogin_session = {SESSION}\n");
    fs::write(home.path().join(".aws/config"), profiles).unwrap();
    if let Some(token) = login_cache {
        fs::write(cache.join(format!("{}.json", hex::encode(Sha256::digest(SESSION)))), token.to_string()).unwrap();
    }

    let mut show = agenda(&["token", "show", "--clinic", "teste", "--region", "sa-east-1"]);
    show.args(flags).env("HOME", home.path()).env("AWS_ENDPOINT_URL", url);
    outcome(show.env("AWS_ACCESS_KEY_ID", "DOAMBIENTE").env("AWS_SECRET_ACCESS_KEY", "test")).await
}

#[tokio::test]
async fn the_flag_wins_over_keys_in_the_environment() {
    assert_eq!(whose_key(&[], None).await, (0, "DOAMBIENTE000000\n".to_owned()));
    assert_eq!(whose_key(&["--profile", "chaves"], None).await, (0, "DOPERFIL00000000\n".to_owned()));
}

#[tokio::test]
async fn a_profile_that_does_not_exist_is_named_and_no_other_keys_stand_in() {
    assert_ends(&whose_key(&["--profile", "engano"], None).await, 1, &["`engano` was not defined"]);
}

#[tokio::test]
async fn a_profile_of_aws_login_is_read() {
    let keys = json!({
        "accessKeyId": "DOCONSOLE", "secretAccessKey": "test", "sessionToken": "test",
        "accountId": "000000000000", "expiresAt": "2099-01-01T00:00:00Z",
    });
    let token = json!({"accessToken": keys, "tokenType": "aws_sigv4", "refreshToken": "test", "clientId": "test", "dpopKey": "test"});
    assert_eq!(whose_key(&["--profile", "console"], Some(token)).await, (0, "DOCONSOLE0000000\n".to_owned()));
}

#[tokio::test]
async fn a_login_that_cannot_be_read_prints_its_cause() {
    assert_ends(&whose_key(&["--profile", "console"], None).await, 1, &[".aws/login/cache", "sign in again"]);
    assert_ends(&whose_key(&["--profile", "console"], Some(json!({}))).await, 1, &["missing field"]);
}
