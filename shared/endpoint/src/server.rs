//! The tool catalogue and tool calls, in MCP's terms.

use std::{borrow::Cow, sync::Arc};

use agenda_domain::{
    Call, Context, Dispatch, Settings, Tool, ToolDefinition, ToolRequest, log_call, results::mention_handover,
};
use jiff::Timestamp;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListPromptsResult,
        ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion,
        ServerCapabilities, ServerConfig, ToolAnnotations, object,
    },
    service::RequestContext,
};
use serde_json::Value;

const REVISIONS: &[ProtocolVersion] = &[
    ProtocolVersion::V_2025_03_26,
    ProtocolVersion::V_2025_06_18,
    ProtocolVersion::V_2025_11_25,
    ProtocolVersion::V_2026_07_28,
];

#[derive(Clone)]
pub(crate) struct Server {
    settings: Arc<Settings>,
    tools: Arc<[Tool]>,
    listed: Arc<[model::Tool]>,
    dispatch: Arc<dyn Dispatch>,
}

impl Server {
    pub(crate) fn new(settings: Settings, offered: &[ToolDefinition], dispatch: impl Dispatch + 'static) -> Self {
        let tools = offered.iter().map(|definition| definition.tool).collect();
        let listed = offered.iter().map(|definition| describe(definition, &settings)).collect();
        Self { settings: Arc::new(settings), tools, listed, dispatch: Arc::new(dispatch) }
    }
}

fn describe(definition: &ToolDefinition, settings: &Settings) -> model::Tool {
    let tool = definition.tool;
    let annotations = ToolAnnotations::new()
        .read_only(!tool.writes())
        .destructive(tool.is_destructive())
        .idempotent(true)
        .open_world(false);
    model::Tool::new(tool.name(), definition.description(), object(definition.input_schema(settings)))
        .with_raw_output_schema(Arc::new(object(definition.output_schema())))
        .with_annotations(annotations)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("agenda-mcp", env!("CARGO_PKG_VERSION")))
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(REVISIONS)
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        self.listed.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.listed.to_vec()))
    }

    // Some clients ask for these three whatever was declared, and give up on an error.
    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::default())
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::default())
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        Ok(ListPromptsResult::default())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mcp: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools.iter().copied().find(|tool| tool.name() == request.name);
        let tool = tool.ok_or(ErrorData::invalid_params("Unknown tool", None))?;
        let parts = mcp.extensions.get::<http::request::Parts>();
        let context: Context = parts.and_then(|parts| parts.extensions.get()).cloned().unwrap_or_default();
        let call = Call::start(context.request_id.clone(), Timestamp::now());
        let request = ToolRequest { tool: tool.name().to_owned(), arguments: request.arguments.into(), context };
        let mut result = self.dispatch.dispatch(tool, request).await.unwrap_or_else(|error| {
            // The tool never wrote its own line.
            log_call(&call, &self.settings.clinic_id, Some(tool.name()), Err(&error));
            error.to_json(&self.settings.zone)
        });
        if self.settings.reception && tool.asks_provider() {
            mention_handover(&mut result);
        }
        Ok(present(result).into())
    }
}

/// A failure has no structured content: n8n would check it against the output schema.
fn present(result: Value) -> CallToolResult {
    if result["success"] == true {
        CallToolResult::structured(result)
    } else {
        CallToolResult::error(vec![ContentBlock::text(result.to_string())])
    }
}
