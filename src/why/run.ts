import { Failure } from "../failure.ts";
import { type ClusterOptions, loadCluster } from "../fit/load.ts";
import { Client } from "../kube/client.ts";
import type { ClusterTarget } from "../kube/kubeconfig.ts";
import { isDnsLabel } from "../model/names.ts";
import { readNamespace } from "./read_namespace.ts";
import { readPool } from "./read_pool.ts";
import { NamespaceView } from "./namespace_view.ts";
import { judgeWhy, problemsIn, type Why } from "./why.ts";

export interface WhyOptions extends ClusterTarget, Pick<ClusterOptions, "dir" | "cluster"> {
  readonly leaseNamespace: string;
  readonly timeout: number;
}

/** Reads the cluster, and the declarations if `dir` is given. `namespace` is by default that of the context. */
export async function runWhy(namespace: string | undefined, options: WhyOptions): Promise<Why> {
  const { dir, cluster } = options;
  if (dir === undefined && cluster !== undefined) {
    throw new Failure(
      "--cluster names a cluster of a fleet, and needs --dir; to choose a kubeconfig's, give --context",
    );
  }
  const facts = dir === undefined ? undefined : await loadCluster({ dir, cluster });
  using client = new Client(options, options.timeout);
  const name = namespace ?? client.connection.namespace;
  if (!name) throw new Failure("the kubeconfig's context has no namespace, so name one: allot why NAMESPACE");
  if (!isDnsLabel(name)) {
    throw new Failure(`the namespace of the kubeconfig's context, ${JSON.stringify(name)}, is not valid`);
  }
  const view = new NamespaceView(await readNamespace(client, name));
  const problems = problemsIn(view);
  const poolQuota = view.quota(problems.find(({ cause }) => cause === "pool")?.quota);
  return judgeWhy(view, problems, poolQuota && await readPool(client, poolQuota, options.leaseNamespace), facts);
}
