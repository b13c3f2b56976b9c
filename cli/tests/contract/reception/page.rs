//! What a browser would not show of the page: its cookie, and whom it refuses.

use reqwest::{Client, Response, redirect::Policy};

use super::*;

async fn post(server: &Server, action: &str, form: String, headers: Headers<'_>) -> Response {
    let client = Client::builder().no_proxy().tls_certs_only([]).redirect(Policy::none()).build().unwrap();
    let post = client.post(server.url.replace("/mcp", &format!("/recepcao/{action}"))).body(form);
    headers.iter().fold(post, |post, (name, value)| post.header(*name, *value)).send().await.unwrap()
}

/// The whole `Set-Cookie` header.
async fn sign_in(server: &Server, token: &str, headers: Headers<'_>) -> Option<String> {
    let response = post(server, "entrar", format!("token={token}"), headers).await;
    response.headers().get("set-cookie").map(|cookie| cookie.to_str().unwrap().to_owned())
}

async fn cookie_of(server: &Server) -> String {
    sign_in(server, STAFF_TOKEN.1, &[]).await.unwrap().split(';').next().unwrap().to_owned()
}

async fn view(server: &Server, query: &str, cookie: &str) -> String {
    let get = at_path(server, Method::GET, &format!("/recepcao{query}")).header("cookie", cookie);
    let response = get.send().await.unwrap();
    assert_eq!(response.headers()["cache-control"], "no-store");
    assert!(
        response.headers()["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'none'; style-src 'sha256-")
    );
    response.text().await.unwrap()
}

async fn is_let_in(server: &Server, cookie: &str) -> bool {
    !view(server, "", cookie).await.contains(r#"name="token""#)
}

#[tokio::test]
async fn the_cookie_is_strict_holds_no_token_and_is_secure_over_tls() {
    let rig = zpro(&ON).await;
    let plain = sign_in(&rig.server, &format!("+%22{}%22%0A", STAFF_TOKEN.1), &[]).await.expect("as it was pasted");
    let attributes = Vec::from_iter(plain.split("; ").skip(1));
    assert_eq!(
        (attributes, plain.contains(STAFF_TOKEN.1)),
        (vec!["HttpOnly", "SameSite=Strict", "Max-Age=2592000"], false)
    );
    assert!(sign_in(&rig.server, STAFF_TOKEN.1, &[("x-forwarded-proto", "https")]).await.unwrap().contains("; Secure"));
    for wrong in ["", MCP_TOKEN, &STAFF_TOKEN.1[1..]] {
        assert_eq!(sign_in(&rig.server, wrong, &[]).await, None);
    }
}

#[tokio::test]
async fn the_cookie_opens_only_this_clinics_page_while_its_token_stands() {
    let mut rig = zpro(&ON).await;
    let cookie = cookie_of(&rig.server).await;
    assert!(is_let_in(&rig.server, &format!("outro=1; recepcao=9999999999.velho; {cookie}")).await);
    assert!(!is_let_in(&rig.server, &cookie.replace("recepcao=", "recepcao=1")).await, "its end was moved");
    assert_eq!(
        at_path(&rig.server, Method::GET, "/inbox").header("cookie", &cookie).send().await.unwrap().status(),
        401
    );

    let new = "um0token0novo0para0a0recepcao0123456789abcdef";
    let both = format!("{new}\n{}", STAFF_TOKEN.1);
    for (change, opens) in
        [(("STAFF_TOKEN", both.as_str()), true), (("STAFF_TOKEN", new), false), (("CLINIC_ID", "outra"), false)]
    {
        rig.restart(&on_with(&[change]));
        assert_eq!(is_let_in(&rig.server, &cookie).await, opens, "{change:?}");
    }
}

#[tokio::test]
async fn a_form_from_another_origin_or_with_no_cookie_closes_nothing() {
    let rig = zpro(&ON).await;
    rig.ask("encaminhar", handover(json!({"patientName": NAME}))).await.success();
    for query in ["", "?ver=numeros", "?ver=dias"] {
        assert_discreet(&view(&rig.server, query, "").await);
    }
    let (item, cookie) = (only_item(&rig.server).await, cookie_of(&rig.server).await);
    let send = async |headers: Headers| {
        post(&rig.server, "concluir", format!("id={}", item["id"].as_str().unwrap()), headers).await.status()
    };
    assert_eq!(send(&[]).await, 401);
    for foreign in [
        ("origin", "https://outro.example"),
        ("origin", "null"),
        ("origin", "http://127.0.0.1:9"),
        ("sec-fetch-site", "same-site"),
    ] {
        assert_eq!(send(&[("cookie", &cookie), foreign]).await, 403, "{foreign:?}");
    }
    assert_eq!(only_item(&rig.server).await, item);
    let behind_a_proxy =
        [("cookie", cookie.as_str()), ("origin", "https://agenda.example"), ("x-forwarded-host", "agenda.example")];
    assert_eq!((send(&behind_a_proxy).await.as_u16(), inbox(&rig.server).await), (303, vec![]));
}

#[tokio::test]
async fn a_long_inbox_comes_in_pages_and_a_garbled_address_still_gives_a_view() {
    let rig = zpro(&ON).await;
    for sender in 0..51 {
        rig.call_with(&[by_id(&format!("web:{sender}"))], "encaminhar", handover(json!({}))).await.success();
    }
    let cookie = cookie_of(&rig.server).await;
    for (query, cards) in
        [("", 50), ("?pagina=2", 1), ("?pagina=99", 1), ("?pagina=-1&aviso=%3Cb%3E&ate=x&ver=dias", 50)]
    {
        let html = view(&rig.server, query, &cookie).await;
        assert_eq!((html.matches("<article").count(), html.contains("<title>(51) ")), (cards, true), "{query}");
    }
    assert!(view(&rig.server, "?ver=numeros&mes=x", &cookie).await.contains("Agendamentos por dia"));
    assert!(view(&rig.server, "?ver=numeros&mes=1900-01", &cookie).await.contains("Nada foi contado"));
}
