/** Finds the real programs that tests run against, and installs them where that is possible. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const SERVER = "kubernetes-server=1.34";

/** The conda-forge package of each program. */
const PACKAGES: Readonly<Record<string, string>> = {
  "actionlint": "actionlint",
  "argocd": "argocd-cli",
  "check-jsonschema": "check-jsonschema",
  "etcd": "etcd",
  "flux": "flux",
  "gitea": "gitea",
  "helm": "kubernetes-helm",
  "jq": "jq",
  "kube-apiserver": SERVER,
  "kube-controller-manager": SERVER,
  "kubectl": "kubernetes-client=1.34",
  "kustomize": "kustomize",
  "openssl": "openssl",
  "redis-server": "redis-server",
  "time": "time",
};

/**
 * Debian's packages that may hold each program. They are unpacked and not installed, which needs no root and starts no
 * service. promtool got a package of its own after Debian 12.
 */
const DEBIAN_PACKAGES: Readonly<Record<string, readonly string[]>> = {
  prometheus: ["prometheus"],
  promtool: ["prometheus", "promtool"],
};

const CACHE = join(import.meta.dirname!, "..", "..", ".cache", "programs");

const failures = new Map<string, Error>();

/** The path of a program: from KUBEBUILDER_ASSETS or PATH, else installed once into `.cache/`. */
export function program(name: string): string {
  const found = locate(name);
  if (found !== undefined) return found;
  if (name in DEBIAN_PACKAGES) return fromDebian(name);
  const spec = PACKAGES[name];
  if (spec === undefined) throw new Error(`${name} is not on PATH`);
  const prefix = join(CACHE, spec.replace("=", "-"));
  const path = join(prefix, "bin", name);
  if (existsSync(path)) return path;
  const failure = failures.get(name) ?? install(name, spec, prefix);
  if (failure === undefined) return path;
  failures.set(name, failure);
  throw failure;
}

function locate(name: string): string | undefined {
  const folders = [Deno.env.get("KUBEBUILDER_ASSETS"), ...Deno.env.get("PATH")?.split(delimiter) ?? []];
  return folders.flatMap((folder) => folder ? [join(folder, name)] : []).find(existsSync);
}

function fromDebian(name: string): string {
  const folder = join(CACHE, "debian");
  const path = join(folder, "usr", "bin", name);
  for (const each of DEBIAN_PACKAGES[name]!) {
    if (existsSync(path)) break;
    Deno.mkdirSync(folder, { recursive: true });
    const args = ["-c", `apt-get download -qq ${each} && dpkg-deb -x ${each}_*.deb . && rm ${each}_*.deb`];
    const { success, stderr } = new Deno.Command("sh", { args, cwd: folder }).outputSync();
    if (!success) throw new Error(`apt-get could not fetch ${each}: ${new TextDecoder().decode(stderr).trim()}`);
  }
  return path;
}

function install(name: string, spec: string, prefix: string): Error | undefined {
  const micromamba = locate("micromamba");
  if (micromamba === undefined) return new Error(`${name} is not on PATH, and there is no micromamba to install it`);
  const args = ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", spec];
  const { success, stderr } = new Deno.Command(micromamba, { args }).outputSync();
  if (success) return undefined;
  return new Error(`micromamba could not install ${name}: ${new TextDecoder().decode(stderr).trim().split("\n")[0]}`);
}

/** A test that needs programs. Where they cannot be had it is skipped, saying why; under CI=true it fails instead. */
export function testWith(
  programs: readonly string[],
  name: string,
  fn: (t: Deno.TestContext) => void | Promise<void>,
): void {
  try {
    programs.forEach(program);
  } catch (error) {
    const ignore = Deno.env.get("CI") !== "true";
    const title = ignore ? `${name} (skipped: ${(error as Error).message})` : name;
    return Deno.test({ name: title, ignore, fn: () => Promise.reject(error) });
  }
  Deno.test(name, fn);
}
