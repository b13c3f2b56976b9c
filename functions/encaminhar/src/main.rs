fn main() -> std::process::ExitCode {
    agenda_aws::run_tool_function(env!("CARGO_BIN_NAME"))
}
