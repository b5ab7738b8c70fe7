/** Runs allot as its users do: as a process. */
import { join } from "node:path";

export const PROJECT = join(import.meta.dirname!, "..", "..");
export const MAIN = join(PROJECT, "src", "main.ts");

/** No test depends on the Git settings or the CI system of the machine that runs it. */
export const TEST_ENV = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GITHUB_STEP_SUMMARY: "",
  KUBECONFIG: "/dev/null",
  NO_COLOR: "1",
};

export interface RunOptions {
  readonly cwd?: string;
  readonly input?: string | Uint8Array;
  readonly env?: Record<string, string>;
}

export async function run(command: string, args: readonly string[], { cwd, input = "", env }: RunOptions = {}) {
  const options = { args: [...args], cwd, env: { ...TEST_ENV, ...env } };
  const child = new Deno.Command(command, { ...options, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  const fed = new Blob([input as BlobPart]).stream().pipeTo(child.stdin).catch(
    () => {/* It need not read its input. */},
  );
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

export function allot(args: readonly string[], options?: RunOptions) {
  return run(Deno.execPath(), ["run", "-A", "--quiet", MAIN, ...args], options);
}

/** Starts allot, for a test that will kill it. */
export function spawnAllot(args: readonly string[], cwd: string): Deno.ChildProcess {
  return new Deno.Command(Deno.execPath(), { args: ["run", "-A", MAIN, ...args], cwd, env: TEST_ENV, stderr: "null" })
    .spawn();
}
