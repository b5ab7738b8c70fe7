import { createHash } from "node:crypto";
import Handlebars from "handlebars";
import { readAsset } from "../../assets.ts";
import type { AnyVerdict } from "../../gate/fleet/judge_fleet.ts";
import { pageData } from "./data.ts";

const FOLDER = "templates/report";
/**
 * Each script imports only from earlier ones and all top-level names are unique, so they can be joined into one module.
 */
const SCRIPTS = [
  "estate",
  "address",
  "place",
  "figures",
  "elements",
  "terms",
  "drift",
  "findings",
  "cost",
  "glance",
  "chart",
  "usage",
  "picture",
  "plan",
  "tables",
  "fleet",
  "search",
  "main",
];

/**
 * A self-contained page. Users' text appears only in its JSON, which the script inserts as text nodes. Its Content
 * Security Policy forbids all other scripts and all network requests. `dir` is DIR from the top of the repository.
 */
export function reportPage(verdict: AnyVerdict, dir: string): string {
  const script = SCRIPTS.map((name) => readAsset(`${FOLDER}/${name}.js`)).join("\n").replace(
    /^(import [^;]*;\n|export )/gm,
    "",
  );
  const style = readAsset(`${FOLDER}/style.css`);
  const data = pageData(verdict, dir);
  const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return Handlebars.compile(readAsset(`${FOLDER}/page.html.hbs`), { strict: true })({
    title: data.title,
    policy: `default-src 'none'; base-uri 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}`,
    json: JSON.stringify(data).replaceAll("<", "\\u003c"),
    script,
    style,
  });
}
