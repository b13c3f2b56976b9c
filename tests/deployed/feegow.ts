import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { freshDay, PERSONAL_DATA } from "./support/simulator.ts";

const clinic = await Clinic.live("serra", "feegow", { SelfService: "on", FeegowNewPatients: "on" });
const { simulator } = clinic;

describe("a stack on Feegow", () => {
  it("has its own booking function and cadastrar, and passes agenda doctor", async () => {
    const functions = ["cadastrar", "cancelar", "consultar", "feegow-agendar", "remarcar", "router"];
    assert.deepEqual(Object.keys(await clinic.functions()).sort(), functions);
    await clinic.operate(["doctor", "--url", clinic.url]);
    assert.doesNotMatch(Object.keys(await simulator.counts()).join(), /book|move|cancel|status|confirm|register/);
  });

  it("books a slot of its search once, however often it is asked, and cancels it", async () => {
    const [agent, day] = [await clinic.connect(simulator.sender), freshDay()];
    const { slots } = await agent.succeed("consultar_horarios", { startDate: day, endDate: day, specialty: "cardiologia" });
    const results = await Promise.all([1, 2, 3].map(() => agent.succeed("agendar", { ...slots?.[0], ...simulator.patientArguments })));
    assert.equal(results.filter(({ duplicate }) => !duplicate).length, 1);
    assert.deepEqual([...new Set(results.map(({ appointment }) => appointment?.id))], await simulator.standing(day));
    assert.equal((await simulator.counts()).book, 1);

    await agent.succeed("cancelar", { appointmentId: results[0]?.appointment?.id });
    assert.deepEqual(await simulator.standing(day), []);
  });

  it("keeps the patient and the token out of its log and ledger", async () => {
    const kept = JSON.stringify([await clinic.logLines(), await clinic.ledger()]);
    assert.match(kept, /tool call/);
    assert.doesNotMatch(kept, PERSONAL_DATA);
    assert.ok(!kept.includes(simulator.token));
  });
});
