import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { bothProviders, plain, zpro } from "./support/clinics.ts";
import { freshDay } from "./support/simulator.ts";

for (const clinic of bothProviders) {
  const { simulator } = clinic;

  describe(`the tools on ${simulator.provider}`, () => {
    it("books a slot just as the search gave it, and stops offering it", async () => {
      const [agent, day] = [await clinic.connect(), freshDay()];
      const query = { startDate: day, endDate: day, period: "tarde", specialty: "cardiologia" };
      const search = async () => (await agent.succeed("consultar_horarios", query)).slots ?? [];
      const [slot, ...others] = await search();
      assert.ok(slot);

      const { appointment } = await agent.succeed("agendar", { ...slot, ...simulator.patientArguments });
      assert.equal(appointment?.startAt, slot.startAt);
      assert.deepEqual(await simulator.standing(day), [appointment.id]);
      assert.deepEqual(await search(), others);
    });

    it("lets a patient book, list, move and cancel", async () => {
      const [agent, day] = [await clinic.connect(simulator.sender), freshDay()];
      const listed = async () => {
        const { appointments = [] } = await agent.succeed("consultar_agendamentos", {});
        return appointments.filter(({ startAt }) => startAt.startsWith(day)).map(({ id, startAt }) => [id, startAt]);
      };

      const booked = (await agent.succeed("agendar", simulator.booking(day))).appointment?.id;
      assert.deepEqual(await listed(), [[booked, `${day}T09:00:00-03:00`]]);

      const moved = (await agent.succeed("remarcar", { appointmentId: booked, ...simulator.slot(day, "14:00") })).appointment?.id;
      assert.deepEqual(await listed(), [[moved, `${day}T14:00:00-03:00`]]);
      assert.deepEqual(await simulator.standing(day), [moved]);

      assert.equal((await agent.succeed("cancelar", { appointmentId: moved })).appointment?.status, "cancelled");
      assert.deepEqual(await listed(), []);
      assert.deepEqual(await simulator.standing(day), []);
    });

    it("lets a sender who has an id and no phone list and cancel what they booked, and no other id", async () => {
      const [sender, other, day] = [await clinic.connect(undefined, "web:7f3a"), await clinic.connect(undefined, "web:9c1e"), freshDay()];
      const appointmentId = (await sender.succeed("agendar", simulator.booking(day))).appointment?.id;
      // Klingo opens a chart only by its phone.
      const patientPhone = simulator.provider === "klingo" ? simulator.patient.phone : undefined;
      const { appointments } = await sender.succeed("consultar_agendamentos", { patientPhone });
      assert.deepEqual(appointments?.map(({ id }) => id), [appointmentId]);

      assert.equal((await other.fail("cancelar", { appointmentId, patientPhone })).code, "NOT_FOUND");
      assert.deepEqual(await simulator.standing(day), [appointmentId]);
      const cancel = ["call", "cancelar", JSON.stringify({ appointmentId, patientPhone }), "--url", clinic.url];
      await clinic.operate([...cancel, "--sender-id", "web:7f3a"]);
      assert.deepEqual(await simulator.standing(day), []);
    });

    it("lets nobody else cancel", async () => {
      const [anonymous, stranger, day] = [await clinic.connect(), await clinic.connect("5521965430022"), freshDay()];
      const appointmentId = (await anonymous.succeed("agendar", simulator.booking(day))).appointment?.id;
      assert.equal((await stranger.fail("cancelar", { appointmentId })).code, "NOT_FOUND");
      assert.equal((await anonymous.fail("cancelar", { appointmentId, patientPhone: simulator.patient.phone })).code, "FORBIDDEN");
      assert.deepEqual(await simulator.standing(day), [appointmentId]);
    });
  });
}

describe("Z-PRO's opening hours", () => {
  it("give one time to exactly one of 8 racing patients", async () => {
    const [agent, day] = [await zpro.connect(), freshDay()];
    // While the winner's write is on its way, only the ledger can stop the others.
    await zpro.simulator.fail("create", { writeDelayMs: 2000 });
    const names = ["Alice", "Bento", "Clara", "Davi", "Elisa", "Fabio", "Gilda", "Heitor"];
    const results = await Promise.all(
      names.map((name) => agent.call("agendar", { ...zpro.simulator.slot(day), patient: { name: `${name} Inventado` } })),
    );

    assert.deepEqual(results.flatMap(({ error }) => error?.code ?? []), Array(7).fill("SLOT_TAKEN"));
    assert.deepEqual(results.flatMap(({ appointment }) => appointment?.id ?? []), await zpro.simulator.standing(day));
  });

  it("are needed for a search", async () => {
    assert.equal((await (await plain.connect()).fail("consultar_horarios", {})).code, "NOT_SUPPORTED");
    assert.deepEqual(await plain.simulator.counts(), {});
  });
});
