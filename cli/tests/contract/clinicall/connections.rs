//! Connections that fail, as every provider's calls meet them.

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use super::*;

#[tokio::test]
async fn a_read_on_a_broken_connection_is_tried_once_more_and_a_write_never() {
    let rig = clinicall(&[]).await;
    let row = offered(&rig, 0).await;
    rig.provider.forget_requests();
    rig.provider.fail("rows", Fault::drop_connection().times(1));
    search(&rig, json!({})).await.success();
    rig.provider.fail("rows", Fault::drop_connection());
    search(&rig, json!({})).await.refused("CLINICALL_API_ERROR");
    assert_eq!(rig.routes(), ["rows"; 4]);
    rig.provider.heal();
    rig.provider.fail("book", Fault::drop_connection().times(1));
    book(&rig, &MARINA, &row).await.unknown("CLINICALL_API_ERROR");
    assert_eq!(rig.provider.count("book"), 1);

    let rig = klingo(&[]).await;
    rig.provider.fail("identify", Fault::drop_connection().times(1));
    rig.provider.fail("hold", Fault::drop_connection().times(1));
    rig.book(json!({})).await.refused("KLINGO_API_ERROR");
    assert_eq!(rig.routes(), ["identify", "identify", "vouchers", "hold"]);
}

#[tokio::test]
async fn a_read_whose_body_breaks_off_is_tried_once_more() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut rig = klingo(&[]).await;
    rig.restart(&[("KLINGO_BASE_URL", &format!("http://{}/api", listener.local_addr().unwrap()))]);
    let provider = tokio::spawn(async move {
        for body in ["[", "[]"] {
            let (mut socket, mut request) = (listener.accept().await.unwrap().0, Vec::new());
            while !request.ends_with(b"\r\n\r\n") {
                request.push(socket.read_u8().await.unwrap());
            }
            socket.write_all(format!("HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{body}").as_bytes()).await.unwrap();
        }
    });
    assert_eq!(rig.call("consultar_catalogo", json!({"kind": "exames"})).await.success()["items"], json!([]));
    provider.await.unwrap();
}

#[tokio::test]
async fn a_failed_connection_logs_its_kind_and_not_its_address() {
    let (_socket, refusing) = refusing_port();
    let mut rig = clinicall(&[]).await;
    let speaks_no_tls = rig.provider.url().replace("http:", "https:");
    for (url, kind) in [(refusing, "refused"), (speaks_no_tls, "TLS")] {
        rig.restart(&[("CLINICALL_BASE_URL", &url)]);
        let error = search(&rig, json!({})).await.refused("CLINICALL_API_ERROR");
        let log = rig.server.stop().concat();
        let kinds = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()?.get("kind").cloned());
        assert_eq!(Vec::from_iter(kinds), [kind], "{log}");
        assert_holds_none(&format!("{error} {log}"), &[&url, "authenticate", PASSWORD]);
    }
}
