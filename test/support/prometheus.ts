/** A real Prometheus on loopback, loaded with a past. */
import assert from "node:assert/strict";
import { run } from "./allot.ts";
import { Daemon, freePorts } from "./daemon.ts";
import { eventually } from "./eventually.ts";
import { Folder } from "./folder.ts";
import { program } from "./programs.ts";

/** The labels of a series of `kube_resourcequota`, and its samples as milliseconds and a value, in the order of time. */
export type Past = readonly (readonly [Record<string, string>, readonly (readonly [number, number | string])[]])[];

export async function startPrometheus(past: Past, { config = {}, flags = [] as string[] } = {}) {
  const lines = past.flatMap(([labels, samples]) => {
    const written = Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
    return samples.map(([time, value]) => `kube_resourcequota{${written}} ${value} ${time / 1000}\n`);
  });
  const folder = new Folder({ "past.txt": `${lines.join("")}# EOF\n`, "prometheus.yaml": config });
  // With blocks of the usual two hours, a long past would take minutes to load.
  const load = ["tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=20000h", "past.txt", "data"];
  const loaded = await run(program("promtool"), load, { cwd: folder.path });
  assert.equal(loaded.code, 0, loaded.stderr);
  const address = `127.0.0.1:${freePorts(1)[0]}`;
  const daemon = new Daemon(program("prometheus"), [
    `--config.file=${folder.at("prometheus.yaml")}`,
    `--storage.tsdb.path=${folder.at("data")}`,
    "--storage.tsdb.retention.time=20y",
    `--web.listen-address=${address}`,
    ...flags,
  ], folder.at("log"));
  const url = `http://${address}`;
  await eventually(async () => assert.match(await (await fetch(`${url}/-/ready`)).text(), /is Ready/, daemon.log));
  return {
    url,
    async [Symbol.asyncDispose]() {
      await daemon.stop();
      folder[Symbol.dispose]();
    },
  };
}

/** A server of the test's own, on loopback. */
export function serve(handler: (request: Request) => Response | Promise<Response>, tls = {}) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {}, ...tls }, handler);
  const url = `${"cert" in tls ? "https" : "http"}://127.0.0.1:${server.addr.port}`;
  return { url, [Symbol.asyncDispose]: () => server.shutdown() };
}

/** Answers any range query with one point, for a test of something other than Prometheus. */
export function onePointReply(request: Request): Response {
  const values = [[Number(new URL(request.url).searchParams.get("end")), "1"]];
  const result = [{ metric: { namespace: "payments-prod", resourcequota: "allot", resource: "pods" }, values }];
  return Response.json({ status: "success", data: { resultType: "matrix", result } });
}
