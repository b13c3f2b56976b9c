import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { bothProviders, plain } from "./support/clinics.ts";
import { Agent } from "./support/mcp.ts";
import { env, killInstances } from "./support/ministack.ts";
import { eventually, run } from "./support/processes.ts";
import { freshDay, PERSONAL_DATA } from "./support/simulator.ts";

for (const clinic of bothProviders) {
  const { simulator } = clinic;

  describe(`the ledger on ${simulator.provider}`, () => {
    it("makes one appointment from 20 identical calls at once", async () => {
      const [agent, day] = [await clinic.connect(), freshDay()];
      // A slow write keeps the first call in flight while the others arrive.
      await simulator.fail(simulator.bookingRoute, { writeDelayMs: 2000 });
      const results = await Promise.all(Array.from({ length: 20 }, () => agent.succeed("agendar", simulator.booking(day))));

      assert.equal((await simulator.counts())[simulator.bookingRoute], 1);
      assert.equal(results.filter(({ duplicate }) => !duplicate).length, 1);
      assert.deepEqual([...new Set(results.map(({ appointment }) => appointment?.id))], await simulator.standing(day));
    });

    it("makes no second appointment after a function is killed between the send and the record", async () => {
      const [agent, day] = [await clinic.connect(), freshDay()];
      await simulator.fail(simulator.bookingRoute, { stall: true });
      const lost = agent.fail("agendar", simulator.booking(day));
      await eventually(async () => {
        assert.equal((await simulator.standing(day)).length, 1);
      });
      await killInstances(`${clinic.stack}-${simulator.provider}-agendar`);
      const { code, outcome } = await lost;
      assert.deepEqual([code, outcome], ["SERVICE_UNAVAILABLE", "unknown"]);
      await simulator.heal();

      // The agent retries, at first while the dead function's claim is still in flight.
      const { duplicate, appointment } = await eventually(() => agent.succeed("agendar", simulator.booking(day)));
      assert.equal(duplicate, true);
      assert.deepEqual(await simulator.standing(day), [appointment?.id]);
      assert.equal((await simulator.counts())[simulator.bookingRoute], 1);
    });

    it("holds no name, phone, CPF or birth date", async () => {
      const [agent, day] = [await clinic.connect(simulator.sender), freshDay()];
      const { appointment } = await agent.succeed("agendar", simulator.booking(day));
      const moved = await agent.succeed("remarcar", { appointmentId: appointment?.id, ...simulator.slot(day, "14:00") });
      await agent.succeed("cancelar", { appointmentId: moved.appointment?.id });

      const table = JSON.stringify(await clinic.ledger());
      assert.match(table, new RegExp(day));
      assert.doesNotMatch(table, PERSONAL_DATA);
    });
  });
}

describe("the DynamoDB store", () => {
  it("passes the suite that the memory store passes", async () => {
    const toolchain = { ...process.env, ...env, PATH: process.env.PATH, HOME: process.env.HOME, AWS_PROFILE: undefined };
    const report = await run("cargo", ["test", "--workspace", "--test", "*store", "--", "--ignored"], { env: toolchain });
    assert.match(report, /test result: ok\. [1-9]\d* passed/);
  });

  it("is what agenda serve uses when LEDGER_TABLE is set", async () => {
    const served = await Agent.connect(await plain.serve({ LEDGER_TABLE: await plain.output("LedgerTable") }));
    const day = freshDay();
    const local = await served.succeed("agendar", plain.simulator.booking(day));
    const deployed = await (await plain.connect()).succeed("agendar", plain.simulator.booking(day));
    assert.deepEqual([local.duplicate, deployed.duplicate], [false, true]);
    assert.deepEqual(await plain.simulator.standing(day), [local.appointment?.id]);
  });
});
