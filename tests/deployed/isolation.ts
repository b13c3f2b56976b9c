import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { clinicall, klingo, practice, welcoming, zpro } from "./support/clinics.ts";
import { pingStatus } from "./support/mcp.ts";
import { env, lambda } from "./support/ministack.ts";
import { root, run, scratch } from "./support/processes.ts";

const READER = ["provider-token", "ledger-key", "get"];
const WRITER = [...READER, "put"];
/** What each function may do at its own clinic, besides reading the profile and filing items for reception. */
const GRANTED: Record<string, string[]> = {
  router: ["mcp-token", "invoke"],
  consultar: READER,
  lembretes: [...READER, "staff-token"],
  "zpro-agendar": WRITER,
  "klingo-agendar": WRITER,
  "clinicall-agendar": WRITER,
  cadastrar: WRITER,
  cancelar: WRITER,
  confirmar: WRITER,
  remarcar: WRITER,
  encaminhar: ["ledger-key", "list items"],
  // With reminders off, as here, it has no use for the provider's token.
  recepcao: ["ledger-key", "get", "put", "scan", "staff-token", "list items"],
};

const received = await Clinic.live("sorriso-sul", "zpro", { Reception: "on" });
const PAIRS = [
  [zpro, klingo],
  [klingo, zpro],
  [practice, welcoming],
  [welcoming, practice],
  [clinicall, received],
  [received, practice],
] as const;

describe("two clinics side by side", () => {
  for (const [own, other] of PAIRS) {
    it(`${own.id}'s token fails at ${other.id}`, async () => {
      assert.equal(await pingStatus(own.url, own.token), 200);
      assert.equal(await pingStatus(other.url, own.token), 401);
    });

    it(`${own.id}'s roles reach what they need of its own, and nothing of ${other.id}'s`, async () => {
      for (const [name, { Role }] of Object.entries(await own.functions())) {
        const probe = await deployProbe(`probe-${own.id}-${name}`, Role);
        const profile = own === practice && name !== "router" ? ["profile"] : [];
        const items = own === received && name !== "router" ? ["file an item"] : [];
        assert.deepEqual((await allowed(probe, own)).sort(), [...(GRANTED[name] ?? []), ...profile, ...items].sort(), name);
        assert.deepEqual(await allowed(probe, other), [], name);
        await lambda.deleteFunction({ FunctionName: probe });
      }
    });
  }
});

/** Only Lambda may assume the roles, so a function of the test's own tries them out. */
async function deployProbe(FunctionName: string, Role?: string): Promise<string> {
  const zip = `${scratch}/probe.zip`;
  await run(`${root}/.tools/ministack/bin/python`, ["-m", "zipfile", "-c", zip, `${import.meta.dirname}/support/probe.py`], { env });
  const Code = { ZipFile: readFileSync(zip) };
  await lambda.createFunction({ FunctionName, Role, Code, Runtime: "python3.12", Handler: "probe.handler", Timeout: 60 });
  return FunctionName;
}

async function allowed(probe: string, clinic: Clinic): Promise<string[]> {
  const secret = (name: string) => ["secretsmanager", "get_secret_value", { SecretId: `agenda/${clinic.id}/${name}` }];
  const invoke = (name: string) => ["lambda", "invoke", { FunctionName: `${clinic.stack}-${name}`, InvocationType: "DryRun" }];
  const [TableName, Key] = [`${clinic.stack}-ledger`, { id: { S: "probe" } }];
  const [reception, shelf] = [{ TableName: `${clinic.stack}-reception` }, { S: "probe" }];
  const calls = {
    "mcp-token": secret("mcp-token"),
    "provider-token": secret("provider-token"),
    "ledger-key": secret("ledger-key"),
    get: ["dynamodb", "get_item", { TableName, Key }],
    // The condition fails after the permission has been checked, so the ledger stays as it is.
    put: ["dynamodb", "put_item", { TableName, Item: Key, ConditionExpression: "attribute_exists(id)" }],
    scan: ["dynamodb", "scan", { TableName }],
    "file an item": ["dynamodb", "put_item", { ...reception, Item: { ...Key, shelf }, ConditionExpression: "attribute_exists(id)" }],
    "list items": ["dynamodb", "query", { ...reception, KeyConditionExpression: "shelf = :it", ExpressionAttributeValues: { ":it": shelf } }],
    invoke: invoke("consultar"),
    "invoke lembretes": invoke("lembretes"),
    "staff-token": secret("staff-token"),
    profile: secret("profile"),
    "write profile": ["secretsmanager", "put_secret_value", { SecretId: `agenda/${clinic.id}/profile`, SecretString: "[rules]" }],
  };

  const names = [];
  for (const [name, [service, action, args]] of Object.entries(calls)) {
    const { Payload } = await lambda.invoke({ FunctionName: probe, Payload: JSON.stringify({ service, action, arguments: args }) });
    const answer = Payload?.transformToString() ?? "";
    if (/^"(allowed|ConditionalCheckFailedException)"$/.test(answer)) names.push(name);
    else assert.match(answer, /^"AccessDenied/, `${probe}: ${name}`);
  }
  return names;
}
