import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { eventually } from "./support/processes.ts";
import { freshDay } from "./support/simulator.ts";

for (const clinic of [await Clinic.create("nova", "zpro"), await Clinic.create("nova-sul", "klingo")]) {
  const { simulator } = clinic;

  describe(`taking ${clinic.id} live on ${simulator.provider}`, () => {
    it("generates an MCP token", async () => {
      assert.match(clinic.token, /^[A-Za-z0-9]{48}$/);
      assert.equal(clinic.token, await clinic.secret("mcp-token"));
    });

    it("says that the provider's token is not set, and does not call the provider", async () => {
      const error = await (await clinic.connect()).fail("agendar", simulator.booking(freshDay()));
      assert.deepEqual([error.code, error.outcome], ["SERVICE_UNAVAILABLE", "unchanged"]);
      assert.match(error.message, /token|credencial/i);
      assert.deepEqual(await simulator.counts(), {});
    });

    it("books through gateway, router, function and Secrets Manager once the token is stored", async () => {
      await clinic.storeProviderToken();
      const [agent, day] = [await clinic.connect(), freshDay()];
      // A running function may take ten seconds to look again.
      const { appointment, duplicate } = await eventually(() => agent.succeed("agendar", simulator.booking(day)), 20);
      assert.equal(duplicate, false);
      assert.equal(appointment?.startAt, `${day}T09:00:00-03:00`);
      assert.deepEqual(await simulator.standing(day), [appointment.id]);
    });
  });
}
