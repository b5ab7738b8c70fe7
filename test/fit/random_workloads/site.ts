/** One namespace of a real control plane. Nothing here or in the oracle adds up charges: the cluster does. */
import assert from "node:assert/strict";
import type { Client } from "../../../src/kube/client.ts";
import { hasStatus } from "../../../src/kube/errors.ts";
import { NAMESPACES, pathOf } from "../../../src/kube/resources.ts";
import { parseQuantity } from "../../../src/model/quantity.ts";
import { eventually } from "../../support/eventually.ts";

const CORE = /^(Pod|PersistentVolumeClaim|ResourceQuota|ServiceAccount|ReplicationController)$/;

/** A quota is counted again whenever its limits change. This one limits nothing that the tests make. */
export const RECOUNT_KEY = "count/podtemplates";

export class Site {
  /** While true, new pods stay unready, as they do in life for much longer than a controller takes to act. */
  isHolding = false;
  #serial = 0;

  constructor(private readonly client: Client, readonly namespace?: string) {}

  async list(kind: string, app?: string) {
    const query = { labelSelector: app && `app=${app}` };
    return (await this.client.send("GET", this.#path({ kind }), { query })).items.map((each) => ({ ...each, kind }));
  }

  get(object) {
    return this.client.send("GET", this.#path(object, object.metadata.name)).catch(unless(404));
  }

  create(body, { dryRun = false } = {}) {
    return this.client.send("POST", this.#path(body), { body, query: { dryRun: dryRun ? "All" : undefined } });
  }

  /** An array is a JSON patch. */
  patch(object, body) {
    return this.client.send("PATCH", this.#path(object, object.metadata.name), { body });
  }

  remove(object) {
    return this.client.send("DELETE", this.#path(object, object.metadata.name), {
      body: { propagationPolicy: "Background" },
    }).catch(unless(404));
  }

  label(labels) {
    return this.client.send("PATCH", pathOf(NAMESPACES, { name: this.namespace }), { body: { metadata: { labels } } });
  }

  /** Makes the object's controller look at it now, however long it has been backing off. */
  poke(object, spec?) {
    const annotations = { poked: String(++this.#serial) };
    return this.patch(object, { metadata: { annotations }, spec }).catch(unless(404));
  }

  /** `status.used` lags behind deletions. This has Kubernetes count afresh, and returns the quotas. */
  async recount() {
    const serial = String(++this.#serial * 10 + 1);
    for (const quota of await this.list("ResourceQuota")) {
      await this.patch(quota, { spec: { hard: { [RECOUNT_KEY]: serial } } });
    }
    return eventually(async () => {
      const quotas = await this.list("ResourceQuota");
      for (const { status } of quotas) assert.equal(status.hard?.[RECOUNT_KEY], serial);
      return quotas;
    });
  }

  /** The usage after a recount, as a text to compare. */
  async usage(): Promise<string> {
    return JSON.stringify((await this.recount()).map(({ status }) => status.used));
  }

  #path({ kind, apiVersion = CORE.test(kind) ? "v1" : kind === "Job" ? "batch/v1" : "apps/v1" }, name?: string) {
    const plural = `${kind.toLowerCase()}s`.replace(/sss$/, "sses").replace(/ys$/, "ies");
    return pathOf({ apiVersion, kind, plural }, { namespace: this.namespace, name });
  }
}

export const amountOf = (quantity: string): bigint => parseQuantity(quantity).value;

export function unless(...statuses: number[]) {
  return (error) => hasStatus(error, ...statuses) ? undefined : Promise.reject(error);
}

/** Returns the server's words if a quota or a LimitRange refuses the request. Any other failure throws. */
export function refusalOf(request: Promise<unknown>): Promise<string | undefined> {
  const REFUSAL = /exceeded quota|failed quota|(maximum|minimum) \S+ usage per|limit to request ratio|\.resources\b/;
  return request.then(
    () => undefined,
    (error) => hasStatus(error, 403, 422) && REFUSAL.test(error.message) ? error.message : Promise.reject(error),
  );
}
