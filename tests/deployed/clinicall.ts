import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { clinicall } from "./support/clinics.ts";
import { freshDay } from "./support/simulator.ts";

const { simulator } = clinicall;

describe("a stack on ClinicAll", () => {
  it("books a slot of its search once, however often it is asked", async () => {
    const [agent, day] = [await clinicall.connect(simulator.sender), freshDay()];
    assert.deepEqual(agent.tools, ["agendar", "consultar_catalogo", "consultar_horarios"]);
    const { slots } = await agent.succeed("consultar_horarios", { startDate: day, endDate: day, specialty: "cardiologia" });
    const booking = { ...slots?.[0], patientName: simulator.patient.name };

    const results = await Promise.all([1, 2, 3].map(() => agent.succeed("agendar", booking)));
    assert.equal(results.filter(({ duplicate }) => !duplicate).length, 1);
    assert.deepEqual([...new Set(results.map(({ appointment }) => appointment?.id))], await simulator.standing(day));
    assert.equal((await simulator.counts()).book, 1);
  });

  it("takes a password with spaces and accents", async (test) => {
    test.after(() => clinicall.storeProviderToken());
    await clinicall.storeProviderToken("três palavras soltas");
    assert.equal(await clinicall.secret("provider-token"), "três palavras soltas");
  });
});
