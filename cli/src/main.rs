//! `agenda`: the demo, the server, and the commands that operate clinics.

mod call;
mod check;
mod client;
mod demo;
mod init;
mod local;
mod operator;
mod report;
mod serve;
mod status;
mod workflows;

use std::process::ExitCode;

use clap::Parser;

/// An MCP server that books appointments in Brazilian clinic systems.
#[derive(Parser)]
#[command(name = "agenda", version, after_help = "Exit codes: 0 done, 1 failed, 2 bad usage.")]
enum Command {
    /// Book on simulated clinics over MCP, then keep serving them. Needs no account or token
    Demo(demo::Options),
    /// Make a clinic's folder: its settings with fresh tokens, its profile and its n8n workflows
    Init(init::Options),
    /// Serve a folder of clinics, or the one clinic of the environment's variables
    Serve(serve::Options),
    /// Say which of a server's clinics need attention. Asks no provider
    Status(status::Options),
    /// Check the settings in a folder, the environment or samconfig.toml, before a start or a deploy
    Check(check::Options),
    /// Call one tool on an endpoint and print the result
    Call(call::Options),
    /// Store a deployed clinic's provider token; show, rotate or revoke its MCP token or its staff token
    #[command(subcommand)]
    Token(operator::token::Command),
    /// Check a clinic's profile; store it in a deployed clinic, or print it back
    #[command(subcommand)]
    Profile(operator::profile::Command),
    /// Check a clinic and its provider, writing nothing
    Doctor(operator::doctor::Options),
    /// List what is waiting for reception
    Inbox(operator::reception::InboxOptions),
    /// Print a month's counts of what the agent did
    Report(operator::reception::ReportOptions),
    /// List or resolve the writes whose outcome is unknown or unmapped
    #[command(subcommand)]
    Pending(operator::pending::Command),
}

// One thread, as in the Lambdas: waking a second one costs a call more than it saves.
#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Demo(options) => demo::run(options).await,
        Command::Init(options) => init::run(options),
        Command::Serve(options) => serve::run(options).await,
        Command::Status(options) => status::run(options).await,
        Command::Check(options) => check::run(options),
        Command::Call(options) => call::run(options).await,
        Command::Token(command) => operator::token::run(command).await,
        Command::Profile(command) => operator::profile::run(command).await,
        Command::Doctor(options) => operator::doctor::run(options).await,
        Command::Inbox(options) => operator::reception::inbox(options).await,
        Command::Report(options) => operator::reception::report(options).await,
        Command::Pending(command) => operator::pending::run(command).await,
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
