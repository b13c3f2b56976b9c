use std::process::Command;

use crate::wire_words::{WIRE_WORDS, found_in};

#[test]
fn the_router_links_the_tools_definitions_and_no_wire_code() {
    let router = env!("CARGO_BIN_EXE_router");
    assert_eq!(found_in(router, &["consultar_horarios"]), ["consultar_horarios"]);
    assert_eq!(found_in(router, WIRE_WORDS), [""; 0]);
}

#[test]
fn neither_the_router_nor_a_tool_links_the_page() {
    for function in ["router", "encaminhar", "consultar"] {
        let arguments = ["tree", "--frozen", "--edges", "normal", "--prefix", "none", "--package", function];
        let tree = String::from_utf8(Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout).unwrap();
        assert!(
            tree.contains("agenda-reception") && !tree.contains("agenda-staff") && !tree.contains("minijinja"),
            "{tree}"
        );
    }
}

#[test]
fn only_the_command_line_links_sqlite() {
    let arguments = "tree --frozen --workspace --invert libsqlite3-sys --edges normal --prefix none".split(' ');
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let tree = String::from_utf8(output.stdout).unwrap();
    let dependents = Vec::from_iter(tree.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!(dependents, ["libsqlite3-sys", "rusqlite", "agenda-sqlite", "agenda-mcp"]);
}
