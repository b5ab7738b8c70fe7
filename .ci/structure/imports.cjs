// The rules of dependency-cruiser. Imports of types count like any other.

/** A layer may import only from the layers before it. Parts of one layer may import each other. */
const LAYERS = [
  ["model/", "limits.ts", "failure.ts", "version.ts"],
  ["text/", "assets.ts"],
  ["fleet/"],
  ["kube/"],
  ["usage/"],
  ["input/"],
  ["output/"],
  ["gate/"],
  ["load.ts", "render.ts"],
  ["advice/", "fit/", "why/", "import/", "delivery/", "watcher/"],
  ["reports/"],
  ["forge/"],
  ["cli/", "mod.ts", "main.ts"],
];

const anyOf = (parts) => `^src/(${parts.join("|")})`;

module.exports = {
  forbidden: [
    { name: "no-cycles", from: {}, to: { circular: true } },
    { name: "every-file-is-in-a-layer", from: {}, to: { path: "^src/", pathNot: anyOf(LAYERS.flat()) } },
    ...LAYERS.slice(0, -1).map((layer, i) => ({
      name: "imports-point-toward-the-model",
      from: { path: anyOf(layer) },
      to: { path: anyOf(LAYERS.slice(i + 1).flat()) },
    })),
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: { includeOnly: "^src/", tsPreCompilationDeps: true },
};
