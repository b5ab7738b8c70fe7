import { tenants } from "../support/folder.ts";

/** The tenants as a fleet, as one cluster, or as a change that gives one of them up to `most` CPUs. It may edit `specs`. */
export function randomScenario(random, specs, most) {
  const isFleet = random.chance(0.15);
  if (isFleet && specs.t0.budget) {
    specs.t0 = { ...specs.t0, budget: undefined, fleet: { budget: { cpu: specs.t0.budget.cpu * 2 } } };
  }
  const settings = { "allot.yaml": { watcher: true, ...isFleet && { clusters: { 0: {}, 1: {} } } } };
  const base = !isFleet && random.chance(0.5) ? { ...settings, ...tenants(specs) } : undefined;
  const changed = random.pick(Object.keys(specs).slice(1));
  const head = base ? { ...specs, [changed]: { ...specs[changed], budget: { cpu: random.int(2, most) } } } : specs;
  const files = { ...settings, ...tenants(head) };
  return { isFleet, base, files };
}
