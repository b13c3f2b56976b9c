//! The commands, their flags and their arguments, as the help shows them.

use super::*;

fn released() -> Value {
    serde_json::from_str(include_str!("commands.json")).unwrap()
}

/// A command such as `agenda token show`, and all those under it.
fn offered(command: &str) -> Value {
    let output = agenda(&Vec::from_iter(command.split(' ').skip(1).chain(["-h"]))).output().unwrap();
    assert!(output.status.success(), "{command}: {output:?}");
    let help = String::from_utf8(output.stdout).unwrap();
    let names = entries(&help, "Commands:").into_iter().map(|entry| entry.split(' ').next().unwrap().to_owned());
    let subcommands = names.filter(|name| name != "help").map(|name| offered(&format!("{command} {name}")));
    subcommands.fold(json!({command: describe(&help)}), with)
}

fn describe(help: &str) -> Value {
    let usage = help.lines().find_map(|line| line.strip_prefix("Usage: ")).expect("a usage line");
    let mut parameters = json!({});
    for entry in entries(help, "Options:") {
        let signature = Vec::from_iter(entry.split("  ").next().unwrap().split([' ', ',']));
        let takes_value = signature.iter().any(|word| word.starts_with('<'));
        for flag in signature.iter().filter(|word| word.starts_with('-')) {
            parameters[flag] = with(json!({"takesValue": takes_value}), default_of(&entry));
        }
    }
    let mut required = Vec::new();
    // An argument goes by its position, since nobody types its name.
    for (position, entry) in (1..).zip(entries(help, "Arguments:")) {
        parameters[format!("argument {position}")] = with(json!({"takesValue": true}), default_of(&entry));
        required.extend(entry.starts_with('<').then(|| format!("argument {position}")));
    }
    let demanded = usage.split(' ').filter(|word| word.starts_with('-') || word.starts_with("<-"));
    required.extend(demanded.map(|flags| flags.trim_matches(['<', '>']).to_owned()));
    json!({"parameters": parameters, "required": required})
}

/// A default with a space in it is prose, such as "the stack's", and may be reworded.
fn default_of(entry: &str) -> Value {
    let default = entry.split_once("[default: ").and_then(|(_, rest)| rest.split(']').next());
    default.filter(|default| !default.contains(' ')).map_or(json!({}), |default| json!({"default": default}))
}

/// The entries under a heading, each on one line.
fn entries(help: &str, heading: &str) -> Vec<String> {
    let section = help.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| !line.is_empty());
    let unwrapped = Vec::from_iter(section).join("\n").replace("\n          ", "  ");
    unwrapped.lines().map(|line| line.trim().to_owned()).collect()
}

fn breaks(released: &Value, now: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for (command, was) in fields(released) {
        let Some(is) = now.get(command) else {
            found.push(format!("{command} is gone"));
            continue;
        };
        for (name, parameter) in fields(&was["parameters"]) {
            let kept = &is["parameters"][name];
            if fields(parameter).any(|(fact, value)| kept[fact] != *value) {
                found.push(format!("{command}: {name} was {parameter} and is {kept}"));
            }
        }
        let is_met = |demand| items(&was["required"]).iter().any(|old| choices(old).all(|one| offers(demand, one)));
        let unmet = items(&is["required"]).iter().filter(|demand| !is_met(demand));
        found.extend(unmet.map(|demand| format!("{command} requires {demand}")));
    }
    found
}

/// A demand such as `--booked|--not-booked` is met by any one of its choices.
fn choices(demand: &Value) -> impl Iterator<Item = &str> {
    demand.as_str().unwrap().split('|')
}

fn offers(demand: &Value, choice: &str) -> bool {
    choices(demand).any(|offered| offered == choice)
}

#[test]
fn every_released_command_and_flag_is_there_and_nothing_more_is_required() {
    assert_unbroken(&breaks(&released(), &offered("agenda")));
}

#[test]
fn the_comparison_of_commands_catches_a_tightening_and_allows_a_widening() {
    let resolve_needs = |resolution: &str| json!(["argument 1", "--clinic", resolution]);
    let edits = [
        ("/agenda token revoke", Value::Null, Some("agenda token revoke is gone")),
        ("/agenda demo/parameters/--once", Value::Null, Some("--once was")),
        ("/agenda pending list/parameters/--json/takesValue", json!(true), Some("--json was")),
        ("/agenda serve/parameters/--listen/default", json!("127.0.0.1:9090"), Some("--listen was")),
        ("/agenda call/parameters/argument 2", Value::Null, Some("argument 2 was")),
        ("/agenda call/required", json!(["argument 1", "--url"]), Some(r#"requires "--url""#)),
        ("/agenda pending resolve/required", resolve_needs("--booked"), Some(r#"requires "--booked""#)),
        ("/agenda pending resolve/required", resolve_needs("--booked|--not-booked|--moved"), None),
        ("/agenda doctor/required", json!([]), None),
        ("/agenda serve/parameters/--quiet", json!({"takesValue": false}), None),
        ("/agenda export", json!({"parameters": {}, "required": ["argument 1"]}), None),
    ];
    assert_judges(breaks, &released(), &edits);
}
