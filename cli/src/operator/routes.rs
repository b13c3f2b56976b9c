//! The doctor's checks of `/mcp`, `/reminders` and `/inbox`, made as a workflow would reach them.

use anyhow::{Context, Result, bail, ensure};
use reqwest::{Method, Response, StatusCode, Url};
use secrecy::{ExposeSecret, SecretString};
use serde_json::{Value, json};

use super::{Clinic, Token, reception::unreadable};
use crate::{
    client::{Client, http_for},
    report::Verdict,
};

const NO_URL: &str = "to check the running server, give --url with the address that ends in /mcp";

pub(super) async fn mcp(clinic: &dyn Clinic, given: Option<&Url>) -> Result<Verdict> {
    let tokens = clinic.tokens(Token::Mcp).await?;
    let Some(url) = mcp_url(clinic, given).await? else { return Ok(Verdict::skip(NO_URL)) };
    let client = Client::new(url.clone(), tokens[0].clone())?;
    let tools = client.connect().await?;
    refuses(Method::POST, &url, None, "check the URL").await?;
    // With no arguments, each function refuses before it calls the provider: that shows that the router reaches it.
    for tool in tools.iter().filter(|tool| *tool == "consultar_horarios" || !tool.starts_with("consultar")) {
        let result = client.call(tool, json!({"startDate": "?"}), None).await?;
        ensure!(
            result["error"]["code"] != "SERVICE_UNAVAILABLE",
            "{tool} answers SERVICE_UNAVAILABLE; the other lines, or else the logs, give the cause"
        );
    }
    let note = note_on_old_token(clinic, Token::Mcp, &tokens);
    Ok(Verdict::ok(format!("needs and takes the MCP token, and serves {}{note}", tools.join(", "))))
}

/// The list holds every patient's phone, so only its counts are printed.
pub(super) async fn reminders(clinic: &dyn Clinic, given: Option<&Url>) -> Result<Verdict> {
    let staff_tokens = clinic.tokens(Token::Staff).await?;
    let Some(mcp) = mcp_url(clinic, given).await? else { return Ok(Verdict::skip(NO_URL)) };
    let url = Url::parse(mcp.as_str().trim_end_matches('/'))?.join("reminders")?;
    let list = read_as_staff(&url, &staff_tokens[0]).await?;
    keeps_the_tokens_apart(clinic, &url, &mcp).await?;
    Ok(Verdict::ok(format!(
        "needs the staff token, which /mcp refuses; tomorrow has {} to remind and {} with no phone{}",
        list["reminders"].as_array().context("the answer is not the day's list; check the URL")?.len(),
        list["withoutPhone"].as_u64().unwrap_or_default(),
        note_on_old_token(clinic, Token::Staff, &staff_tokens),
    )))
}

/// The items hold personal data, so only their number is printed.
pub(super) async fn reception(clinic: &dyn Clinic, given: Option<&Url>) -> Result<Verdict> {
    let staff_tokens = clinic.tokens(Token::Staff).await?;
    let Some(mcp) = mcp_url(clinic, given).await? else { return Ok(Verdict::skip(NO_URL)) };
    let beside = |route| Url::parse(mcp.as_str().trim_end_matches('/'))?.join(route);
    let (url, page) = (beside("inbox")?, beside("recepcao")?);
    let inbox = read_as_staff(&url, &staff_tokens[0]).await?;
    keeps_the_tokens_apart(clinic, &url, &mcp).await?;
    let status = send(Method::GET, &page, None).await?.status();
    ensure!(status == StatusCode::OK, "{page} answered {status}; check that a proxy in front lets it through");
    let open = inbox["items"].as_array().context("the answer is not the inbox; check the URL")?.len();
    Ok(match inbox["unreadable"].as_u64() {
        Some(count) => Verdict::warn(unreadable(count as usize)),
        None => Verdict::ok(format!("needs the staff token, and has {open} open; the page is {page}")),
    })
}

/// `url` is a route for staff.
async fn keeps_the_tokens_apart(clinic: &dyn Clinic, url: &Url, mcp: &Url) -> Result<()> {
    let remedy = "the staff token must differ from the MCP token, so replace it";
    refuses(Method::GET, url, None, "check the URL").await?;
    for token in &clinic.tokens(Token::Mcp).await? {
        refuses(Method::GET, url, Some((Token::Mcp, token)), remedy).await?;
    }
    for token in &clinic.tokens(Token::Staff).await? {
        refuses(Method::POST, mcp, Some((Token::Staff, token)), remedy).await?;
    }
    Ok(())
}

async fn mcp_url(clinic: &dyn Clinic, given: Option<&Url>) -> Result<Option<Url>> {
    match given {
        Some(url) => Ok(Some(url.clone())),
        None => clinic.url().await,
    }
}

async fn read_as_staff(url: &Url, token: &SecretString) -> Result<Value> {
    let response = send(Method::GET, url, Some(token)).await?;
    let status = response.status();
    let answer: Value = response.json().await.unwrap_or_default();
    match (status, answer["error"]["code"].as_str()) {
        (StatusCode::OK, _) => Ok(answer),
        (StatusCode::UNAUTHORIZED, _) => {
            bail!("{url} refused the staff token; a new one needs 10 seconds, or a restart if it is in a variable")
        }
        (_, Some("NOT_SUPPORTED")) => bail!("the provider's confirmation routes are off; ask the vendor to open them"),
        (_, Some(code)) => bail!("the list failed with {code}; the other lines, or else the logs, give the cause"),
        (_, None) => bail!("{url} answered {status}; its logs give the cause"),
    }
}

async fn refuses(method: Method, url: &Url, token: Option<(Token, &SecretString)>, remedy: &str) -> Result<()> {
    let status = send(method, url, token.map(|(_, token)| token)).await?.status();
    let presented = token.map_or("no token".to_owned(), |(kind, _)| format!("the {}", kind.name()));
    ensure!(status == StatusCode::UNAUTHORIZED, "{url} answered {status} to {presented}, instead of 401; {remedy}");
    Ok(())
}

async fn send(method: Method, url: &Url, token: Option<&SecretString>) -> Result<Response> {
    let mut request = http_for(url)?.request(method, url.clone());
    if let Some(token) = token {
        request = request.bearer_auth(token.expose_secret());
    }
    request.send().await.with_context(|| format!("no answer from {url}; check the URL"))
}

fn note_on_old_token(clinic: &dyn Clinic, kind: Token, tokens: &[SecretString]) -> String {
    match tokens.len() {
        1 => String::new(),
        _ => format!("; an old token is still valid, until you {}", clinic.how_to_revoke(kind)),
    }
}
