/** A real control plane on loopback: etcd, kube-apiserver with RBAC, and kube-controller-manager. It has no nodes. */
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { join } from "node:path";
import { Daemon, freePorts } from "./daemon.ts";
import { refuseInUnitTest } from "./e2e.ts";
import { eventually } from "./eventually.ts";
import { program, testWith } from "./programs.ts";

type Component = "etcd" | "kube-apiserver" | "kube-controller-manager";

const COMPONENTS: readonly Component[] = ["etcd", "kube-apiserver", "kube-controller-manager"];
const CONTROLLERS = ["resourcequota", "namespace", "serviceaccount", "garbagecollector", "deployment", "replicaset"];

/** With these, every built-in kind of workload makes its pods and claims, and deleted claims go away. */
export const WORKLOAD_CONTROLLERS: readonly string[] = [
  "statefulset",
  "daemonset",
  "job",
  "cronjob",
  "replicationcontroller",
  "ephemeral-volume",
  "pvc-protection",
  "endpoint",
];

export const CONTROL_PLANE_PROGRAMS: readonly string[] = [...COMPONENTS, "kubectl"];

interface ControlPlaneOptions {
  /** Additional flags for kube-apiserver, by name. */
  readonly apiserver?: Readonly<Record<string, string>>;
  /** Controllers to run besides the few that always do, such as `WORKLOAD_CONTROLLERS`. */
  readonly controllers?: readonly string[];
}

interface KubectlResult {
  readonly code: number;
  readonly stdout: string;
  readonly stderr: string;
}

export class ControlPlane implements AsyncDisposable {
  /** Removed with the control plane. Tests may keep files of their own here. */
  readonly dir = Deno.makeTempDirSync({ prefix: "allot-cluster-" });
  /** The API server generates its own certificate, and writes it to this file together with its CA. */
  readonly caFile = join(this.dir, "apiserver.crt");
  /** A bearer token of a cluster administrator. */
  readonly token = randomUUID();
  readonly server: string;
  /** The path of an administrator's kubeconfig. Its context and its cluster are named `test`. */
  readonly kubeconfig: string;
  readonly etcd: string;
  readonly #flags: Record<Component, Record<string, string>>;
  readonly #daemons = new Map<Component, Daemon>();

