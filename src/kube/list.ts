import type { Client } from "./client.ts";
import { hasStatus } from "./errors.ts";
import type { KubeObject } from "./objects.ts";
import { pathOf, type Resource } from "./resources.ts";

const PAGE_SIZE = "500";
const MAX_RESTARTS = 3;

/** Selects the objects to list. `transform` reduces each one, so at most one page of full objects is in memory. */
export interface ListOptions<Item> {
  readonly resource: Resource;
  readonly namespace?: string;
  readonly fieldSelector?: string;
  readonly labelSelector?: string;
  /** Asks the server to send only `metadata`. */
  readonly metadataOnly?: boolean;
  transform(object: KubeObject): Item;
}

interface Page {
  readonly metadata: { readonly resourceVersion: string; readonly continue?: string };
  readonly items?: readonly KubeObject[] | null;
  readonly rows?: readonly unknown[] | null;
}

interface ListResult<Item> {
  readonly items: Item[];
  /** The version from which a watch can continue. */
  readonly resourceVersion: string;
}

export function acceptAs(kind: string): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1`;
}

/** Lists all objects, page by page, as of one resourceVersion. */
export function list<Item>(
  client: Client,
  options: ListOptions<Item>,
  signal?: AbortSignal,
): Promise<ListResult<Item>> {
  const { resource, namespace, fieldSelector, labelSelector, metadataOnly } = options;
  const accept = metadataOnly ? acceptAs("PartialObjectMetadataList") : undefined;
  return readPages(
    (query) =>
      client.send("GET", pathOf(resource, { namespace }), {
        query: { ...query, fieldSelector, labelSelector },
        accept,
        signal,
      }),
    ({ items }) => items?.map((object) => options.transform(object)) ?? [],
  );
}

/**
 * Counts a namespace's objects without receiving even their metadata, since a Secret's annotations may contain its
 * data.
 */
export async function countObjects(client: Client, resource: Resource, namespace: string): Promise<number> {
  const [path, accept] = [pathOf(resource, { namespace }), acceptAs("Table")];
  const { items } = await readPages(
    (query) => client.send("GET", path, { query: { ...query, includeObject: "None" }, accept }),
    ({ rows }) => rows ?? [],
  );
  return items.length;
}

async function readPages<Item>(
  fetch: (query: Record<string, string | undefined>) => Promise<Page>,
  take: (page: Page) => readonly Item[],
): Promise<ListResult<Item>> {
  for (let restarts = 0;; restarts++) {
    const items: Item[] = [];
    try {
      let page: Page | undefined;
      do {
        page = await fetch({ limit: PAGE_SIZE, continue: page?.metadata.continue });
        for (const item of take(page)) items.push(item);
      } while (page.metadata.continue);
      return { items, resourceVersion: page.metadata.resourceVersion };
    } catch (error) {
      // 410 Gone means that etcd has compacted the list's resourceVersion, so the list must start again.
      if (!hasStatus(error, 410) || restarts === MAX_RESTARTS) throw error;
    }
  }
}
