import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { stringify } from "yaml";
import { allot, run, type RunOptions } from "./allot.ts";

/** Text or bytes as they are, an object as YAML, and null to delete. */
export type Files = Record<string, string | Uint8Array | object | null>;

export function document(kind: string, name: string, spec: object, metadata: object = {}) {
  return { apiVersion: "allot.dev/v1alpha1", kind, metadata: { name, ...metadata }, spec };
}

/** A file for each tenant, from its spec. */
export function tenants(specs: Record<string, object | null>, folder = "tenants"): Files {
  const entries = Object.entries(specs);
  return Object.fromEntries(
    entries.map(([name, spec]) => [`${folder}/${name}.yaml`, spec && document("Tenant", name, spec)]),
  );
}

/** A snapshot with one quota in each namespace, from its `status.used`, and any further objects. */
export function snapshot(usage: Record<string, object>, ...others: object[]): string {
  const quotas = Object.entries(usage).map(([namespace, used]) => ({
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "allot", namespace },
    status: { used },
  }));
  return JSON.stringify({ apiVersion: "v1", items: [...quotas, ...others], kind: "List" }, null, 4);
}

/** A temporary folder, which may become a real Git repository. */
export class Folder implements Disposable {
  readonly path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "allot-test-" }));

  constructor(files: Files = {}) {
    this.write(files);
  }

  at(...steps: string[]): string {
    return join(this.path, ...steps);
  }

  write(files: Files): this {
    for (const [file, content] of Object.entries(files)) {
      Deno.mkdirSync(dirname(this.at(file)), { recursive: true });
      if (content === null) Deno.removeSync(this.at(file), { recursive: true });
      else if (content instanceof Uint8Array) Deno.writeFileSync(this.at(file), content);
      else {Deno.writeTextFileSync(
          this.at(file),
          typeof content === "string" ? content : stringify(content, { aliasDuplicateObjects: false }),
        );}
    }
    return this;
  }

  read(file: string): string {
    return Deno.readTextFileSync(this.at(file));
  }

  /** The text of every file beneath a folder, by its path from there. */
  contents(folder = "."): Record<string, string> {
    const walk = (path: string): string[] =>
      [...Deno.readDirSync(path)].filter(({ name }) => name !== ".git")
        .flatMap(({ name, isDirectory }) => isDirectory ? walk(join(path, name)) : [join(path, name)]);
    return Object.fromEntries(
      walk(this.at(folder)).sort().map((path) => [relative(this.at(folder), path), Deno.readTextFileSync(path)]),
    );
  }

  allot(args: readonly string[], options?: RunOptions) {
    return allot(args, { cwd: this.path, ...options });
  }

  /** The JSON of `allot check`, after making sure that the exit code agrees with it. */
  async check(...args: string[]) {
    const { code, stdout, stderr } = await this.allot(["check", "--format", "json", ...args]);
    assert.notEqual(code, 2, stderr);
    const report = JSON.parse(stdout);
    assert.equal(code, report.ok ? 0 : 1);
    return report;
  }

  async git(...args: string[]): Promise<string> {
    const identity = [
      "-c",
      "user.name=test",
      "-c",
      "user.email=test@example.com",
      "-c",
      "init.defaultBranch=main",
      "-c",
      "gc.auto=0",
    ];
    const { code, stdout, stderr } = await run("git", [...identity, ...args], { cwd: this.path });
    assert.equal(code, 0, `git ${args.join(" ")}: ${stderr}`);
    return stdout.trim();
  }

  /** Writes files and commits everything, making the repository first if need be. Returns the commit. */
  async commit(files: Files = {}): Promise<string> {
    this.write(files);
    if (![...Deno.readDirSync(this.path)].some(({ name }) => name === ".git")) await this.git("init", "-q");
    await this.git("add", "-A");
    await this.git("commit", "-q", "--allow-empty", "-m", "change");
    return await this.git("rev-parse", "HEAD");
  }

  [Symbol.dispose](): void {
    Deno.removeSync(this.path, { recursive: true });
  }
}
