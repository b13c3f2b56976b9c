import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { OPENING_HOURS, plain } from "./support/clinics.ts";
import { FIRST_PROFILE } from "./support/profiles.ts";
import { freshDay } from "./support/simulator.ts";

const data = () =>
  Promise.all([plain.secret("mcp-token"), plain.secret("provider-token"), plain.secret("ledger-key"), plain.ledger()]);

/** Asserts that tokens and ledger come through a change, and that a booking made before it is still recognised. */
async function keepsData(change: () => Promise<void>): Promise<void> {
  const { simulator } = plain;
  const day = freshDay();
  const { appointment } = await (await plain.connect()).succeed("agendar", simulator.booking(day));
  const before = await data();

  await change();

  assert.deepEqual(await data(), before);
  const { duplicate } = await (await plain.connect()).succeed("agendar", simulator.booking(day));
  assert.equal(duplicate, true);
  assert.deepEqual(await simulator.standing(day), [appointment?.id]);
}

describe("a stack's later life", () => {
  it("an update keeps tokens and ledger", async () => {
    await keepsData(() => plain.deploy({ SelfService: "on", ZproOpeningHours: OPENING_HOURS, MemoryMb: "256", Reminders: "on" }));
    const agent = await plain.connect("5521965430022");
    assert.equal((await agent.fail("cancelar", { appointmentId: "987654" })).code, "NOT_FOUND");
    await agent.succeed("consultar_horarios", {});
  });

  it("deleting it and deploying again keeps both and the profile, and makes a new staff token", async () => {
    await plain.pushProfile(FIRST_PROFILE);
    const staffToken = await plain.secret("staff-token");
    await keepsData(async () => {
      await plain.sam("delete", "--no-prompts");
      assert.deepEqual(await plain.functions(), {});
      await plain.deploy({ ReuseKeptData: "true" });
    });
    assert.equal(await plain.secret("profile"), FIRST_PROFILE);
    assert.notEqual(await plain.secret("staff-token"), staffToken);
  });

  it("so does an update after that, which turns settings off", async () => {
    await keepsData(() => plain.deploy({ SelfService: "off", ZproOpeningHours: "", Reminders: "off" }));
    assert.deepEqual(Object.keys(await plain.functions()).sort(), ["consultar", "router", "zpro-agendar"]);
    assert.equal((await (await plain.connect()).fail("consultar_horarios", {})).code, "NOT_SUPPORTED");
  });
});
