import { Failure, reasonOf } from "../failure.ts";
import type { Metrics } from "./metrics.ts";
import type { Mirrors } from "./mirrors.ts";

export interface Address {
  readonly hostname: string;
  readonly port: number;
}

/** Serves /healthz, /readyz and /metrics. Health ignores the API server: a restart would not bring that back. */
export function serveEndpoints(address: Address, mirrors: Mirrors, metrics: Metrics): Deno.HttpServer<Deno.NetAddr> {
  const answer = async (request: Request): Promise<Response> => {
    switch (new URL(request.url).pathname) {
      case "/healthz":
        return new Response("ok\n");
      case "/readyz": {
        const { behind } = mirrors;
        return behind.length === 0
          ? new Response("ok\n")
          : new Response(`behind: ${behind.join(", ")}\n`, { status: 503 });
      }
      case "/metrics":
        return new Response(await metrics.registry.metrics(), {
          headers: { "content-type": metrics.registry.contentType },
        });
      default:
        return new Response("try /healthz, /readyz or /metrics\n", { status: 404 });
    }
  };
  try {
    return Deno.serve({ ...address, onListen: () => {} }, answer);
  } catch (error) {
    throw new Failure(`cannot listen on ${address.hostname}:${address.port}: ${reasonOf(error)}`);
  }
}
