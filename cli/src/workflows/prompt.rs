//! The agent's prompt: the parts of `prompt.jinja` that fit the tools and arguments that a clinic lists.

use std::collections::BTreeSet;

use agenda_providers::Setup;
use minijinja::{Environment, syntax::SyntaxConfig};
use serde_json::Value;

pub(super) fn for_tools(setup: &Setup) -> String {
    let mut listed = BTreeSet::new();
    for definition in &setup.tools {
        collect(definition.tool.name(), &definition.input_schema(&setup.settings), &mut listed);
    }
    render(listed)
}

/// Collects paths such as `agendar`, `agendar.patient.name` and `consultar_catalogo.kind.preco`.
fn collect(path: &str, schema: &Value, listed: &mut BTreeSet<String>) {
    listed.insert(path.to_owned());
    for (name, argument) in schema["properties"].as_object().into_iter().flatten() {
        collect(&format!("{path}.{name}"), argument, listed);
    }
    let choices = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
    listed.extend(choices.map(|choice| format!("{path}.{choice}")));
}

fn render(listed: BTreeSet<String>) -> String {
    let mut environment = Environment::new();
    // Double braces are n8n's, and must reach it.
    let syntax = SyntaxConfig::builder().variable_delimiters("[[", "]]").trim_blocks(true).build();
    environment.set_syntax(syntax.expect("the delimiters differ"));
    environment.add_function("has", move |path: &str| listed.contains(path));
    environment.render_str(include_str!("prompt.jinja"), ()).expect("the template is fixed, and its tests render it")
}
