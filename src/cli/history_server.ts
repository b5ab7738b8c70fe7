/** From the flags of `allot history` to the server that it asks. No message here repeats a credential. */
import { Buffer } from "node:buffer";
import { unescape } from "node:querystring";
import { Failure, reasonOf } from "../failure.ts";
import { proxyFor } from "../kube/proxy_settings.ts";
import { decodeText } from "../text/decode.ts";
import type { PrometheusServer } from "../usage/history/prometheus.ts";

export const TOKEN_VARIABLE = "ALLOT_PROMETHEUS_TOKEN";

export interface PrometheusFlags {
  readonly prometheus: string;
  readonly tokenFile?: string;
  readonly header?: readonly string[];
  readonly caFile?: string;
  readonly timeout: number;
}

export function prometheusOf(flags: PrometheusFlags): PrometheusServer {
  const url = URL.parse(flags.prometheus);
  if (url === null || !/^https?:$/.test(url.protocol)) {
    throw new Failure("--prometheus must start with http:// or https://, as in http://localhost:9090");
  }
  const headers = new Headers();
  const token = tokenOf(flags.tokenFile);
  if (url.username !== "" || url.password !== "") {
    const login = Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64");
    headers.set("authorization", `Basic ${login}`);
    url.username = url.password = "";
  } else if (token !== undefined) headers.set("authorization", `Bearer ${token}`);
  for (const header of flags.header ?? []) {
    const [, name, value] = /^([\w-]+)[:=] *([ -~]*)$/.exec(header.trim()) ?? [];
    if (name === undefined) throw new Failure('write each --header like "X-Scope-OrgID: prod", in ASCII on one line');
    headers.set(name, value!);
  }
  return {
    url,
    headers,
    ca: flags.caFile === undefined ? undefined : certificatesIn(flags.caFile),
    proxy: chooseProxy(url),
    timeout: flags.timeout,
  };
}

/** The rules are those of `allot snapshot`, so that a forwarded port on localhost is reached directly. */
function chooseProxy(server: URL): Deno.Proxy | undefined {
  const environment = Deno.env.toObject();
  const proxy = proxyFor(server, undefined, environment);
  // Deno would apply the variables again by rules of its own, and has no option to turn that off.
  for (const name of Object.keys(environment)) if (/^(https?|all|no)_proxy$/i.test(name)) Deno.env.delete(name);
  const basicAuth = proxy?.user ? { username: proxy.user, password: proxy.password } : undefined;
  return proxy && { url: proxy.url.href, basicAuth };
}

function tokenOf(file: string | undefined): string | undefined {
  const token = (file === undefined ? Deno.env.get(TOKEN_VARIABLE) ?? "" : textOf(file)).trim().replace(
    /^Bearer +/i,
    "",
  );
  if (token === "" && file === undefined) return undefined;
  if (/^[!-~]+$/.test(token)) return token;
  throw new Failure(`${file ?? TOKEN_VARIABLE} must hold a token and nothing else: one word of ASCII characters`);
}

function certificatesIn(file: string): string {
  const text = textOf(file);
  if (text.includes("-----BEGIN CERTIFICATE-----")) return text;
  throw new Failure(`${file} has no certificate in PEM form, which starts with -----BEGIN CERTIFICATE-----`);
}

function textOf(file: string): string {
  try {
    return decodeText(Deno.readFileSync(file));
  } catch (error) {
    throw new Failure(`cannot read ${file}: ${reasonOf(error)}`);
  }
}
