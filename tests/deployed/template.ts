import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { klingo, OPENING_HOURS, plain, zpro } from "./support/clinics.ts";
import { cloudFormation, dynamoDb, env, logs, secrets } from "./support/ministack.ts";
import { eventually, run } from "./support/processes.ts";

describe("the template", () => {
  it("passes sam validate --lint", async () => {
    assert.match(await run("sam", ["validate", "--lint"], { env }), /is a valid SAM Template/);
  });

  it("deploys only the provider's own functions", async () => {
    const common = ["cancelar", "consultar", "remarcar", "router"];
    assert.deepEqual(Object.keys(await zpro.functions()).sort(), [...common, "zpro-agendar"].sort());
    assert.deepEqual(Object.keys(await klingo.functions()).sort(), [...common, "klingo-agendar"].sort());
  });

  it("neither deploys nor lists self-service by default", async () => {
    assert.deepEqual(Object.keys(await plain.functions()).sort(), ["consultar", "router", "zpro-agendar"]);
    assert.deepEqual((await plain.connect()).tools, ["agendar", "consultar_horarios"]);
  });

  it("deploys no self-service with Klingo's hold flow", async () => {
    await create("segura", { ...klingo.simulator.parameters, KlingoFlow: "hold", SelfService: "on" });
    await reaches("segura", "CREATE_COMPLETE");
    const functions = await new Clinic("segura", klingo.simulator).functions();
    assert.deepEqual(Object.keys(functions).sort(), ["consultar", "klingo-agendar", "router"]);
  });

  it("gives each function its own role, 128 MB, its timeout and the opening hours as written", async () => {
    const functions = Object.entries(await zpro.functions());
    assert.equal(new Set(functions.map(([, { Role }]) => Role)).size, 5);
    for (const [name, { MemorySize, Timeout, Environment }] of functions) {
      assert.deepEqual([MemorySize, Timeout], [128, name === "router" ? 28 : 26], name);
      assert.equal(Environment?.Variables?.ZPRO_OPENING_HOURS, OPENING_HOURS);
    }
  });

  it("lets logs and ledger records expire", async () => {
    const { logGroups } = await logs.describeLogGroups({ logGroupNamePrefix: await plain.output("LogGroupName") });
    assert.equal(logGroups?.[0]?.retentionInDays, 30);
    // ministack does not apply this property, so the test can only read it.
    const { Ledger } = (await deployedTemplate()).Resources;
    assert.deepEqual(Ledger?.Properties.TimeToLiveSpecification, { AttributeName: "expires_at", Enabled: true });
  });

  const mistakes: [Record<string, string>, RegExp][] = [
    [{ ClinicId: "Clinica Nova" }, /ClinicId/],
    [{ ClinicTimezone: "America/Sao Paulo" }, /ClinicTimezone/],
    [{ ZproApiId: "" }, /needs ZproApiId/],
    [{ ZproBaseUrl: "http://zpro.example.com" }, /ZproBaseUrl/],
    [{ ZproBaseUrl: "https://zpro.example.com/v2/api/external/abc" }, /ZproBaseUrl/],
    [{ ZproOpeningHours: "seg-sex 08:00-12:00, sab 08:00-12:00" }, /ZproOpeningHours/],
    [{ ZproOpeningHours: "seg-sxe 08:00-12:00" }, /ZproOpeningHours/],
    [{ ZproClosedDates: "2040-12-24;2040-12-25" }, /ZproClosedDates/],
    [{ SelfService: "true" }, /SelfService/],
    [{ Provider: "klingo" }, /needs KlingoBaseUrl/],
  ];
  for (const [index, [mistake, complaint]] of mistakes.entries()) {
    it(`refuses ${JSON.stringify(mistake)}`, () => assert.rejects(create(`mistake-${String(index)}`, mistake), complaint));
  }

  it("leaves no secret or table behind when a first deployment fails", async () => {
    const DependsOn = ["McpToken", "ProviderToken", "LedgerKey", "Ledger"];
    const bus = { Type: "AWS::Events::EventBus", DependsOn, Properties: { Name: "taken" } };
    await create("doomed", {}, { Bus: bus, BusOfTheSameName: bus });
    await reaches("doomed", "ROLLBACK_COMPLETE");

    const { StackEvents = [] } = await cloudFormation.describeStackEvents({ StackName: "agenda-doomed" });
    assert.ok(StackEvents.some((event) => event.LogicalResourceId === "Ledger" && event.ResourceStatus === "CREATE_COMPLETE"));
    assert.doesNotMatch(JSON.stringify([await secrets.listSecrets({}), await dynamoDb.listTables({})]), /doomed/);
  });
});

async function deployedTemplate() {
  const { TemplateBody = "" } = await cloudFormation.getTemplate({ StackName: plain.stack, TemplateStage: "Processed" });
  return JSON.parse(TemplateBody) as { Resources: Record<string, { Properties: Record<string, unknown> }> };
}

/** Asks for a stack, on Z-PRO by default, from the template that is already uploaded, which is much quicker than sam deploy. */
async function create(ClinicId: string, overrides: object, moreResources: object = {}): Promise<void> {
  const template = await deployedTemplate();
  const parameters = Object.entries({ ClinicId, ...plain.simulator.parameters, ...overrides });
  await cloudFormation.createStack({
    StackName: `agenda-${ClinicId}`,
    TemplateBody: JSON.stringify({ ...template, Resources: { ...template.Resources, ...moreResources } }),
    Capabilities: ["CAPABILITY_IAM"],
    Parameters: parameters.map(([ParameterKey, ParameterValue]) => ({ ParameterKey, ParameterValue })),
  });
}

function reaches(clinic: string, status: string): Promise<void> {
  return eventually(async () => {
    const { Stacks } = await cloudFormation.describeStacks({ StackName: `agenda-${clinic}` });
    assert.equal(Stacks?.[0]?.StackStatus, status);
  });
}
