import assert from "node:assert/strict";
import { accessSync, constants, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { before, describe, it } from "node:test";

import { Clinic } from "./support/clinic.ts";
import { env } from "./support/ministack.ts";
import { attempt, root, run, scratch } from "./support/processes.ts";
import { SECOND_PROFILE } from "./support/profiles.ts";
import { freshDay, Simulator } from "./support/simulator.ts";

describe("the release archive, outside the checkout", () => {
  const cwd = `${scratch}/archive`;

  before(async () => {
    mkdirSync(cwd);
    const archive = process.env.ARCHIVE ?? assert.fail("ARCHIVE must name what scripts/release built");
    await run("tar", ["--extract", "--strip-components", "1", "--file", archive], { env, cwd });
  });

  it("runs the demo", async () => {
    assert.match(await run("./agenda", ["demo", "--once", "--free-ports"], { env: {}, cwd }), /Every step worked/);
  });

  it("holds every function of the template", () => {
    const binaries = [...readFileSync(`${root}/template.yaml`, "utf8").matchAll(/Binary: ([\w-]+)/g)].map(([, name]) => name);
    assert.deepEqual(binaries.sort(), readdirSync(`${root}/functions`).sort());
    const folders = [...readFileSync(`${cwd}/template.yaml`, "utf8").matchAll(/CodeUri: (.+)/g)].map(([, folder]) => String(folder));
    assert.equal(new Set(folders).size, binaries.length);
    for (const folder of folders) accessSync(`${cwd}/${folder}/bootstrap`, constants.X_OK);
  });

  it("deploys its example clinics with no Rust toolchain, and they book", async () => {
    assert.notEqual((await attempt("sh", ["-c", "command -v cargo"], { env })).status, 0, "cargo is on the tests' PATH");
    const simulators = {
      "clinica-aurora": await Simulator.start("zpro", "aurora"),
      "clinica-boreal": await Simulator.start("klingo", "boreal"),
      "clinica-cedro": await Simulator.start("clinicall", "cedro"),
      "clinica-duna": await Simulator.start("google", "duna"),
      "clinica-estrela": await Simulator.start("feegow", "estrela"),
    };
    let config = readFileSync(`${cwd}/samconfig.toml`, "utf8");
    assert.deepEqual((await run("./agenda", ["check", "--list"], { env, cwd })).trim().split("\n"), Object.keys(simulators));
    for (const [id, simulator] of Object.entries(simulators)) {
      const wholeAddress = simulator.provider === "zpro" && { ZproBaseUrl: simulator.wholeZproAddress, ZproApiId: "" };
      for (const [name, value] of Object.entries({ ...simulator.parameters, ...wholeAddress })) {
        if (name === "Provider") continue;
        config = config.replace(new RegExp(`^${name} = .*\n`, "m"), "");
        config = config.replace(`ClinicId = "${id}"\n`, (line) => `${line}${name} = ${JSON.stringify(value)}\n`);
      }
      assert.ok(config.includes(simulator.url), `${id} must be on its simulator`);
    }
    assert.doesNotMatch(config, /https:/, "every provider must be a simulator");
    writeFileSync(`${cwd}/samconfig.toml`, config);
    await run("scripts/deploy-all", [], { env, cwd });

    for (const [id, simulator] of Object.entries(simulators)) {
      const [clinic, day] = [new Clinic(id, simulator), freshDay()];
      const profile = clinic.profileFile(simulator.isCalendar ? SECOND_PROFILE : "[rules]\nhorizon_days = 365");
      await run("./agenda", ["profile", "push", profile, "--clinic", id], { env, cwd });
      await run("./agenda", ["token", "set-provider", "--clinic", id], { env, cwd, input: simulator.token });
      await clinic.locate();
      await run("./agenda", ["doctor", "--clinic", id, "--url", clinic.url], { env, cwd });
      const { appointment } = await (await clinic.connect()).bookFirstSlot(day, simulator.patientArguments);
      const [booked, ...others] = await simulator.standing(day);
      // The id of an event also says which calendar has it.
      assert.ok(booked && others.length === 0 && (simulator.provider === "google" || appointment?.id === booked), id);
    }
  });
});
