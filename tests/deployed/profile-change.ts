import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { practice } from "./profile.ts";
import { cloudFormation } from "./support/ministack.ts";
import { eventually } from "./support/processes.ts";
import { firstSlot } from "./support/profiles.ts";
import { freshDay } from "./support/simulator.ts";

describe("the second profile that profile.ts pushed", () => {
  it("changes the stack's answers with no redeploy", async () => {
    const [agent, day] = [await practice.connect(), freshDay()];
    await eventually(async () => {
      assert.equal(await firstSlot(agent, day), "07:00");
    });
    const { appointment } = await agent.bookFirstSlot(day, practice.simulator.patientArguments);
    assert.equal(appointment?.startAt, `${day}T07:00:00-03:00`);

    const { Stacks } = await cloudFormation.describeStacks({ StackName: practice.stack });
    assert.equal(Stacks?.[0]?.StackStatus, "CREATE_COMPLETE");
  });
});
