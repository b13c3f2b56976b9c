import assert from "node:assert/strict";
import { describe, it } from "node:test";

import type { Clinic } from "./support/clinic.ts";
import { allClinics, clinicall, zpro } from "./support/clinics.ts";
import { killInstances, logs } from "./support/ministack.ts";
import { eventually } from "./support/processes.ts";
import { freshDay, PERSONAL_DATA } from "./support/simulator.ts";

type Line = Record<string, unknown>;

const { simulator } = zpro;

const linesOfBooking = () => linesOfCall(zpro, "agendar", simulator.booking(freshDay()));

/** Calls once, and gives the log lines that this added. */
async function linesOfCall(clinic: Clinic, tool: string, args: object): Promise<Line[]> {
  const earlier = new Set(await clinic.logLines());
  await (await clinic.connect()).call(tool, args);
  return eventually(async () => {
    const added = (await clinic.logLines()).filter((line) => !earlier.has(line) && line.startsWith("{"));
    const lines = added.map((line) => JSON.parse(line) as Line);
    assert.equal(lines.filter(({ message }) => message === "tool call").length, 1);
    return lines;
  }, 10);
}

/** The metrics that these lines would raise. ministack stores the filters but does not run them. */
async function metricsRaisedBy(lines: Line[]): Promise<unknown[]> {
  const { metricFilters = [] } = await logs.describeMetricFilters({ logGroupName: `/agenda/${zpro.id}` });
  assert.equal(metricFilters.length, 3);
  const raised = metricFilters.filter(({ filterPattern = "" }) =>
    filterPattern.split("||").some((term) => {
      const [, field = "", value] = /^[{( ]*\$\.(\w+) = "(\w+)"[ )}]*$/.exec(term) ?? assert.fail(`cannot read ${term}`);
      return lines.some((line) => line[field] === value);
    }),
  );
  return raised.map(({ metricTransformations }) => metricTransformations?.[0]?.metricName);
}

describe("logs and alarms", () => {
  it("a good booking writes one line and raises nothing", async () => {
    const lines = await linesOfBooking();
    const { timestamp, requestId, totalMs, providerMs, ledgerMs, level, clinic, tool, code, outcome } = lines.at(-1) ?? {};
    assert.deepEqual([level, clinic, tool, code, outcome], ["INFO", zpro.id, "agendar", "OK", "written"]);
    assert.deepEqual([timestamp, requestId].map((value) => typeof value), ["string", "string"]);
    assert.deepEqual([totalMs, providerMs, ledgerMs].map((value) => typeof value), ["number", "number", "number"]);
    assert.deepEqual(await metricsRaisedBy(lines), []);
  });

  for (const [trouble, fault, metric] of [
    ["an unknown outcome", { status: 504 }, "UncertainOutcomes"],
    ["an unmapped reply", { status: 200, body: { feito: true }, commit: true }, "UncertainOutcomes"],
    ["a refused provider token", { status: 403, body: { error: "ERR_SESSION_NOT_AUTH_TOKEN" } }, "ProviderAuthFailures"],
  ] as const) {
    it(`${trouble} raises ${metric}`, async () => {
      await simulator.fail("create", fault);
      assert.deepEqual(await metricsRaisedBy(await linesOfBooking()), [metric]);
    });
  }

  it("a refused ClinicAll login raises ProviderAuthFailures", async () => {
    await clinicall.simulator.fail("catalogue", { status: 401 });
    await clinicall.simulator.fail("login", { status: 200, body: {} });
    const lines = await linesOfCall(clinicall, "consultar_catalogo", { kind: "procedimentos" });
    assert.deepEqual(await metricsRaisedBy(lines), ["ProviderAuthFailures"]);
  });

  it("a crashed function raises FunctionErrors and UncertainOutcomes", async () => {
    await simulator.fail("create", { stall: true });
    const lines = linesOfBooking();
    await eventually(async () => {
      assert.equal((await simulator.counts()).create, 1);
    });
    await killInstances(`${zpro.stack}-zpro-agendar`);
    assert.deepEqual((await metricsRaisedBy(await lines)).sort(), ["FunctionErrors", "UncertainOutcomes"]);
  });

  it("no line so far holds a patient's data or a token", async () => {
    for (const clinic of allClinics) {
      await linesOfCall(clinic, "consultar_horarios", {});
      const log = (await clinic.logLines()).join("\n");
      assert.match(log, /"tool call"/);
      assert.doesNotMatch(log, PERSONAL_DATA);
      const staff = "lembretes" in (await clinic.functions()) ? [await clinic.secret("staff-token")] : [];
      for (const secret of [clinic.token, clinic.simulator.token, await clinic.secret("ledger-key"), ...staff]) {
        assert.ok(!log.includes(secret));
      }
    }
  });
});
