"""The example workflows as a user sets them up, and the smallest channel that calls an agent."""

import json
import re
from itertools import pairwise
from typing import Any

from loopback import ROOT
from n8n import N8n


def example(name: str) -> Any:
    return json.loads((ROOT / f"examples/n8n/{name}.json").read_text())


def nodes_of(workflow: Any) -> dict[str, Any]:
    return {node["name"]: node for node in workflow["nodes"]}


def add_agents_credentials(n8n: N8n, workflow: Any, token: str, model_url: str) -> None:
    nodes = nodes_of(workflow)
    # The headers come from the workflow's own note, so the test runs what users are told to paste.
    told = re.findall(r"`(X-[\w-]+)`, as an expression: `(.*)`", nodes["Setup"]["parameters"]["content"])
    headers = [{"name": name, "value": f"={expression}"} for name, expression in told]
    headers.append({"name": "Authorization", "value": f"Bearer {token}"})
    nodes["Agenda"]["credentials"] = n8n.add_credential("httpMultipleHeadersAuth", {"headers": {"values": headers}})
    nodes["Modelo"]["credentials"] = n8n.add_credential("openAiApi", {"apiKey": "unused", "url": model_url})


def connected_example(n8n: N8n, provider: str, endpoint: str, token: str, model_url: str, chat_id: str) -> Any:
    """Changes the trigger (a public chat), the URL and the credentials, and nothing else."""
    workflow = example(provider)
    nodes = nodes_of(workflow)
    nodes["Chat"]["webhookId"] = chat_id
    nodes["Chat"]["parameters"]["public"] = True
    nodes["Agenda"]["parameters"]["endpointUrl"] = endpoint
    add_agents_credentials(n8n, workflow, token, model_url)
    return workflow


def choose_workflow(node: Any, workflow_id: str) -> None:
    node["parameters"]["workflowId"]["value"] = workflow_id


def set_constant(node: Any, name: str, value: str) -> None:
    code, found = re.subn(f'const {name} = ".*?";', f'const {name} = "{value}";', node["parameters"]["jsCode"])
    assert found == 1
    node["parameters"]["jsCode"] = code


def set_clock(node: Any, instant: str) -> None:
    text = json.dumps(node["parameters"])
    assert "$now" in text
    node["parameters"] = json.loads(text.replace("$now", f"DateTime.fromISO('{instant}')"))


def echoing_agent() -> object:
    """In the agent's place. It answers with the sender and the text that it was given, and fails on "pane"."""
    code = """const { telefone, mensagem } = $input.first().json;
        if (mensagem === 'pane') throw new Error('The model is down');
        return [{ json: { output: `${telefone}: ${mensagem}` } }];"""
    return in_a_row("echo", [nodes_of(example("zpro"))["Canal"], core_node("code", 2, {"jsCode": code})])


def channel(path: str, agent_id: str) -> object:
    """A webhook that takes `messages`, each with `from` and `text`, and hands them to the agent's Canal."""
    inputs = {"telefone": "={{ $json.from }}", "mensagem": "={{ $json.text }}"}
    call = {
        "workflowId": {"__rl": True, "mode": "id", "value": agent_id},
        "workflowInputs": {
            "mappingMode": "defineBelow",
            "value": inputs,
            "schema": [{"id": name, "displayName": name, "type": "string"} for name in inputs],
        },
    }
    webhook = {"httpMethod": "POST", "path": path, "responseMode": "lastNode"}
    nodes = [
        core_node("webhook", 2.1, webhook) | {"webhookId": path},
        core_node("splitOut", 1, {"fieldToSplitOut": "body.messages"}),
        core_node("executeWorkflow", 1.3, call),
    ]
    return in_a_row(path, nodes)


def in_a_row(name: str, nodes: list[Any]) -> object:
    connections = {
        source["name"]: {"main": [[{"node": target["name"], "type": "main", "index": 0}]]}
        for source, target in pairwise(nodes)
    }
    return {"name": name, "nodes": nodes, "connections": connections, "settings": {"executionOrder": "v1"}}


def core_node(kind: str, version: float, parameters: object) -> dict[str, object]:
    node_type = f"n8n-nodes-base.{kind}"
    return {"name": kind, "type": node_type, "typeVersion": version, "position": [0, 0], "parameters": parameters}
