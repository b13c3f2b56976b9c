//! The keys that a workflow has already dealt with, in a data table that it makes for itself.

use serde_json::{Value, json};

use super::canvas::{Canvas, Node};

pub(super) const TABLE: &str = "Marcas";
const SWEEP: &str = "Apagar as antigas";

/// Adds the node [`TABLE`], which must run before any other of this module. Its output is the table, not its input.
pub(super) fn add_table(canvas: &mut Canvas, (column, row): (i32, i32), days_kept: u32) {
    let create = json!({
        "resource": "table",
        "operation": "create",
        // Two clinics may import one file, and their keys may be equal.
        "tableName": "=agenda-{{ $workflow.id }}-marcas",
        "columns": {"column": [{"name": "key", "type": "string"}]},
        "options": {"createIfNotExists": true},
    });
    // Of two first runs at once, one fails to make the table, and finds it at the next try.
    canvas.add(TABLE, (column, row), Node::core("dataTable", 1.1, create).with("retryOnFail", true));
    let oldest = format!("={{{{ $now.minus({{ days: {days_kept} }}).toISO() }}}}");
    canvas.add(SWEEP, (column + 1, row + 1), rows("deleteRows", filter("createdAt", "lt", &oldest)));
    canvas.chain(&[TABLE, SWEEP]);
}

/// Passes on the items whose key has no mark.
pub(super) fn unmarked(key: &str) -> Node {
    rows("rowNotExists", filter("key", "eq", key))
}

pub(super) fn mark(key: &str) -> Node {
    let schema = json!([{"id": "key", "displayName": "key", "type": "string", "display": true}]);
    rows("insert", json!({"columns": {"mappingMode": "defineBelow", "value": {"key": key}, "schema": schema}}))
}

pub(super) fn marks_of(key: &str) -> Node {
    let mut parameters = filter("key", "eq", key);
    parameters["returnAll"] = true.into();
    rows("get", parameters)
}

fn filter(column: &str, condition: &str, value: &str) -> Value {
    json!({"filters": {"conditions": [{"keyName": column, "condition": condition, "keyValue": value}]}})
}

fn rows(operation: &str, mut parameters: Value) -> Node {
    parameters["resource"] = "row".into();
    parameters["operation"] = operation.into();
    parameters["dataTableId"] =
        json!({"__rl": true, "mode": "id", "value": format!("={{{{ $('{TABLE}').first().json.id }}}}")});
    Node::core("dataTable", 1.1, parameters)
}
