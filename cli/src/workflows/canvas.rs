//! n8n's format for a workflow, and the kinds of node that several of ours use.

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Clinic;

const COLUMN_WIDTH: i32 = 220;
const ROW_HEIGHT: i32 = 200;

pub(super) struct Canvas {
    id: String,
    nodes: Vec<Value>,
    workflow: Value,
}

pub(super) struct Node(Value);

impl Canvas {
    /// `setup` is the note that tells whoever imports the workflow what is left to do.
    pub(super) fn new(clinic: &Clinic, title: &str, setup: &str) -> Self {
        let id = workflow_id(clinic, title);
        let workflow = json!({
            "id": id,
            "name": workflow_name(clinic, title),
            "active": false,
            "connections": {},
            "settings": {"executionOrder": "v1", "timezone": clinic.zone},
        });
        let mut canvas = Self { id, nodes: Vec::new(), workflow };
        let note = json!({"content": format!("## Setup\n{setup}"), "width": 5 * COLUMN_WIDTH, "height": 300});
        canvas.add("Setup", (0, -2), Node::core("stickyNote", 1.0, note));
        canvas
    }

    pub(super) fn add(&mut self, name: &str, (column, row): (i32, i32), Node(mut node): Node) {
        let id = digest(&self.id, name);
        node["id"] = [&id[..8], &id[8..12], &id[12..16], &id[16..20], &id[20..32]].join("-").into();
        node["name"] = name.into();
        node["position"] = json!([column * COLUMN_WIDTH, row * ROW_HEIGHT]);
        if node.get("webhookId").is_some() {
            node["webhookId"] = node["id"].clone();
        }
        self.nodes.push(node);
    }

    /// Connects each node's first output to the next node.
    pub(super) fn chain(&mut self, names: &[&str]) {
        for pair in names.windows(2) {
            self.connect(pair[0], "main", 0, pair[1]);
        }
    }

    /// Connects a node's second output: the "false" of a condition, or the body of a loop.
    pub(super) fn branch(&mut self, from: &str, to: &str) {
        self.connect(from, "main", 1, to);
    }

    pub(super) fn connect(&mut self, from: &str, kind: &str, output: usize, to: &str) {
        let slot = &mut self.workflow["connections"][from][kind];
        let mut outputs: Vec<Vec<Value>> = serde_json::from_value(slot.take()).unwrap_or_default();
        outputs.resize(outputs.len().max(output + 1), Vec::new());
        outputs[output].push(json!({"node": to, "type": kind, "index": 0}));
        *slot = json!(outputs);
    }

    pub(super) fn finish(mut self) -> Value {
        self.workflow["nodes"] = self.nodes.into();
        self.workflow
    }
}

impl Node {
    pub(super) fn core(kind: &str, version: f64, parameters: Value) -> Self {
        Self::new(&format!("n8n-nodes-base.{kind}"), version, parameters)
    }

    pub(super) fn ai(kind: &str, version: f64, parameters: Value) -> Self {
        Self::new(&format!("@n8n/n8n-nodes-langchain.{kind}"), version, parameters)
    }

    fn new(kind: &str, version: f64, parameters: Value) -> Self {
        let mut node = json!({"type": kind, "typeVersion": version});
        node["parameters"] = parameters;
        Self(node)
    }

    pub(super) fn with(mut self, setting: &str, value: impl Into<Value>) -> Self {
        self.0[setting] = value.into();
        self
    }

    /// For a trigger that n8n serves at an address of its own.
    pub(super) fn with_webhook(self) -> Self {
        self.with("webhookId", "")
    }

    /// A failure becomes an item with `error`.
    pub(super) fn surviving_errors(self) -> Self {
        self.with("onError", "continueRegularOutput")
    }

    /// `source` is a file of `code/`, which exports `run`. Each constant is a name, a value and a comment.
    pub(super) fn code(constants: &[(&str, &str, &str)], source: &str) -> Self {
        let declare =
            |(name, value, comment): &(&str, &str, &str)| format!("const {name} = {}; // {comment}\n", json!(value));
        let constants = String::from_iter(constants.iter().map(declare));
        let code = format!("{constants}\n{}\nreturn run();\n", source.replace("export function", "function"));
        Self::core("code", 2.0, json!({"jsCode": code.trim_start()}))
    }

    pub(super) fn condition(expression: &str) -> Self {
        let is_true = json!({"type": "boolean", "operation": "true", "singleValue": true});
        let conditions = json!({
            "options": {"caseSensitive": true, "leftValue": "", "typeValidation": "strict", "version": 2},
            "conditions": [{"id": "1", "leftValue": expression, "rightValue": "", "operator": is_true}],
            "combinator": "and",
        });
        Self::core("if", 2.2, json!({"conditions": conditions, "options": {}}))
    }

    pub(super) fn schedule(cron: &str) -> Self {
        Self::core(
            "scheduleTrigger",
            1.2,
            json!({"rule": {"interval": [{"field": "cronExpression", "expression": cron}]}}),
        )
    }

    /// A GET of one of the routes that take the staff token.
    pub(super) fn staff_request(url: &str, mut options: Value) -> Self {
        options["timeout"] = 35_000.into();
        let parameters = json!({
            "url": url,
            "authentication": "genericCredentialType",
            "genericAuthType": "httpBearerAuth",
            "options": options,
        });
        Self::core("httpRequest", 4.2, parameters)
    }

    /// Where other workflows call this one. Each input is a name and a type.
    pub(super) fn entry(inputs: &[(&str, &str)]) -> Self {
        let values = Vec::from_iter(inputs.iter().map(|(name, kind)| json!({"name": name, "type": kind})));
        Self::core("executeWorkflowTrigger", 1.1, json!({"workflowInputs": {"values": values}}))
    }

    /// Calls the entry of another of the clinic's workflows, with the item's fields of the same names.
    pub(super) fn call(clinic: &Clinic, title: &str, inputs: &[(&str, &str)]) -> Self {
        let value = Value::from_iter(inputs.iter().map(|(name, _)| (*name, format!("={{{{ $json.{name} }}}}"))));
        let field =
            |(name, kind): &(&str, &str)| json!({"id": name, "displayName": name, "type": kind, "display": true});
        let (id, name) = (workflow_id(clinic, title), workflow_name(clinic, title));
        let parameters = json!({
            "workflowId": {"__rl": true, "mode": "list", "value": id, "cachedResultName": name},
            "workflowInputs": {"mappingMode": "defineBelow", "value": value, "schema": Vec::from_iter(inputs.iter().map(field))},
            "options": {},
        });
        Self::core("executeWorkflow", 1.3, parameters)
    }
}

fn workflow_name(clinic: &Clinic, title: &str) -> String {
    format!("{title} ({})", clinic.id)
}

/// The same at each run, so that workflows can name each other, and another for each clinic, since they share an n8n.
fn workflow_id(clinic: &Clinic, title: &str) -> String {
    digest(clinic.id, title)[..16].to_owned()
}

fn digest(scope: &str, name: &str) -> String {
    hex::encode(Sha256::digest(format!("{scope}/{name}")))
}
