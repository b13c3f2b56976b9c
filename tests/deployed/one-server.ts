// The commands are read from docs/one-server.md. Docker is stood in for: the test runs the image's command itself, and
// moves the folder of clinics and the port into its own.
import assert from "node:assert/strict";
import { once } from "node:events";
import { accessSync, copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { before, describe, it } from "node:test";

import type { Result } from "./support/mcp.ts";
import { eventually, freePort, root, run, scratch, start } from "./support/processes.ts";
import { Simulator } from "./support/simulator.ts";

const page = readFileSync(`${root}/docs/one-server.md`, "utf8");
const folder = `${scratch}/one-server`;
const clinics = `${scratch}/one-server-clinics`;
const address = `127.0.0.1:${String(await freePort())}`;
const env = { PATH: "/usr/bin:/bin" };
let cwd = folder;

const relocated = (text: string) => text.replaceAll("/var/lib/agenda", clinics).replace(/(127\.0\.0\.1|0\.0\.0\.0):8080/g, address);

/** Runs the page's first line that begins so, with its values in capitals filled in, and then `next`. */
function step(beginning: string, values: Record<string, string> = {}, next = ""): Promise<string> {
  const line = page.split("\n").find((text) => text.startsWith(beginning)) ?? assert.fail(`the page has no ${beginning}`);
  const command = relocated(line).replace(/\b[A-Z_]+\b/g, (word) => values[word] ?? word);
  return run("bash", ["-ec", `sudo() { "$@"; }; ${command}; ${next}`], { env, cwd });
}

async function serve() {
  const [, command = ""] = /^CMD (.*)/m.exec(readFileSync(`${cwd}/deploy/Dockerfile`, "utf8")) ?? [];
  const [program = "", ...args] = JSON.parse(relocated(command)) as string[];
  const server = start("one-server", `${cwd}/${program}`, args, env);
  await eventually(async () => {
    assert.ok((await fetch(`http://${address}/healthz`)).ok);
  }, 20);
  return async () => {
    server.kill("SIGTERM");
    assert.deepEqual(await once(server, "exit"), [0, null]);
  };
}

/** A time within the hours that `init` writes, as the page spells it: a Wednesday soon that is no holiday. */
function freeTime(): string {
  const holidays = /^(01\/01|21\/04|01\/05|07\/09|12\/10|02\/11|15\/11|20\/11|25\/12)/;
  const days = Array.from({ length: 21 }, (_, index) => new Date(Date.now() + (index + 2) * 86_400_000));
  const wednesdays = days.filter((day) => day.getUTCDay() === 3).map((day) => day.toLocaleDateString("pt-BR", { timeZone: "UTC" }));
  return `${wednesdays.find((day) => !holidays.test(day)) ?? ""} 14:00`;
}

describe("the page for one server, from the archive in an empty folder", () => {
  const settingsFile = `${clinics}/sorriso/agenda.env`;
  let simulator: Simulator;

  before(async () => {
    simulator = await Simulator.start("zpro", "one-server-clinic");
    const archive = process.env.ARCHIVE ?? assert.fail("ARCHIVE must name what scripts/release built");
    mkdirSync(folder);
    copyFileSync(archive, `${folder}/${basename(archive)}`);
    cwd = (await step("tar ", {}, "pwd")).trim();
    assert.match(await step("sudo ./agenda init"), /fill in ZPRO_BASE_URL, ZPRO_API_TOKEN\./);

    const { ZPRO_BASE_URL = "", ZPRO_API_ID = "" } = simulator.settings;
    const settings = readFileSync(settingsFile, "utf8")
      .replace("ZPRO_BASE_URL=''", `ZPRO_BASE_URL='${ZPRO_BASE_URL}/v2/api/external/${ZPRO_API_ID}'`)
      .replace("ZPRO_API_TOKEN=''", `ZPRO_API_TOKEN='${simulator.token}'`);
    assert.doesNotMatch(settings, /^[^#].*https:/m, "the provider must be the simulator");
    writeFileSync(settingsFile, settings);
  });

  it("takes five commands to a booking, has the files that they name, and keeps the tokens private", () => {
    const [, section = ""] = /^## Five commands$(.*?)^## /ms.exec(page) ?? [];
    assert.deepEqual(Array.from(section.matchAll(/```sh\n(.*?)\n```/gs), ([, block = ""]) => block.split("\n").length), [1, 1, 1, 1, 1]);
    for (const file of ["deploy/compose.yaml", "deploy/agenda.service", ".dockerignore", "docs/one-server.md"]) accessSync(`${cwd}/${file}`);
    assert.equal(statSync(settingsFile).mode & 0o777, 0o600);
  });

  it("checks and books, and a ledger restored from its backup knows the booking", async () => {
    let stop = await serve();
    assert.match(await step("sudo ./agenda doctor"), /^ok +endpoint/m);

    const values = { START_AT: freeTime(), PHONE: "+5511987001234" };
    const book = async () => JSON.parse(await step("sudo ./agenda call agendar", values)) as Result;
    const { duplicate, appointment } = await book();
    assert.equal(duplicate, false);
    assert.match(await step("sudo ./agenda status"), /^ok +sorriso: zpro, with nothing pending/);

    await step("(umask 077; sudo sqlite3");
    const BACKUP = readdirSync(cwd).find((name) => name.startsWith("sorriso-")) ?? assert.fail("no backup was made");
    assert.equal(statSync(`${cwd}/${BACKUP}`).mode & 0o777, 0o600);
    await stop();
    await step("sudo sh -c", { BACKUP });
    stop = await serve();
    // With the agenda out of sight, only the ledger can tell.
    for (const route of ["list", "show"]) await simulator.fail(route, { status: 404 });
    const repeat = await book();
    assert.deepEqual([repeat.duplicate, repeat.appointment?.id], [true, appointment?.id]);
    assert.equal((await simulator.agenda()).appointments?.length, 1);
    await stop();
  });
});
