use std::io::{IsTerminal, Read, stdin};

use agenda_aws::SecretName;
use agenda_domain::{SecretError, parse_tokens, random_id};
use anyhow::{Result, anyhow, ensure};
use secrecy::{ExposeSecret, SecretString};

use super::{Account, Clinic, Deployed, Token};

/// What a secret can hold.
const MAX_TOKEN_BYTES: u64 = 64 << 10;

#[derive(clap::Args)]
pub(crate) struct Target {
    /// The clinic's id: the stack parameter ClinicId
    #[arg(long)]
    clinic: String,
    #[command(flatten)]
    account: Account,
}

impl Target {
    async fn open(self) -> Result<Deployed> {
        Deployed::open(self.clinic, self.account).await
    }
}

#[derive(clap::Args)]
pub(crate) struct Chosen {
    #[command(flatten)]
    target: Target,
    /// The staff token, which opens /reminders and reception, in place of the MCP token
    #[arg(long)]
    staff: bool,
}

impl Chosen {
    async fn open(self) -> Result<(Deployed, Token)> {
        Ok((self.target.open().await?, if self.staff { Token::Staff } else { Token::Mcp }))
    }
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Store the clinic system's token or password, read from a hidden prompt or standard input
    SetProvider(Target),
    /// Print the newest MCP token, for n8n
    Show(Chosen),
    /// Add a new MCP token and print it; the old one stays valid until you revoke it
    Rotate(Chosen),
    /// Remove every MCP token but the newest
    Revoke(Chosen),
}

pub(crate) async fn run(command: Command) -> Result<()> {
    match command {
        Command::SetProvider(target) => set_provider(target.open().await?).await,
        Command::Show(chosen) => show(chosen.open().await?).await,
        Command::Rotate(chosen) => rotate(chosen.open().await?).await,
        Command::Revoke(chosen) => revoke(chosen.open().await?).await,
    }
}

async fn set_provider(clinic: Deployed) -> Result<()> {
    let typed = if stdin().is_terminal() {
        rpassword::prompt_password("The provider's token (hidden): ")?
    } else {
        std::io::read_to_string(stdin().take(MAX_TOKEN_BYTES + 1))?
    };
    ensure!(typed.len() as u64 <= MAX_TOKEN_BYTES, "that is over 64 KiB, so not a token; nothing was stored");
    // What is no token may still be this provider's kind of credential, such as a password with a space.
    let tokens = match parse_tokens(&typed) {
        Err(SecretError::Malformed) => (clinic.setup().await?.vendor.parse_token)(&typed),
        parsed => parsed,
    };
    let tokens = tokens.map_err(|error| anyhow!("the token {error}; nothing was stored"))?;
    ensure!(tokens.len() == 1, "give one token, on one line; nothing was stored");
    clinic.save_tokens(SecretName::ProviderToken, &tokens).await?;
    eprintln!("Stored; in use within 10 seconds. Check it with `agenda doctor {}`.", clinic.flag());
    Ok(())
}

async fn show((clinic, kind): (Deployed, Token)) -> Result<()> {
    println!("{}", clinic.tokens(kind).await?[0].expose_secret());
    Ok(())
}

async fn rotate((clinic, kind): (Deployed, Token)) -> Result<()> {
    let mut tokens = clinic.saved_tokens(kind).await?.unwrap_or_default();
    ensure!(
        tokens.len() < 2,
        "two tokens are valid already; give n8n the one from `{}`, then run `{}`",
        kind.command("show"),
        kind.command("revoke")
    );
    tokens.insert(0, SecretString::from([random_id(), random_id(), random_id()].concat()));
    clinic.save_tokens(kind.secret(), &tokens).await?;
    println!("{}", tokens[0].expose_secret());
    eprintln!("Valid within 10 seconds, beside the old one. Give it to n8n, then {}.", clinic.how_to_revoke(kind));
    Ok(())
}

async fn revoke((clinic, kind): (Deployed, Token)) -> Result<()> {
    let tokens = clinic.tokens(kind).await?;
    if tokens.len() == 1 {
        eprintln!("There is no old token. To replace the current one, run `{}` first.", kind.command("rotate"));
        return Ok(());
    }
    clinic.save_tokens(kind.secret(), &tokens[..1]).await?;
    eprintln!("Revoked; the old token stops working within 5 minutes.");
    Ok(())
}
