import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { FIRST_PROFILE } from "./support/profiles.ts";
import { freshDay, PERSONAL_DATA } from "./support/simulator.ts";

const clinic = await Clinic.live("lagoa", "google", { SelfService: "on" }, FIRST_PROFILE);
const { simulator } = clinic;

async function starts(): Promise<number[]> {
  const { events = [] } = await simulator.agenda();
  return events.filter(({ status }) => status !== "cancelled").map(({ start }) => Date.parse(start?.dateTime ?? ""));
}

describe("a stack on Google Calendar", () => {
  it("has its own booking function, and passes agenda doctor", async () => {
    assert.deepEqual(Object.keys(await clinic.functions()).sort(), ["cancelar", "consultar", "google-agendar", "remarcar", "router"]);
    await clinic.operate(["doctor", "--url", clinic.url]);
    assert.doesNotMatch(Object.keys(await simulator.counts()).join(), /insert|patch|delete/);
  });

  it("books once, moves and cancels", async () => {
    const [agent, day] = [await clinic.connect(simulator.sender), freshDay()];
    const appointmentId = (await agent.succeed("agendar", simulator.booking(day))).appointment?.id;
    const repeat = await agent.succeed("agendar", simulator.booking(day));
    assert.deepEqual([repeat.duplicate, repeat.appointment?.id], [true, appointmentId]);
    assert.deepEqual(await starts(), [Date.parse(`${day}T09:00:00-03:00`)]);

    const moved = await agent.succeed("remarcar", { appointmentId, ...simulator.slot(day, "14:00") });
    assert.deepEqual(await starts(), [Date.parse(`${day}T14:00:00-03:00`)]);

    assert.equal((await agent.succeed("cancelar", { appointmentId: moved.appointment?.id })).appointment?.status, "cancelled");
    assert.deepEqual(await starts(), []);
  });

  it("logs neither the patient nor the service account's key", async () => {
    const log = (await clinic.logLines()).join("\n");
    const { private_key: key } = JSON.parse(simulator.token) as { private_key: string };
    assert.match(log, /"tool call"/);
    assert.doesNotMatch(log, PERSONAL_DATA);
    assert.ok(!log.includes(key.split("\n")[2] ?? assert.fail("the key has no body")));
  });
});
