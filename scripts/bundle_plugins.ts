/** The esbuild plugins that take work out of the package's start. */
import type { Plugin } from "esbuild";
import Handlebars from "handlebars";
import { COMBINED_TEMPLATE, COMPILE_OPTIONS } from "../src/output/templates/built_in.ts";

/** Libraries that many runs never call. Each is loaded when one of its exports is first read. */
const LAZY_LIBRARIES = ["@marcbachmann/cel-js", "get-stream", "handlebars", "re2js", "simple-git", "yaml"];
/** commander imports these for features that allot does not use. Deno takes longer to load them than to start. */
const LAZY_IN_COMMANDER = ["node:child_process", "node:fs", "node:process"];
/** Few runs call these either. Other libraries get the real modules, because some of them patch what they import. */
const LAZY_IN_SOURCE = ["node:crypto", "node:fs", "node:timers", "node:timers/promises"];
/** esbuild would move this import of a lazy library to the start. */
const LAZY_IN_GET_STREAM = ["node:stream/promises"];

function lazyImportsOf(importer: string): readonly string[] {
  if (importer.includes("/commander/")) return LAZY_IN_COMMANDER;
  if (importer.includes("/get-stream/")) return LAZY_IN_GET_STREAM;
  return importer.includes("/node_modules/") ? LAZY_LIBRARIES : [...LAZY_LIBRARIES, ...LAZY_IN_SOURCE];
}

/** Puts in each lazy library's place a module that has the same exports, as getters. */
export const lazyLoading: Plugin = {
  name: "lazy-loading",
  setup({ onResolve, onLoad, initialOptions }): void {
    onResolve({ filter: /./ }, ({ path, importer, namespace }) => {
      const isLazy = lazyImportsOf(importer).includes(path);
      return isLazy && namespace !== "lazy" ? { path, namespace: "lazy" } : undefined;
    });
    onLoad({ filter: /./, namespace: "lazy" }, async ({ path }) => ({
      resolveDir: initialOptions.absWorkingDir,
      contents: `
        let library;
        for (const name of ${JSON.stringify(await exportsOf(path))}) {
          const get = () => (library ??= require("${path}"))[name];
          Object.defineProperty(exports, name, { get, enumerable: true });
        }`,
    }));
  },
};

/** Deno lists some exports of a CommonJS library only as fields of its default export. */
async function exportsOf(library: string): Promise<string[]> {
  const module = await import(library);
  return Object.keys({ ...module.default, ...module }).filter((name) =>
    !["default", "__esModule", "module.exports"].includes(name)
  );
}

/** Gives built_in.ts a Handlebars without a compiler, whose `compile` returns the template that is compiled here. */
export const precompiledTemplate: Plugin = {
  name: "precompiled-template",
  setup({ onResolve, onLoad, initialOptions }): void {
    onResolve(
      { filter: /^handlebars$/ },
      ({ path, importer }) => /templates.built_in\.ts$/.test(importer) ? { path, namespace: "precompiled" } : undefined,
    );
    onLoad({ filter: /./, namespace: "precompiled" }, () => ({
      resolveDir: initialOptions.absWorkingDir,
      contents: `
        import runtime from "./node_modules/handlebars/runtime.js";
        const compiled = ${Handlebars.precompile(COMBINED_TEMPLATE, COMPILE_OPTIONS)};
        export default {
          create() {
            const handlebars = runtime.create();
            return Object.assign(handlebars, { compile: () => handlebars.template(compiled) });
          },
        };`,
    }));
  },
};
