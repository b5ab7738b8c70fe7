import { join } from "shlex";
import type { AmountSource, Explanation, Level, ResourceExplanation } from "../advice/explain.ts";
import type { DivisionSteps } from "../advice/explain_fleet.ts";
import { listOf, printable } from "../text/wording.ts";
import { historyLines } from "./history_text.ts";
import { columns, type Style } from "./style.ts";

const CLUSTERS_NAMED = 8;

/** `editFlags` lead `allot edit` to the same inputs. */
export function explainText(explanation: Explanation, style: Style, editFlags: readonly string[] = []): string {
  const { cluster, tenant, namespace, path, resources, checks, classes } = explanation;
  const { bold, dim } = style.colours;
  const title = namespace === undefined ? `tenant ${tenant}` : `namespace ${namespace}`;
  const within = path.length === 0 ? "a root" : `in ${path.join(" > ")}`;
  const blocks = Object.entries(resources).map(([key, resource]) =>
    [
      resourceText(key, resource, style),
      ...resource.levels.flatMap((level) => divisionLines(level, key, cluster!, editFlags)),
    ].join("\n")
  );
  const policies = [
    ...checks.map((name) => `the Check ${name}`),
    ...classes.map((name) => `the CapacityClass ${name}`),
  ];
  return [
    `${bold(title)}, ${within}${cluster === undefined ? "" : `, in the cluster ${bold(cluster)}`}  ${
      dim(placeText(explanation))
    }`,
    ...blocks.length === 0 ? ["nothing limits it"] : blocks,
    ...policies.length === 0 ? [] : [`A larger budget must also pass ${listOf(policies, 8)}.`],
  ].join("\n\n") + "\n";
}

function resourceText(key: string, resource: ResourceExplanation, style: Style): string {
  const { limit, real, used, available, levels, most, beyond } = resource;
  const figures = [
    limit === undefined ? "unlimited" : `limit ${limit}`,
    ...real === undefined ? [] : [`real ${real}`],
    used === undefined ? "usage unknown" : `used ${used}`,
    ...available === undefined || used === undefined ? [] : [`available ${available}`],
  ];
  const ceiling = levels.at(-1)!.ceiling === undefined ? "" : " (with a ceiling at least as high)";
  const hasLimitAbove = levels.slice(0, -1).some((level) => level.limit !== undefined);
  const largest = most !== undefined
    ? `the largest possible budget is ${most}${ceiling}${beyond ? `: a larger one would ${beyond}` : ""}`
    : hasLimitAbove
    ? "a selector matched it: declare it by name to give it a budget"
    : "no tenant above it has a limit, so any budget is possible";
  const rows = columns(levels.flatMap((level) => rowsOf(level, style)), [1]);
  const lines = [...rows, largest, ...historyLines(resource)].map((line) => `  ${line}`);
  return [`${style.colours.bold(key)}: ${figures.join(", ")}`, ...lines].join("\n");
}

/** The steps of docs/fleets.md with their figures, if the level's budget is derived. */
function divisionLines(
  { name, budget, fleet }: Level,
  key: string,
  cluster: string,
  flags: readonly string[],
): string[] {
  if (fleet === undefined) return [];
  const listed = (describe: (step: DivisionSteps["clusters"][number]) => string | false | undefined): string =>
    listOf(fleet.clusters.flatMap((step) => describe(step) || []), CLUSTERS_NAMED) || "none";
  const own = fleet.clusters.find((step) => step.cluster === cluster)!;
  const pin = ["allot", "edit", "set", `tenant/${name}`, `${key}=${budget!.value}`, "--cluster", cluster, ...flags];
  const granted = fleet.granted === undefined ? "" : ` (${fleet.granted} of it granted)`;
  return [
    `  the budget of ${name} comes from its fleet budget of ${fleet.budget}${granted}:`,
    `    1. pinned: ${listed(({ cluster, pinned }) => pinned && `${pinned} in ${cluster}`)}`,
    `    2. promised to its members: ${
      listed(({ cluster, promised = "0" }) => promised !== "0" && `${promised} in ${cluster}`)
    }`,
    `    3. the other ${fleet.rest} is split by weight, up to what its members can use: ` +
    listed(({ cluster, part, weight }) => part && `${part} to ${cluster} (weight ${weight})`),
    `    4. in ${cluster}, ${own.promised} promised and a part of ${own.part} make ${budget!.value}`,
    `    to pin it: ${printable(join(pin))}`,
  ];
}

function rowsOf({ kind, name, budget, ceiling, limit, derivation, binds }: Level, { colours }: Style): string[][] {
  const declared = Object.entries({ ceiling, budget }).flatMap(([field, amount]) =>
    amount === undefined ? [] : `${field} ${amountText(amount)}  ${colours.cyan(placeText(amount))}`
  );
  const reasons = [...declared, ...derivation === undefined ? [] : [derivation]];
  if (binds) reasons[0] += `  ${colours.bold(colours.yellow("← binds"))}`;
  const [first = colours.dim("declares nothing"), ...others] = reasons;
  const title = kind === "namespace" ? `ns/${name}` : name;
  return [[title, limit ?? "-", first], ...others.map((reason) => ["", "", reason])];
}

function amountText({ value, profile, granted, ratio, real, overcommit }: AmountSource): string {
  const how = [
    real && `${real} real × ${overcommit}`,
    profile && `from the Profile ${profile}`,
    granted && `${granted} of ${real ? `the ${real}` : "it"} granted`,
    ratio && `limit ÷ ${ratio}`,
  ];
  return how.some(Boolean) ? `${value} (${how.filter(Boolean).join(", ")})` : value;
}

function placeText({ file, line, column }: Pick<AmountSource, "file" | "line" | "column">): string {
  return printable(line === undefined ? file : `${file}:${line}:${column}`);
}
