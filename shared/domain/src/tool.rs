//! What the router knows of a tool: its name, what it does to the agenda, its schemas, and which Lambda runs it.

use std::sync::Arc;

use serde_json::Value;

use crate::{Arguments, Code, Settings, ToolError};

#[derive(Clone, Copy)]
pub struct Tool {
    name: &'static str,
    effect: ToolEffect,
    output_schema: fn() -> Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ToolEffect {
    Reads,
    /// It makes an appointment. Each provider has a function of its own for that.
    Books,
    /// It writes something else, and takes nothing away.
    Adds,
    /// It takes away a time that the patient had.
    Changes,
    /// It tells reception, and asks no provider.
    HandsOver,
}

impl Tool {
    pub const fn new(name: &'static str, effect: ToolEffect, output_schema: fn() -> Value) -> Self {
        Self { name, effect, output_schema }
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn writes(self) -> bool {
        self.effect != ToolEffect::Reads
    }

    pub fn asks_provider(self) -> bool {
        self.effect != ToolEffect::HandsOver
    }

    pub fn is_destructive(self) -> bool {
        self.effect == ToolEffect::Changes
    }

    /// The Lambda that runs this tool at a clinic.
    pub fn function(self, settings: &Settings) -> String {
        match self.effect {
            ToolEffect::Reads => "consultar".to_owned(),
            ToolEffect::Books => format!("{}-{}", settings.provider, self.name),
            ToolEffect::Adds | ToolEffect::Changes | ToolEffect::HandsOver => self.name.to_owned(),
        }
    }

    /// The error for a call that may have started, and never answered.
    pub fn lost(self) -> ToolError {
        let cause = "O serviço de agendamento parou antes de responder.";
        if self.writes() && self.asks_provider() {
            ToolError::unknown(Code::ServiceUnavailable, cause)
        } else {
            ToolError::transient(Code::ServiceUnavailable, cause)
        }
    }
}

/// A tool as one clinic offers it. n8n shows the model only its name, its description and its input schema.
#[derive(Clone)]
pub struct ToolDefinition {
    pub tool: Tool,
    description: String,
    input_schema: Arc<dyn Fn(&Settings) -> Value + Send + Sync>,
}

impl ToolDefinition {
    /// `read` is as for [`Arguments::parse`].
    pub fn new<R>(
        tool: Tool,
        description: &str,
        read: impl Fn(&mut Arguments) -> Option<R> + Send + Sync + 'static,
    ) -> Self {
        let input_schema = Arc::new(move |settings: &Settings| Arguments::schema(&read, settings));
        Self { tool, description: description.to_owned(), input_schema }
    }

    pub fn description(&self) -> String {
        self.description.clone()
    }

    pub fn input_schema(&self, settings: &Settings) -> Value {
        (self.input_schema)(settings)
    }

    pub fn output_schema(&self) -> Value {
        (self.tool.output_schema)()
    }
}
