use std::path::PathBuf;

use agenda_domain::parse_tokens;
use anyhow::{Context, Result, anyhow, ensure};
use reqwest::{Url, header::HeaderValue};
use serde_json::{Map, Value};

use crate::{
    client::Client,
    local::folder,
    operator::{Account, Clinic, Deployed, OnThisMachine, Token},
};

#[derive(clap::Args)]
#[command(
    after_help = "With neither --clinic nor --dir, the token comes from the variable MCP_TOKEN. Exits 1 when the tool fails."
)]
pub(crate) struct Options {
    /// Such as agendar or consultar_horarios
    tool: String,
    /// A JSON object
    #[arg(default_value = "{}", value_parser = parse_arguments)]
    arguments: Map<String, Value>,
    /// The MCP endpoint [default: the clinic's]
    #[arg(long, required_unless_present = "clinic")]
    url: Option<Url>,
    /// A deployed clinic's id, to take the token and the URL from AWS
    #[arg(long)]
    clinic: Option<String>,
    /// A clinic's folder, to take the token from its agenda.env
    #[arg(long, value_name = "FOLDER", conflicts_with = "clinic")]
    dir: Option<PathBuf>,
    /// The chat's sender, with the country code, sent as X-Patient-Phone
    #[arg(long)]
    patient_phone: Option<String>,
    /// What the channel knows the sender by, sent as X-Sender-Id
    #[arg(long)]
    sender_id: Option<HeaderValue>,
    #[command(flatten)]
    account: Account,
}

fn parse_arguments(json: &str) -> Result<Map<String, Value>, String> {
    serde_json::from_str(json)
        .map_err(|error| format!("give a JSON object in single quotes, such as '{{\"limit\": 3}}' ({error})"))
}

pub(crate) async fn run(options: Options) -> Result<()> {
    let client = match (options.clinic, options.dir) {
        (Some(id), _) => {
            let clinic = Deployed::open(id, options.account).await?;
            let url = if options.url.is_some() { options.url } else { clinic.url().await? };
            Client::new(url.context("give --url")?, clinic.tokens(Token::Mcp).await?.remove(0))?
        }
        (None, Some(dir)) => {
            let token = OnThisMachine(folder::read(&dir)?).tokens(Token::Mcp).await?.remove(0);
            Client::new(options.url.context("give --url")?, token)?
        }
        (None, None) => {
            let tokens = parse_tokens(&std::env::var("MCP_TOKEN").unwrap_or_default());
            let mut tokens = tokens.map_err(|error| anyhow!("MCP_TOKEN {error}; set it, or give --clinic"))?;
            Client::new(options.url.context("give --url or --clinic")?, tokens.remove(0))?
        }
    };
    let client = client.with_sender_id(options.sender_id);
    let tools = client.connect().await?;
    ensure!(
        tools.contains(&options.tool),
        "this endpoint has no tool {:?}; it has {}",
        options.tool,
        for_a_terminal(&tools.join(", "))
    );
    let result = client.call(&options.tool, options.arguments.into(), options.patient_phone.as_deref()).await?;
    println!("{}", for_a_terminal(&format!("{result:#}")));
    let code = for_a_terminal(&result["error"]["code"].to_string());
    ensure!(result["success"] == true, "the tool failed with {code}");
    Ok(())
}

/// JSON escapes only the first 32 control characters. A terminal obeys the others too, and the marks of direction.
pub(crate) fn for_a_terminal(json: &str) -> String {
    let is_obeyed = |character: char| {
        character.is_control() && character != '\n'
            || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let shown = |character: char| {
        if is_obeyed(character) { format!("\\u{:04x}", u32::from(character)) } else { character.to_string() }
    };
    json.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn control_characters_are_escaped_and_the_json_means_the_same() {
        let result = json!({"name": "Zoé \u{1b}[2J\u{9b}31m\u{7f}\u{85}\u{202e}\u{2066}\r"});
        let shown = for_a_terminal(&format!("{result:#}"));
        assert!(shown.contains(r"Zoé \u001b[2J\u009b31m\u007f\u0085\u202e\u2066\r"), "{shown}");
        assert_eq!(serde_json::from_str::<Value>(&shown).unwrap(), result);
    }
}
