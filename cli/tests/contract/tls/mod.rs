//! Which servers a provider's token is sent to. The files here were made for these tests and guard nothing: an
//! authority, its certificate for 127.0.0.1 with that certificate's key, and one more key.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    sync::Arc,
    thread,
};

use rustls::{
    ServerConfig, ServerConnection, StreamOwned, SupportedProtocolVersion,
    crypto::aws_lc_rs::default_provider,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
    version::{TLS12, TLS13},
};

use crate::support::*;

fn file(name: &str) -> String {
    format!("{}/tests/contract/tls/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Answers every request with an empty list, and returns its port.
fn provider(version: &'static SupportedProtocolVersion, key: &str) -> u16 {
    let crypto = default_provider();
    let key = crypto.key_provider.load_private_key(PrivateKeyDer::from_pem_file(file(key)).unwrap()).unwrap();
    let certified = CertifiedKey::new(vec![CertificateDer::from_pem_file(file("server.pem")).unwrap()], key);
    let config = ServerConfig::builder_with_provider(crypto.into()).with_protocol_versions(&[version]).unwrap();
    let config = Arc::new(config.with_no_client_auth().with_cert_resolver(Arc::new(SingleCertAndKey::from(certified))));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for socket in listener.incoming() {
            let mut stream = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket.unwrap());
            if BufReader::new(&mut stream).lines().map_while(Result::ok).any(|line| line.is_empty()) {
                stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\nconnection: close\r\n\r\n[]").unwrap();
            }
        }
    });
    port
}

#[tokio::test]
async fn only_a_server_with_a_trusted_certificate_for_its_name_and_that_certificates_key_is_asked() {
    let mut rig = klingo(&[]).await;
    for version in [&TLS12, &TLS13] {
        let mut ask = async |roots, host, key| {
            let url = format!("https://{host}:{}/api", provider(version, key));
            rig.restart(&[("KLINGO_BASE_URL", &url), ("SSL_CERT_FILE", &file(roots))]);
            rig.call("consultar_catalogo", json!({"kind": "exames"})).await
        };
        assert_eq!(ask("authority.pem", "127.0.0.1", "server.key").await.success()["items"], json!([]));
        ask("server.pem", "127.0.0.1", "server.key").await.refused("KLINGO_API_ERROR");
        ask("authority.pem", "localhost", "server.key").await.refused("KLINGO_API_ERROR");
        ask("authority.pem", "127.0.0.1", "other.key").await.refused("KLINGO_API_ERROR");
    }
}

#[test]
fn a_server_with_no_root_certificates_does_not_start() {
    let refusal = Server::start::<Klingo>("https://127.0.0.1:1", &[("SSL_CERT_FILE", "/dev/null")]).err().unwrap();
    assert!(refusal.contains("No CA certificates"), "{refusal}");
}
