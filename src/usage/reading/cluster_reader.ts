import type { Client } from "../../kube/client.ts";
import { hasStatus } from "../../kube/errors.ts";
import { list, type ListOptions } from "../../kube/list.ts";
import { idOf, type KubeObject } from "../../kube/objects.ts";
import { nameOf, type Resource } from "../../kube/resources.ts";
import { byText } from "../../model/order.ts";
import { trim } from "../trim.ts";

export interface Reporter {
  progress(line: string): void;
  warn(line: string): void;
}

/** A resource that is `needed` gets a warning if it cannot be listed. Of an `optional` one, the snapshot says so. */
type Importance = "needed" | "optional";

/** Lists resources in a whole cluster or in one namespace, and records which it could and could not list. */
export class ClusterReader {
  readonly listed = new Set<string>();
  readonly unlisted = new Set<string>();

  constructor(readonly client: Client, readonly reporter: Reporter, readonly namespace?: string) {}

  /** Returns trimmed objects, sorted by namespace and name. There are none if the resource cannot be listed. */
  async objects(resource: Resource, importance: Importance, trimmed: typeof trim = trim): Promise<KubeObject[]> {
    const read = () => this.list({ resource, transform: (object) => trimmed(resource, object) });
    const objects = await this.attempt(nameOf(resource), importance, read);
    return objects?.sort((a, b) => byText(idOf(a.metadata), idOf(b.metadata))) ?? [];
  }

  async list<Item>(options: ListOptions<Item>): Promise<Item[]> {
    return (await list(this.client, { ...options, namespace: this.namespace })).items;
  }

  /**
   * A resource that is forbidden, or for which `read` returns undefined because it is not served, is recorded as
   * unknown. Any other error fails the snapshot.
   */
  async attempt<Item>(
    name: string,
    importance: Importance,
    read: () => Promise<Item[] | undefined>,
  ): Promise<Item[] | undefined> {
    const title = this.namespace === undefined ? name : `${name} in ${this.namespace}`;
    let reason = "the cluster does not serve them";
    try {
      const items = await read();
      if (items !== undefined) {
        this.listed.add(name);
        this.reporter.progress(`${title}: ${items.length}`);
        return items;
      }
    } catch (error) {
      if (!hasStatus(error, 403, 404, 405)) throw error;
      if (error.status === 403) reason = "this user may not list them";
    }
    this.unlisted.add(name);
    if (importance === "needed") this.reporter.warn(`${title} are recorded as unknown: ${reason}`);
    return undefined;
  }
}
