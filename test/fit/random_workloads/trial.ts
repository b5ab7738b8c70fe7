/** Runs sets side by side on one control plane, and compares what `allot fit` says with what happens. */
import pLimit from "p-limit";
import { Client } from "../../../src/kube/client.ts";
import { fit } from "../../../src/mod.ts";
import { allot } from "../../support/allot.ts";
import { startControlPlane, WORKLOAD_CONTROLLERS } from "../../support/control_plane.ts";
import { Kubelet } from "../../support/kubelet.ts";
import { succeeded } from "../../watcher/stage.ts";
import { finalQuotas, observe, prepare } from "./oracle.ts";
import { NODES } from "./pods.ts";
import { classes } from "./sets.ts";
import { mayStart } from "./settle.ts";
import { amountOf, RECOUNT_KEY, Site } from "./site.ts";
import { TURNS } from "./turns.ts";

const SIDE_BY_SIDE = 15;

/** For each set: the verdicts of the cluster, how many figures were compared, and the disagreements. */
export async function trial(sets, { defaultClasses }) {
  await using cluster = await startControlPlane({
    controllers: WORKLOAD_CONTROLLERS,
    apiserver: { "enable-priority-and-fairness": "false" },
  });
  using client = new Client({ kubeconfig: cluster.kubeconfig });
  const sites = new Map(sets.map(({ namespace }) => [namespace, new Site(client, namespace)]));
  await using kubelet = new Kubelet(cluster, { starts: (pod) => mayStart(pod, sites.get(pod.metadata.namespace)) });
  const top = new Site(client);
  for (const object of [...TURNS, ...classes(defaultClasses)]) await top.create(object);
  for (const [name, node] of Object.entries(NODES)) await kubelet.addNode(name, node);
  for (const name of sites.keys()) await top.create({ apiVersion: "v1", kind: "Namespace", metadata: { name } });

  const forEachSet = (action, failed = (error, _set) => Promise.reject(error)) =>
    pLimit(SIDE_BY_SIDE).map(sets, (set) => action(sites.get(set.namespace), set).catch((error) => failed(error, set)));
  await forEachSet(prepare);
  const printed = succeeded(await allot(["snapshot", "--kubeconfig", cluster.kubeconfig], { cwd: cluster.dir }));
  const snapshot = [cluster.write("snapshot.json", printed)];
  return await forEachSet(async (site, set) => {
    const { seed, namespace, manifests } = set;
    const file = cluster.write(`${seed}.yaml`, manifests.map((each) => `---\n${JSON.stringify(each)}\n`).join(""));
    const { namespaces: [said] } = await fit([file], { snapshot, namespace });
    const seen = await observe(site, set);
    const verdicts = [...seen.values()].map(({ verdict }) => verdict);
    const figures = figuresOf(said, await finalQuotas(site, set, seen) ?? []);
    const disagreements = [...wrongVerdicts(said, seen), ...figures.flatMap(wrongFigure)];
    return { set, verdicts, figures: figures.length, disagreements };
  }, (error, set) => ({ set, verdicts: [], figures: 0, disagreements: [error.stack] }));
}

function wrongVerdicts({ workloads }, seen) {
  return [...seen].flatMap(([name, { verdict, refusal = "" }]) => {
    const said = workloads.find((each) => each.name === name) ?? { verdict: "fits", message: "" };
    if (said.verdict === verdict) return [];
    return `${name} is ${verdict} (${refusal}), but fit says ${said.verdict} (${said.message})`;
  });
}

/** Pairs each `status.used` with what fit says of that key. It names a scope after one of the quotas that have it. */
function figuresOf({ resources }, quotas) {
  const scopeOf = ({ spec }) => JSON.stringify(spec.scopes ?? spec.scopeSelector);
  return quotas.flatMap((quota) => {
    const suffixes = quotas.filter((each) => scopeOf(each) === scopeOf(quota))
      .map(({ metadata }) => scopeOf(quota) ? `@${metadata.name}` : "");
    return Object.entries(quota.status.used).filter(([key]) => key !== RECOUNT_KEY).map(([written, used]) => {
      const key = written.replace(/^(cpu|memory)$/, "requests.$1");
      return { key, used, said: suffixes.map((suffix) => resources[key + suffix]).find(Boolean) };
    });
  });
}

function wrongFigure({ key, used, said }) {
  if (said && amountOf(said.others) + amountOf(said.steady) === amountOf(used)) return [];
  return [`${key}: status.used is ${used}, but fit says ${JSON.stringify(said)}`];
}