  constructor(options: ControlPlaneOptions) {
    const [port, client, peer] = freePorts(3);
    this.server = `https://127.0.0.1:${port}`;
    this.etcd = `http://127.0.0.1:${client}`;
    this.kubeconfig = this.kubeconfigFor("admin", { token: this.token });
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    const key = this.write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }) as string);
    this.#flags = {
      "etcd": {
        "data-dir": join(this.dir, "etcd"),
        "listen-client-urls": this.etcd,
        "advertise-client-urls": this.etcd,
        "listen-peer-urls": `http://127.0.0.1:${peer}`,
        "unsafe-no-fsync": "true",
        // With the two feature gates below, this lets watches work on an etcd older than 3.4.31.
        "experimental-watch-progress-notify-interval": "1s",
      },
      "kube-apiserver": {
        "feature-gates": "WatchList=false,SizeBasedListCostEstimate=false",
        "etcd-servers": this.etcd,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": String(port),
        "cert-dir": this.dir,
        "service-cluster-ip-range": "10.0.0.0/20",
        "token-auth-file": this.write("tokens.csv", `${this.token},admin,1,system:masters\n`),
        "authorization-mode": "RBAC",
        "service-account-issuer": this.server,
        "service-account-key-file": key,
        "service-account-signing-key-file": key,
        ...options.apiserver,
      },
      "kube-controller-manager": {
        "kubeconfig": this.kubeconfig,
        "secure-port": "0",
        "leader-elect": "false",
        "controllers": [...CONTROLLERS, ...options.controllers ?? []].join(","),
        "kube-api-qps": "500",
        "kube-api-burst": "1000",
      },
    };
  }

  /** Writes a file into `dir`, and returns its path. */
  write(name: string, text: string): string {
    const path = join(this.dir, name);
    Deno.writeTextFileSync(path, text);
    return path;
  }

  /** Writes a kubeconfig for other credentials, and returns its path. */
  kubeconfigFor(name: string, user: object, cluster: object = {}): string {
    const config = {
      "apiVersion": "v1",
      "kind": "Config",
      "current-context": "test",
      "clusters": [{
        name: "test",
        cluster: { "server": this.server, "certificate-authority": this.caFile, ...cluster },
      }],
      "users": [{ name, user }],
      "contexts": [{ name: "test", context: { cluster: "test", user: name } }],
    };
    return this.write(`${name}.kubeconfig`, JSON.stringify(config));
  }

  /** Runs kubectl as an administrator. */
  async kubectl(args: readonly string[], { input = "" }: { readonly input?: string } = {}): Promise<KubectlResult> {
    const child = new Deno.Command(program("kubectl"), {
      args: ["--kubeconfig", this.kubeconfig, "--cache-dir", join(this.dir, "kubectl"), ...args],
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    // A kubectl that fails early closes its input; its exit code tells why.
    const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** Starts the components that are not running, and waits until the cluster admits pods. */
  async start(): Promise<void> {
    this.#launch("etcd");
    this.#launch("kube-apiserver");
    await this.#serves("/readyz");
    this.#launch("kube-controller-manager");
    await this.#serves("/api/v1/namespaces/default/serviceaccounts/default");
  }

  /** Kills a component with SIGKILL. After SIGTERM, the API server would wait a minute for its watches to end. */
  async stop(component: Component): Promise<void> {
    await this.#daemons.get(component)?.stop();
    this.#daemons.delete(component);
  }

  /** Suspends a component. It keeps its sockets open and answers nothing. */
  freeze(component: Component): void {
    this.#daemons.get(component)!.signal("SIGSTOP");
  }

  thaw(component: Component): void {
    this.#daemons.get(component)!.signal("SIGCONT");
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(COMPONENTS.map((component) => this.stop(component)));
    await Deno.remove(this.dir, { recursive: true });
  }

  #launch(component: Component): void {
    if (this.#daemons.has(component)) return;
    const args = Object.entries(this.#flags[component]).map(([name, value]) => `--${name}=${value}`);
    this.#daemons.set(component, new Daemon(program(component), args, join(this.dir, `${component}.log`)));
  }

  async #serves(path: string): Promise<void> {
    const dead = await eventually(async () => {
      const dead = [...this.#daemons.values()].find(({ alive }) => !alive);
      if (dead !== undefined) return dead;
      using client = Deno.createHttpClient({ caCerts: [Deno.readTextFileSync(this.caFile)] });
      const headers = { authorization: `Bearer ${this.token}` };
      const response = await fetch(this.server + path, { client, headers, signal: AbortSignal.timeout(5000) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${path} answers ${response.status}: ${text}`);
    }, 120);
    if (dead !== undefined) throw new Error(`${dead.logFile} ends with:\n${dead.log.slice(-2000)}`);
  }
}

export async function startControlPlane(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
  refuseInUnitTest("a test that needs a cluster");
  for (let attempt = 1;; attempt++) {
    const cluster = new ControlPlane(options);
    try {
      await cluster.start();
      return cluster;
    } catch (error) {
      await cluster[Symbol.asyncDispose]();
      // Another process may take a free port before the server binds it.
      if (attempt === 3 || !String(error).includes("address already in use")) throw error;
    }
  }
}

/** Defines a test with its own control plane. Starting one takes seconds, so share it between several `t.step`s. */
export function clusterTest(
  name: string,
  fn: (cluster: ControlPlane, t: Deno.TestContext) => Promise<void>,
  options?: ControlPlaneOptions,
): void {
  testWith(CONTROL_PLANE_PROGRAMS, name, async (t) => {
    await using cluster = await startControlPlane(options);
    await fn(cluster, t);
  });
}
