import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { clinicall, klingo, OPENING_HOURS, plain, practice, welcoming, zpro } from "./support/clinics.ts";
import { cloudFormation, dynamoDb, env, logs, secrets } from "./support/ministack.ts";
import { root, run } from "./support/processes.ts";

describe("the template", () => {
  it("passes sam validate --lint", async () => {
    assert.match(await run("sam", ["validate", "--lint"], { env }), /is a valid SAM Template/);
  });

  it("deploys only the provider's own functions", async () => {
    const common = ["cancelar", "consultar", "remarcar", "router"];
    assert.deepEqual(Object.keys(await zpro.functions()).sort(), [...common, "zpro-agendar"].sort());
    assert.deepEqual(Object.keys(await klingo.functions()).sort(), [...common, "klingo-agendar"].sort());
    assert.deepEqual(Object.keys(await clinicall.functions()).sort(), ["clinicall-agendar", "consultar", "router"]);
  });

  it("deploys the functions of reminders and of new patients where they are on", async () => {
    const common = ["cancelar", "confirmar", "consultar", "lembretes", "remarcar", "router"];
    assert.deepEqual(Object.keys(await practice.functions()).sort(), [...common, "zpro-agendar"].sort());
    assert.deepEqual(Object.keys(await welcoming.functions()).sort(), [...common, "cadastrar", "klingo-agendar"].sort());
  });

  it("adds nothing to a stack that sets only released parameters", async () => {
    const released = JSON.parse(readFileSync(`${root}/cli/tests/contract/released/stack.json`, "utf8")) as { resources: object };
    const made = await Promise.all([zpro, klingo, practice, welcoming, clinicall].map((clinic) => clinic.resources()));
    assert.deepEqual([...new Set(made.flat())].sort(), Object.keys(released.resources).sort());
  });

  it("neither deploys nor lists self-service by default", async () => {
    assert.deepEqual(Object.keys(await plain.functions()).sort(), ["consultar", "router", "zpro-agendar"]);
    assert.deepEqual((await plain.connect()).tools, ["agendar", "consultar_horarios"]);
  });

  it("deploys no self-service with Klingo's hold flow", async () => {
    const clinic = await create("segura", klingo, { KlingoFlow: "hold", SelfService: "on" });
    await clinic.reaches("CREATE_COMPLETE");
    assert.deepEqual(Object.keys(await clinic.functions()).sort(), ["consultar", "klingo-agendar", "router"]);
  });

  it("gives each function its own role, 128 MB, its timeout and the opening hours as written", async () => {
    const functions = Object.entries(await zpro.functions());
    assert.equal(new Set(functions.map(([, { Role }]) => Role)).size, 5);
    for (const [name, { MemorySize, Timeout, Environment }] of functions) {
      assert.deepEqual([MemorySize, Timeout], [128, name === "router" ? 28 : 26], name);
      assert.equal(Environment?.Variables?.ZPRO_OPENING_HOURS, OPENING_HOURS);
    }
    assert.equal(new Set(Object.values(await welcoming.functions()).map(({ Role }) => Role)).size, 8);
  });

  it("lets logs and ledger records expire", async () => {
    const { logGroups } = await logs.describeLogGroups({ logGroupNamePrefix: await plain.output("LogGroupName") });
    assert.equal(logGroups?.[0]?.retentionInDays, 30);
    // ministack does not apply this property, so the test can only read it.
    const { Ledger } = (await plain.template()).Resources;
    assert.deepEqual(Ledger?.Properties.TimeToLiveSpecification, { AttributeName: "expires_at", Enabled: true });
  });

  const mistakes: [Clinic, Record<string, string>, RegExp][] = [
    [plain, { ClinicId: "Clinica Nova" }, /ClinicId/],
    [plain, { ZproBaseUrl: "" }, /needs ZproBaseUrl/],
    [plain, { ZproOverlaps: "allow", ZproOpeningHours: OPENING_HOURS }, /needs ZproOpeningHours to be empty/],
    [plain, { SelfService: "true" }, /SelfService/],
    [plain, { Provider: "klingo" }, /needs KlingoBaseUrl/],
    [plain, { Reminders: "on" }, /Reminders needs SelfService/],
    [klingo, { KlingoFlow: "hold", KlingoNewPatients: "on" }, /KlingoNewPatients needs KlingoFlow book/],
    [klingo, { KlingoFlow: "hold", SelfService: "on", Reminders: "on" }, /Reminders needs KlingoFlow book/],
    [clinicall, { ClinicallProcedureId: "" }, /needs ClinicallProcedureId/],
    [clinicall, { SelfService: "on" }, /clinicall needs SelfService and Reminders to be off/],
  ];
  for (const [index, [like, mistake, complaint]] of mistakes.entries()) {
    it(`refuses ${JSON.stringify(mistake)}`, () => assert.rejects(create(`mistake-${String(index)}`, like, mistake), complaint));
  }

  const misspellings: [Record<string, string>, RegExp][] = [
    [{ ClinicTimezone: "America/Sao Paulo" }, /ClinicTimezone/],
    [{ ZproBaseUrl: "http://zpro.example.com" }, /ZproBaseUrl/],
    [{ ZproBaseUrl: "https://zpro.example.com/v2/api/external/abc?token=1" }, /ZproBaseUrl/],
    [{ ZproOpeningHours: "seg-sex 08:00-12:00; sab 12:00-08:00" }, /ZproOpeningHours/],
    [{ ZproOpeningHours: "seg-sxe 08:00-12:00" }, /ZproOpeningHours/],
    [{ ZproClosedDates: "2040-12-24 2040-12-25" }, /ZproClosedDates/],
  ];
  for (const [index, [mistake, complaint]] of misspellings.entries()) {
    it(`leaves ${JSON.stringify(mistake)} to agenda check, which refuses it`, async () => {
      const { status, output } = await new Clinic(`misspelt-${String(index)}`, plain.simulator).check(mistake);
      assert.equal(status, 1, output);
      assert.match(output, complaint);
    });
  }

  it("takes settings as people paste them, and its functions start with them", async () => {
    const clinic = await create("colada", plain, {
      ZproApiId: `/${String(plain.simulator.parameters.ZproApiId)}/`,
      ZproOpeningHours: "“Segunda a sexta 8h às 12h e 13h-00:00,; sábado 08:00–12:00”",
      ZproClosedDates: "20/01; 26/12/2040 a 04/01/2041, Carnaval",
    });
    await clinic.reaches("CREATE_COMPLETE");
    await clinic.locate();
    await clinic.storeProviderToken();
    const { slots } = await (await clinic.connect()).succeed("consultar_horarios", { startDate: "2040-12-26", limit: 1 });
    assert.equal(slots?.[0]?.startAt, "2041-01-05T08:00:00-03:00");
  });

  it("leaves no secret or table behind when a first deployment fails", async () => {
    const DependsOn = ["McpToken", "ProviderToken", "LedgerKey", "Ledger", "StaffToken"];
    const bus = { Type: "AWS::Events::EventBus", DependsOn, Properties: { Name: "taken" } };
    const doomed = await create("doomed", plain, { SelfService: "on", Reminders: "on" }, { Bus: bus, BusOfTheSameName: bus });
    await doomed.reaches("ROLLBACK_COMPLETE");

    const { StackEvents = [] } = await cloudFormation.describeStackEvents({ StackName: "agenda-doomed" });
    assert.ok(StackEvents.some((event) => event.LogicalResourceId === "Ledger" && event.ResourceStatus === "CREATE_COMPLETE"));
    assert.doesNotMatch(JSON.stringify([await secrets.listSecrets({}), await dynamoDb.listTables({})]), /doomed/);
  });
});

/** Asks for a stack on the same simulator as `like`, from the template that is already uploaded. */
async function create(id: string, like: Clinic, overrides: Record<string, string>, moreResources = {}): Promise<Clinic> {
  const [clinic, template] = [new Clinic(id, like.simulator), await plain.template()];
  await cloudFormation.createStack(await clinic.request({ ...template, Resources: { ...template.Resources, ...moreResources } }, overrides));
  return clinic;
}
