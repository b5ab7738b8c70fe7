/** Completes what is declared: tenants, namespaces, keys and Profiles. */
import { parseName } from "../advice/node_names.ts";
import { openWorkspace } from "../input/open_workspace.ts";
import { loadRepository, loadSettings } from "../input/repository.ts";
import { buildTree } from "../model/build_tree.ts";
import { canonicalKey } from "../model/key.ts";
import { labelOf, type Tree } from "../model/tree.ts";

export type Candidate = readonly [word: string, description?: string];

/** By the placeholder that stands for the word in a command's help. */
const COMPLETERS: ReadonlyMap<string, (tree: Tree, typed: string) => Candidate[]> = new Map([
  ["NAME", names],
  ["OLD", (tree, typed) => tenants(tree, typed === "" ? "tenant/" : typed)],
  ["TENANT", tenants],
  ["NS", ({ namespaces }) => [...namespaces.keys()].map((name) => [name])],
  ["KIND/NAME", () => [["ns/"], ["tenant/"]]],
  ["PROFILE", ({ declarations }) => [...declarations.profiles.keys()].map((name) => [name])],
  ["KEY", ({ keys }) => keys.map((key) => [key])],
  ["KEY=QUANTITY", (tree, typed) => spellings(tree, typed).map((key) => [`${key}=`])],
]);

/** Returns undefined if the placeholder stands for nothing that is declared, or DIR has no declarations. */
export async function declaredCandidates(
  placeholder: string,
  typed: string,
  dir: string | undefined,
): Promise<Candidate[] | undefined> {
  const complete = COMPLETERS.get(placeholder);
  if (complete === undefined) return undefined;
  using workspace = await openWorkspace({ dir });
  const { declarations, settings, projection } = await loadRepository(workspace.source);
  if (declarations.tenants.size === 0) return undefined;
  // A key may be named only in an override or a fleet budget.
  return [...projection?.clusters.values() ?? [declarations]].flatMap((each) =>
    complete(buildTree(each, settings).tree, typed)
  );
}

/** Empty if DIR is not a fleet. */
export async function clusterCandidates(dir: string | undefined): Promise<Candidate[]> {
  using workspace = await openWorkspace({ dir });
  const { settings } = await loadSettings(workspace.source, []);
  return [...settings.clusters ?? []].map(([name, { groups }]) => [name, groups.join(", ")]);
}

/** A name that a tenant and a namespace share is offered with the prefix that tells them apart. */
function names(tree: Tree, typed: string): Candidate[] {
  const { kind, name } = parseName(typed);
  const prefix = typed.slice(0, typed.length - name.length);
  return tree.nodes.filter((node) => (kind ?? node.kind) === node.kind).flatMap((node): Candidate[] => {
    const isShared = kind === undefined && tree.tenants.has(node.name) && tree.namespaces.has(node.name);
    const qualified: Candidate = [`${node.kind === "tenant" ? "tenant" : "ns"}/${node.name}`, labelOf(node)];
    return [[prefix + node.name, node.kind], ...isShared ? [qualified] : []];
  });
}

function tenants(tree: Tree, typed: string): Candidate[] {
  const all = [...tree.tenants.keys()];
  const isBare = all.some((name) => name.startsWith(typed));
  return all.map((name) => [isBare ? name : `tenant/${name}`]);
}

/** The keys in use. Once something is typed, also their short forms, such as `cpu`. */
function spellings({ keys }: Tree, typed: string): string[] {
  const short = keys.map((key) => key.replace(/^requests\./, "")).filter((key, i) => canonicalKey(key) === keys[i]);
  return [...new Set([...keys, ...typed === "" ? [] : short])];
}
