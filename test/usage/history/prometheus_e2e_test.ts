/** `allot history`, as installed, against a real Prometheus. */
import assert from "node:assert/strict";
import { HOUR } from "../../../src/model/history.ts";
import { run } from "../../support/allot.ts";
import { freePorts } from "../../support/daemon.ts";
import { document, Folder, snapshot, tenants } from "../../support/folder.ts";
import { program, testWith } from "../../support/programs.ts";
import { type Past, serve, startPrometheus } from "../../support/prometheus.ts";

const PROGRAMS = ["prometheus", "promtool", "openssl"];
const END = Date.UTC(2026, 5, 10);
const START = END - 24 * HOUR;
const TOKEN = "s3cret-t0ken";
const ODD = 'a"} or vector(1) # \\ é';

/** A sample in the middle of each of the last hours. null is none. */
const hourly = (values) =>
  values.flatMap((value, i) => value === null ? [] : [[END - (values.length - i - 0.5) * HOUR, value]]);
const steady = (value) => hourly(Array(24).fill(value));
const used = (cluster, namespace, resource, more = {}) => (
  { cluster, namespace, resource, resourcequota: "allot", type: "used", ...more }
);

const PAST: Past = [
  // Two replicas, of which each misses something. One sees a spike of a minute, between two hours.
  [
    used("eu", "web", "requests.cpu", { pod: "a" }),
    [
      ...steady(2).slice(0, 20),
      [START + 5 * HOUR + 1_200_000, 9],
      [START + 5 * HOUR + 1_260_000, 2],
    ].sort(([a], [b]) => a - b),
  ],
  [used("eu", "web", "requests.cpu", { pod: "b" }), steady(2).slice(10)],
  [used("eu", "web", "requests.cpu", { type: "hard" }), steady(100)],
  [used("eu", "web", "requests.cpu", { resourcequota: "allot-jobs" }), steady(1)],
  [used("eu", "web", "requests.memory"), hourly([...Array(12).fill(2 ** 30), ...Array(12).fill(1.5 * 2 ** 30)])],
  [used("eu", "gaps", "cpu"), hourly([0.1 + 0.2, null, null, "NaN", 0, "+Inf", 0.7])],
  [used("eu", "edge", "pods"), [[START, 1], [START + HOUR - 1, 2], [START + HOUR, 5], [START + 2 * HOUR, 3], [END, 8]]],
  [used("eu", "monitoring", "pods", { exported_namespace: "shop" }), steady(4)],
  [used("eu", "web", "nvidia.com/gpu"), steady(0)],
  [used("us", "web", "requests.cpu"), steady(50)],
  [used(ODD, "odd", "pods"), steady(1)],
  [used("unnamed", "web", "pods", { site: "north" }), steady(1)],
  [used("unnamed", "web", "pods", { site: "south" }), steady(7)],
  [used("old", "web", "pods"), hourly(Array.from({ length: 480 * 24 }, (_, i) => i))],
];

const EU = `{"apiVersion":"allot.dev/v1alpha1","kind":"History","start":"2026-06-09T00:00:00Z","hours":24,"series":[
{"namespace":"edge","resource":"pods","quota":"allot","unit":"1","peaks":"2 5 3 -*21"},
{"namespace":"gaps","resource":"requests.cpu","quota":"allot","unit":"100m","peaks":"-*17 3 -*3 0 - 7"},
{"namespace":"shop","resource":"pods","quota":"allot","unit":"4","peaks":"1*24"},
{"namespace":"web","resource":"requests.cpu","quota":"allot","unit":"1","peaks":"2*5 9 2*18"},
{"namespace":"web","resource":"requests.cpu","quota":"allot-jobs","unit":"1","peaks":"1*24"},
{"namespace":"web","resource":"requests.memory","quota":"allot","unit":"512Mi","peaks":"2*12 3*12"}
]}
`;

function commands(folder: Folder) {
  const history = (url, more = [], env = {}) => {
    const now = new Date(END + HOUR / 3).toISOString();
    const args = ["history", "--prometheus", url, "--now", now, "--days", "1", "--out", "h.json", ...more];
    return folder.allot(args, { env });
  };
  const written = async (url, more, env?) => {
    folder.write({ "h.json": "earlier" });
    const { code, stderr } = await history(url, more, env);
    assert.equal(code, 0, stderr);
    return { text: folder.read("h.json"), stderr };
  };
  const refused = async (url, more, expected, env?) => {
    const before = folder.write({ "h.json": "earlier" }).contents();
    const { code, stdout, stderr } = await history(url, more, env);
    assert.deepEqual([code, stdout, folder.contents()], [2, "", before], stderr);
    assert.match(stderr, expected);
    assert.doesNotMatch(stderr, new RegExp(`${TOKEN}|bug in allot`));
  };
  return { written, refused };
}

