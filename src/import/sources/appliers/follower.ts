/** Follows appliers to the objects that they apply, and on through the appliers among those. */
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { asMapping, asText } from "../../../text/value.ts";
import { Failure } from "../../../failure.ts";
import { LIMITS } from "../../../limits.ts";
import type { KustomizationBuilder } from "../kustomize/builder.ts";
import type { SourceObject } from "../source_object.ts";
import { isApplier } from "../relevance.ts";
import { applicationsOf } from "./application_set.ts";
import { planArgo, withDestination } from "./argo.ts";
import { AppliedFiles } from "./applied_files.ts";
import { planFlux } from "./flux.ts";
import type { AppliedFolder, Context } from "./plan.ts";
import { postBuild, variablesOf } from "./post_build.ts";

/** An applier, and the one that applied it. */
interface Step {
  readonly applier: SourceObject;
  readonly parent?: Step;
  /** How often it has replaced itself with a changed copy. */
  readonly revision?: number;
}

interface BuiltStep extends Step {
  readonly plan: readonly (AppliedFolder | string)[];
  readonly built: readonly SourceObject[];
}

export interface Application {
  readonly applier: SourceObject;
  readonly folders: readonly string[];
  readonly manifests: readonly SourceObject[];
}

export class Follower {
  readonly coverage = new AppliedFiles();
  readonly applications: Application[] = [];
  /** The appliers that are not wholly followed, with the reason. */
  readonly unfollowed: { readonly applier: SourceObject; readonly reason: string }[] = [];

  readonly #seen = new Map<string, SourceObject[]>();
  /** The ConfigMaps and Secrets that are applied, by the applier at the top. Each top may be another cluster. */
  readonly #data = new Map<SourceObject, SourceObject[]>();
  #count = 0;

  /** `elsewhere` gives the objects that no applier applies. */
  constructor(
    private readonly context: Context,
    private readonly builder: KustomizationBuilder,
    private readonly elsewhere: () => Promise<readonly SourceObject[]>,
  ) {}

  async follow(appliers: readonly SourceObject[]): Promise<void> {
    let steps = this.#stepsFor(appliers);
    let waiting: BuiltStep[] = [];
    while (steps.length + waiting.length > 0) {
      // An applier waits for its variables as long as another one may still apply them.
      const last = steps.length === 0 ? (await this.elsewhere()).filter(holdsData) : undefined;
      const ready = [...waiting, ...await this.#build(steps)];
      [steps, waiting] = [[], []];
      for (const step of ready) {
        const applied = this.#finish(step, last);
        if (applied === undefined) waiting.push(step);
        else steps = steps.concat(this.#record(step, applied));
      }
    }
  }

  /** Replaces ApplicationSets with their Applications, and leaves out what is followed already. That ends cycles. */
  #stepsFor(manifests: readonly SourceObject[], parent?: Step): Step[] {
    return manifests.filter(isApplier).flatMap((applier): Step[] => {
      const seen = this.#seen.get(applier.id) ?? [];
      if (seen.some(({ spec }) => isDeepStrictEqual(spec, applier.spec))) return [];
      this.#seen.set(applier.id, [...seen, applier]);
      const generated = ancestorsOf(parent).length > LIMITS.depth
        ? `they may nest at most ${LIMITS.depth} deep`
        : applier.kind === "ApplicationSet" && applicationsOf(applier, this.context);
      if (generated === false) return [{ applier, parent }];
      if (typeof generated !== "string") return this.#stepsFor(generated, parent);
      this.unfollowed.push({ applier, reason: generated });
      return [];
    });
  }

  async #build(steps: readonly Step[]): Promise<BuiltStep[]> {
    const plans = steps.map(({ applier }) => (isFlux(applier) ? planFlux : planArgo)(applier, this.context));
    const contents = plans.map((plan) => plan.flatMap((each) => typeof each === "string" ? [] : [each.content]));
    const built = await this.builder.build(contents.flatMap((each) => each.filter((content) => "folder" in content)));
    return steps.map((step, i) => ({
      ...step,
      plan: plans[i]!,
      built: contents[i]!.flatMap((content) =>
        "folder" in content ? built.get(content)! : content.flatMap((file) => this.context.input.manifestsOf(file))
      ),
    }));
  }

  /** Undefined if its variables are not all known, unless `last` says where to look for the last time. */
  #finish(step: BuiltStep, last: readonly SourceObject[] | undefined): SourceObject[] | undefined {
    const { applier, built } = step;
    if (!isFlux(applier)) return withDestination(applier, built);
    const pools = [this.#data.get(topOf(step)) ?? [], built];
    const variables = variablesOf(applier, last ? [...pools, [...this.#data.values()].flat(), last] : pools);
    return variables.isComplete || last ? postBuild(applier, built, variables, this.context.input.remarks) : undefined;
  }

  /** Returns the steps that follow from this one. */
  #record(step: BuiltStep, manifests: readonly SourceObject[]): Step[] {
    const { applier, plan, parent, revision = 0 } = step;
    if ((this.#count += manifests.length) > LIMITS.documents) {
      throw new Failure(`Flux and Argo CD would apply more than ${LIMITS.documents} objects: import fewer folders`);
    }
    // An applier that applies itself, as after flux bootstrap, becomes what it makes of itself.
    const self = manifests.find(({ id }) => id === applier.id);
    if (self && !isDeepStrictEqual(self.spec, applier.spec) && revision < 2) {
      this.#seen.get(applier.id)!.push(self);
      return [{ applier: self, parent, revision: revision + 1 }];
    }
    const targets = plan.filter((each) => typeof each !== "string");
    for (const target of targets) this.coverage.add(applier, target);
    for (const reason of plan) if (typeof reason === "string") this.unfollowed.push({ applier, reason });
    this.applications.push({ applier, folders: targets.map(({ folder }) => resolve(folder)), manifests });
    this.#data.set(topOf(step), (this.#data.get(topOf(step)) ?? []).concat(manifests.filter(holdsData)));
    return this.#stepsFor(manifests, step);
  }
}

function isFlux({ kind }: SourceObject): boolean {
  return kind === "Kustomization";
}

function holdsData({ kind }: SourceObject): boolean {
  return kind === "ConfigMap" || kind === "Secret";
}

function ancestorsOf(step: Step | undefined): Step[] {
  return step === undefined ? [] : [step, ...ancestorsOf(step.parent)];
}

function topOf(step: Step): SourceObject {
  return ancestorsOf(step).at(-1)!.applier;
}

/** The cluster that an applier applies to. "" is the one in which it runs. */
export function clusterOf({ spec }: SourceObject): string {
  const { name, server } = asMapping(spec.destination);
  const { secretRef, configMapRef } = asMapping(spec.kubeConfig);
  const cluster = asText(name || server || asMapping(secretRef ?? configMapRef).name) ?? "";
  return /^(in-cluster|https:\/\/kubernetes\.default\.svc.*)$/.test(cluster) ? "" : cluster;
}
