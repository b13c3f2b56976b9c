import { type ChildProcessWithoutNullStreams, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const root = resolve(import.meta.dirname, "../../..");
export const scratch = mkdtempSync(join(tmpdir(), "agenda-deployed-"));
/** Where the functions, `agenda` and `simulated-clinic` are. */
export const binaries = process.env.BINARIES ?? `${root}/target/debug`;

export interface Options {
  env: NodeJS.ProcessEnv;
  cwd?: string;
  input?: string;
}

export interface Finished {
  status: number | null;
  stdout: string;
  /** Standard output and error together. */
  output: string;
}

export function attempt(program: string, args: string[], { input, ...options }: Options): Promise<Finished> {
  return new Promise((done) => {
    const child = execFile(program, args, { cwd: root, timeout: 900_000, ...options }, (error, stdout, stderr) => {
      done({ status: child.exitCode, stdout, output: stdout + stderr || (error?.message ?? "") });
    });
    // A program may exit without reading its input.
    child.stdin?.on("error", () => undefined).end(input);
  });
}

/** Gives the standard output of a program that must succeed. */
export async function run(program: string, args: string[], options: Options): Promise<string> {
  const { status, stdout, output } = await attempt(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} exited with ${String(status)}:\n${output}`);
  return stdout;
}

const servers: ChildProcessWithoutNullStreams[] = [];

/** Starts a server in a process group of its own, so that its children end with it. */
export function start(name: string, program: string, args: string[], env: NodeJS.ProcessEnv) {
  const server = spawn(program, args, { env, cwd: scratch, detached: true });
  const log = createWriteStream(join(scratch, `${name}.log`));
  for (const stream of [server.stdout, server.stderr]) stream.pipe(log, { end: false });
  servers.push(server);
  return server;
}

export function stopServers(): void {
  for (const { pid, exitCode, signalCode } of servers.splice(0)) {
    if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
  }
}

process.on("exit", (status) => {
  stopServers();
  if (status === 0) rmSync(scratch, { recursive: true, force: true });
  else console.error(`The servers' logs are in ${scratch}`);
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Repeats a check until it stops throwing. The limit is generous, since only a failing test waits it out. */
export async function eventually<T>(check: () => Promise<T>, seconds = 90): Promise<T> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(250);
    }
  }
}