const IN_EU = ["--selector", "cluster=eu"];

testWith(PROGRAMS, "allot history reads a real Prometheus", async (t) => {
  await using prometheus = await startPrometheus(PAST);
  using folder = new Folder();
  const { url } = prometheus;
  const { written, refused } = commands(folder);
  const forward = (request) => {
    const { pathname, search } = new URL(request.url);
    return fetch(`${url}${pathname.replace(/^\/prometheus/, "")}${search}`);
  };

  await t.step("replicas, gaps, spikes, scopes, spellings and the edges of hours", async () => {
    assert.deepEqual(await written(url, IN_EU), {
      text: EU,
      stderr: "h.json: 4 namespaces written, with 24 hours from 2026-06-09T00:00:00Z\n",
    });
  });

  await t.step("check holds a limit against the spike, and a scoped limit against its own quota", async () => {
    const budget = { "requests.cpu": 5, "requests.cpu@jobs": 2 };
    const limits = (budget) => tenants({ acme: { budget: { cpu: 40 }, namespaces: [{ name: "web", budget }] } });
    using repository = new Folder({ "usage.json": snapshot({ web: { "requests.cpu": "2" } }) });
    await repository.commit({
      "policies/jobs.yaml": document("QuotaScope", "jobs", { scopes: ["Terminating"] }),
      ...limits({ "requests.cpu": 20, "requests.cpu@jobs": 10 }),
    });
    repository.write(limits(budget));
    const flags = ["--base", "HEAD", "--snapshot", "usage.json", "--history", folder.at("h.json")];
    const { findings } = await repository.check(...flags, "--now", "2026-06-10");
    const belowPeak = findings.filter(({ code }) => code === "below-peak");
    assert.deepEqual(belowPeak.map(({ resource }) => resource), ["requests.cpu"]);
    assert.match(belowPeak[0].message, /\b9\b/);
  });

  await t.step("a retention shorter than --days is named, and gives the same file", async () => {
    const { text, stderr } = await written(`${url}/api/v1/`, ["--selector", 'cluster="eu"', "--days", "30"]);
    assert.equal(text, EU);
    assert.match(stderr, /^warning: there is nothing before 2026-06-09T00:00:00Z.* 24 of the 720 hours/);
  });

  await t.step("a range past 11,000 points has every hour once", async () => {
    const { text } = await written(url, ["--selector", "cluster=old", "--days", "480", "--cluster", "prod"]);
    const { cluster, hours, series: [{ peaks }] } = JSON.parse(text);
    assert.deepEqual([cluster, hours], ["prod", 11_520]);
    assert.equal(peaks, Array.from({ length: hours }, (_, i) => i).join(" "));
  });

  await t.step("clusters are not mixed silently", async () => {
    await refused(url, [], /several clusters[^]*--selector cluster=/);
    const { stderr } = await written(url, ["--selector", "cluster=unnamed"]);
    assert.match(stderr, /^warning: series that differ only in site mostly disagree/);
  });

  await t.step("a selector's value stays text", async () => {
    const { text } = await written(url, ["--selector", `cluster=${ODD}`]);
    assert.deepEqual(JSON.parse(text).series.map(({ namespace }) => namespace), ["odd"]);
    await refused(url, ["--selector", "a}b=c"], /Write it like cluster=prod/);
  });

  await t.step("an empty result, a wrong path and a closed port leave the file alone", async () => {
    await refused(url, ["--selector", "cluster=none"], /has no kube_resourcequota\{type="used",cluster="none"\} from/);
    await refused(`${url}/graph/x`, [], /answered 404[^]*the address up to \/api\/v1/);
    await refused(`http://127.0.0.1:${freePorts(1)[0]}`, [], /cannot read from .*refused/);
    await refused("localhost:9090", [], /must start with http/);
  });

  await t.step("a bearer token, a password and extra headers", async () => {
    const accepted = [`Bearer ${TOKEN}`, `Basic ${btoa(`me:${TOKEN}@`)}`];
    await using guard = serve((request) => {
      const [login, tenant] = ["authorization", "x-scope-orgid"].map((name) => request.headers.get(name));
      const isWhole = new URL(request.url).searchParams.get("partial_response") === "false";
      if (accepted.includes(login) && tenant === "a|b" && isWhole) return forward(request);
      return new Response(`${login} may not read ${tenant}`, { status: 401 });
    });
    const [address, flags] = [`${guard.url}/prometheus`, [...IN_EU, "--header", "X-Scope-OrgID: a|b"]];
    const env = { ALLOT_PROMETHEUS_TOKEN: TOKEN };
    folder.write({ token: `\uFEFF${TOKEN}\r\n`, two: `${TOKEN}\n${TOKEN}` });
    assert.equal((await written(address, flags, env)).text, EU);
    assert.equal((await written(address, [...flags, "--token-file", "token"])).text, EU);
    assert.equal((await written(address.replace("//", `//me:${TOKEN}%40@`), flags)).text, EU);
    await refused(address, IN_EU, /answered 401.*Bearer \*\*\* may not[^]*check the token/, env);
    await refused(address, ["--token-file", "two"], /two must hold a token and nothing else/);
    await refused(address, ["--header", `Bearer ${TOKEN}`], /write each --header like/);
  });

  await t.step("a redirect is not followed", async () => {
    let visits = 0;
    await using elsewhere = serve(() => new Response(`${++visits}`));
    await using moved = serve(() => Response.redirect(`${elsewhere.url}/login`));
    await refused(moved.url, [], /redirects to .*\/login/, { ALLOT_PROMETHEUS_TOKEN: TOKEN });
    assert.equal(visits, 0);
  });

  await t.step("a login page, and a late reply that is cut short or partial", async () => {
    await using login = serve(() => new Response("<!doctype html><title>Sign in</title>"));
    await refused(login.url, [], /a web page, such as a login page/);
    const damages = [[(text) => text.slice(0, -9), /cut short/], [
      (text) => text.replace("{", '{"isPartial":true,'),
      /may be incomplete/,
    ]];
    for (const [damage, expected] of damages) {
      let count = 0;
      await using failing = serve(async (request) =>
        count++ === 0 ? forward(request) : new Response(damage(await (await forward(request)).text()))
      );
      await refused(failing.url, IN_EU, expected);
    }
  });

  await t.step("a short outage is waited out, but not a lasting one or a reply that stalls", async () => {
    let count = 0;
    await using flaky = serve((request) => count++ === 1 ? new Response("", { status: 503 }) : forward(request));
    assert.equal((await written(flaky.url, IN_EU)).text, EU);
    await using down = serve(() => Response.json({ status: "error", error: "query timed out" }, { status: 503 }));
    await refused(down.url, [], /answered 503.*query timed out/);
    await using stalled = serve(() =>
      new Response(new ReadableStream({ start: (stream) => stream.enqueue(new TextEncoder().encode("{")) }))
    );
    await refused(stalled.url, ["--timeout", "500ms"], /did not answer within 500ms/);
  });

  await t.step("a certificate of the user's own authority", async () => {
    const made = await run(program("openssl"), [
      ..."req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -keyout key.pem -out cert.pem".split(" "),
      ...["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"],
    ], { cwd: folder.path });
    assert.equal(made.code, 0, made.stderr);
    await using secure = serve(forward, { cert: folder.read("cert.pem"), key: folder.read("key.pem") });
    await refused(secure.url, IN_EU, /give --ca-file/);
    await refused(secure.url, ["--ca-file", "key.pem"], /key.pem has no certificate/);
    assert.equal((await written(secure.url, [...IN_EU, "--ca-file", "cert.pem"])).text, EU);
  });

  await t.step("a proxy is used, but not for loopback", async () => {
    const seen = new Set();
    await using proxy = serve((request) => {
      seen.add(`${request.headers.get("host")} ${request.headers.get("proxy-authorization")}`);
      return forward(request);
    });
    const env = { HTTP_PROXY: proxy.url.replace("//", "//me:pass@"), NO_PROXY: "", no_proxy: "" };
    assert.equal((await written(url, IN_EU, env)).text, EU);
    assert.equal(seen.size, 0);
    // The same server, by an address that is not exempt.
    const other = new URL(url.replace("127.0.0.1", "0.0.0.0"));
    assert.equal((await written(other.href, IN_EU, env)).text, EU);
    assert.deepEqual([...seen], [`${other.host} Basic ${btoa("me:pass")}`]);
  });
});

testWith(PROGRAMS, "a query with too many samples is split", async () => {
  await using prometheus = await startPrometheus(PAST.slice(0, -1), { flags: ["--query.max-samples=30"] });
  using folder = new Folder();
  const statuses = new Set();
  await using counter = serve(async (request) => {
    const response = await fetch(request.url.replace(counter.url, prometheus.url));
    statuses.add(response.status);
    return response;
  });
  assert.equal((await commands(folder).written(counter.url, IN_EU)).text, EU);
  assert.deepEqual(statuses, new Set([422, 200]));
});

testWith(PROGRAMS, "a reply without a store that could not be read is refused", async () => {
  const config = { remote_read: [{ url: `http://127.0.0.1:${freePorts(1)[0]}/read`, read_recent: true }] };
  await using prometheus = await startPrometheus(PAST.slice(0, 2), { config });
  using folder = new Folder();
  await commands(folder).refused(prometheus.url, [], /may be incomplete.*remote_read.*refused/);
});
