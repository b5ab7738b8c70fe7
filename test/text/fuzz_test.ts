/** Whatever the input, a reader gives a result or a finding. `deno task fuzz` runs these for much longer. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { collectDeclarations } from "../../src/input/declarations/collect.ts";
import { readDeclarationFile } from "../../src/input/declarations/read_file.ts";
import { readSettings } from "../../src/input/settings.ts";
import { parseFast, parseFastOnly } from "../../src/text/fast_yaml.ts";
import { parseStrict } from "../../src/text/strict_yaml.ts";
import { Failure } from "../../src/failure.ts";
import { applyRules } from "../../src/gate/rules/mod.ts";
import { block, inline } from "../../src/text/write_yaml.ts";
import { parseManifests } from "../../src/output/parse.ts";
import { buildTree } from "../../src/model/build_tree.ts";
import { canonicalKey, whyRefused, whyUnenforced } from "../../src/model/key.ts";
import { openLedger } from "../../src/model/ledger.ts";
import { parseQuantity } from "../../src/model/quantity.ts";
import { matches } from "../../src/model/selector.ts";
import { SelectorIndex } from "../../src/model/selector_index.ts";
import { findingJson } from "../../src/reports/json.ts";
import { objectsOf, readSnapshots } from "../../src/usage/read_snapshot.ts";
import { document } from "../support/folder.ts";
import { runs } from "../support/runs.ts";

const madeOf = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((drawn) => drawn.join(""));
const quantities = madeOf(..."0019.+-eEmkKMGi ", "Gi", "000", "1024", "999999999");
const keys = madeOf(
  "requests.",
  "limits.",
  "cpu",
  "memory",
  "pods",
  "count/",
  "a.io/",
  "@",
  "best-effort",
  "hugepages-",
  "2Mi",
  ".storageclass.storage.k8s.io/",
  "__proto__",
);
const scalars = fc.oneof(
  quantities,
  keys,
  fc.string(),
  fc.integer(),
  fc.constantFrom(null, true, "a", "team", "In", "Exists", "Shared", "2027-01-01", [], {}, [null]),
);

const AMOUNTS = { cpu: "4", "limits.cpu": "8", "pods@s": 2 };
const SELECTOR = { matchLabels: { a: "b" }, matchExpressions: [{ key: "a", operator: "In", values: ["b"] }] };
const DOCUMENTS = [
  document("Tenant", "org", {
    budget: AMOUNTS,
    ratios: { cpu: 2 },
    capacity: [{ class: "c", percent: 50, resources: ["cpu"] }],
    checks: ["k"],
    owners: ["x"],
  }),
  document("Tenant", "team", {
    parent: "org",
    sharing: "Shared",
    namespaceSelectors: [SELECTOR],
    namespaces: ["a", {
      name: "b",
      profile: "p",
      weight: 2,
      grants: [{ add: { cpu: 1 }, until: "2027-01-01" }],
      scopedQuotaNames: { s: "q" },
    }],
    waivers: [{ code: "expired", reason: "x", resource: "cpu" }],
  }, { labels: { a: "b" } }),
  document("Profile", "p", {
    budget: { cpu: 1 },
    defaults: { requests: { cpu: 1 }, max: { cpu: 2 }, claimMax: { storage: "1Gi" } },
  }),
  document("QuotaScope", "s", {
    scopes: ["Terminating"],
    scopeSelector: { matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["x"] }] },
  }),
  document("Check", "k", { rules: [{ expression: "params.a == 'b'", message: "x" }], params: { a: "b" } }),
  document("CapacityClass", "c", {
    source: "Server",
    selector: SELECTOR,
    qualifiers: [{ minAllocatable: { cpu: 1 }, hardware: { a: { b: 1 } } }],
  }),
];
const metadata = { name: "x", namespace: "a", labels: { a: "b" } };
const SNAPSHOT = {
  apiVersion: "v1",
  items: [
    {
      kind: "ResourceQuota",
      metadata,
      spec: { hard: { cpu: "1" }, scopes: ["Terminating"] },
      status: { used: { cpu: "9" } },
    },
    { kind: "ResourceQuota", metadata, spec: { hard: { cpu: "1" } }, status: { used: { cpu: "9" } } },
    { kind: "LimitRange", metadata, spec: { limits: [{ type: "Container", default: { cpu: "1" } }] } },
    { kind: "Namespace", metadata, status: { phase: "Active" } },
    { kind: "Node", metadata, status: { allocatable: { cpu: "1" }, conditions: [{ type: "Ready", status: "True" }] } },
    {
      kind: "Server",
      apiVersion: "metal.sidero.dev/v1alpha2",
      metadata,
      spec: { accepted: true, hardware: { a: { b: 1 } } },
    },
    { kind: "Snapshot", apiVersion: "allot.dev/v1alpha1", time: "2027-01-01T00:00:00Z", listed: ["nodes"] },
  ],
  kind: "List",
};

/** The value with a few of its parts replaced, renamed or removed. */
function damaged(value) {
  return fc.array(fc.tuple(fc.nat(), fc.nat(3), scalars), { maxLength: 4 }).map((edits) => {
    const copy = JSON.parse(JSON.stringify(value));
    const slots = (part) =>
      typeof part === "object" && part !== null
        ? Object.keys(part).flatMap((key) => [[part, key], ...slots(part[key])])
        : [];
    for (const [at, how, other] of edits) {
      const [holder, key] = slots(copy)[at % slots(copy).length] ?? [{}, ""];
      if (how === 0 && typeof other === "string" && !Array.isArray(holder)) {
        Object.defineProperty(holder, other, {
          value: holder[key],
          enumerable: true,
          writable: true,
          configurable: true,
        });
      }
      if (how < 2) delete holder[key];
      else holder[key] = structuredClone(other);
    }
    return copy;
  });
}

/** The text with a few pieces of YAML syntax typed into it or cut out of it. */
function mistyped(texts) {
  const piece = fc.constantFrom(
    ..." \t\n:-#'\"[]{},|>&*!%?\\",
    "",
    "",
    ": ",
    "- ",
    "\n---\n",
    "<<: ",
    "&a ",
    "*a",
    "010",
    "~",
    "é",
  );
  return fc.tuple(texts, fc.array(fc.tuple(fc.nat(), fc.nat(3), piece), { maxLength: 3 })).map(([text, edits]) =>
    edits.reduce(
      (typed, [at, cut, added]) => typed.slice(0, at % typed.length) + added + typed.slice(at % typed.length + cut),
      text,
    )
  );
}

const styles = fc.record({
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom("any", "flow"),
  lineWidth: fc.constantFrom(20, 80),
  defaultStringType: fc.constantFrom("PLAIN", "QUOTE_SINGLE", "BLOCK_FOLDED"),
  defaultKeyType: fc.constant("PLAIN"),
});
const asText = (values) => fc.tuple(values, styles).map(([value, style]) => stringify(value, style));

function applyAllRules(text, usage) {
  const { declarations, findings } = readDeclarationFile("x.yaml", text);
  const problems = [...findings];
  const built = buildTree(collectDeclarations(declarations, problems), { protectedNamespaces: [], usage });
  const context = { ledger: openLedger(built.tree, usage), settings: readSettings("allot.yaml", "", []), now: 0 };
  for (const each of [...problems, ...built.findings, ...applyRules(context, true)]) {
    assert.notEqual(findingJson(each).message, "");
  }
  for (const each of problems) assert.ok(findingJson(each).line >= 1);
  return problems.length;
}

/** Fails unless a property reached its assertions in at least 2% of its runs. */
function assertReached(count, { numRuns }) {
  assert.ok(count >= numRuns / 50, `only ${count} of ${numRuns} runs reached the assertion`);
}

Deno.test("fuzz: a quantity's canonical spelling is a fixed point of the same value", async () => {
  let valid = 0;
  await fc.assert(
    fc.property(fc.oneof(quantities, fc.string()), (text) => {
      const quantity = parseQuantity(text);
      if (typeof quantity === "string") return assert.notEqual(quantity, "");
      valid++;
      assert.deepEqual(parseQuantity(quantity.text), quantity);
    }),
    runs(5000),
  );
  assertReached(valid, runs(5000));
});

Deno.test("fuzz: canonicalising a valid key twice gives the same key", async () => {
  let valid = 0;
  await fc.assert(
    fc.property(fc.oneof(keys, fc.string()), (text) => {
      const key = canonicalKey(text);
      if (whyRefused(key) !== "") return;
      valid++;
      assert.equal(canonicalKey(key), key);
      assert.doesNotThrow(() => whyUnenforced(key));
    }),
    runs(5000),
  );
  assertReached(valid, runs(5000));
});

Deno.test("fuzz: damaged declarations and selectors give findings with a place", async () => {
  const usage = readSnapshots([{ name: "usage", text: JSON.stringify(SNAPSHOT) }]);
  let invalid = 0;
  await fc.assert(
    fc.property(
      fc.oneof(asText(damaged(DOCUMENTS)), mistyped(asText(fc.constant(DOCUMENTS)))),
      (text) => {
        if (applyAllRules(text, usage) > 0) invalid++;
      },
    ),
    runs(600),
  );
  assertReached(invalid, runs(600));
});

Deno.test("fuzz: the selector index finds the same selectors as a linear search", async () => {
  const [key, value] = [fc.constantFrom("a", "b", "c", "__proto__"), fc.constantFrom("", "x", "y")];
  const labels = fc.dictionary(key, value);
  const operator = fc.constantFrom("In", "NotIn", "Exists", "DoesNotExist");
  const terms = fc.array(fc.record({ key, operator, values: fc.array(value, { maxLength: 3 }) }), { maxLength: 2 });
  const selector = fc.record({ matchLabels: labels, matchExpressions: terms }, { requiredKeys: [] });
  await fc.assert(
    fc.property(fc.array(selector), labels, (selectors, offered) => {
      const entries = selectors.map((selector, at) => ({ selector, at }));
      const expected = entries.filter(({ selector }) => matches(selector, offered));
      assert.deepEqual([...new SelectorIndex(entries).matching(offered)], expected);
    }),
    runs(2000),
  );
});

Deno.test("fuzz: a damaged snapshot is read or refused", async () => {
  const json = damaged(SNAPSHOT).map((value) => JSON.stringify(value, null, 1));
  let [read, refused] = [0, 0];
  await fc.assert(
    fc.property(fc.oneof(json, mistyped(json), mistyped(asText(fc.constant(SNAPSHOT)))), (text) => {
      try {
        applyAllRules(JSON.stringify(DOCUMENTS), readSnapshots([{ name: "usage", text }]));
        read++;
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
        refused++;
      }
    }),
    runs(600),
  );
  assertReached(read, runs(600));
  assertReached(refused, runs(600));
});

Deno.test("fuzz: outputs joined in one file, in any formats, give the objects of each", async () => {
  const formats = fc.constantFrom(
    (value) => stringify(value, { indentSeq: false }),
    (value) => `${JSON.stringify(value, null, 4)}\n`,
    (value) => `${JSON.stringify(value)}\n`,
  );
  const outputs = fc.tuple(fc.subarray(SNAPSHOT.items), formats).map(([items, print]) => print({ ...SNAPSHOT, items }));
  const read = (text) => objectsOf({ name: "usage", text });
  assert.deepEqual(read(JSON.stringify(SNAPSHOT)), SNAPSHOT.items);
  await fc.assert(
    fc.property(fc.array(outputs, { minLength: 1, maxLength: 5 }), fc.constantFrom("", "\n", "---\n"), (texts, gap) => {
      assert.deepEqual(read(texts.join(gap)), texts.flatMap(read));
    }),
    runs(300),
  );
});

Deno.test("fuzz: the strict parser agrees with every result of the fast parser", async () => {
  let compared = 0;
  const valid = asText(fc.oneof(damaged(DOCUMENTS[1]), fc.jsonValue({ maxDepth: 3 })));
  await fc.assert(
    fc.property(fc.oneof(valid, mistyped(valid)), (text) => {
      const fast = parseFast(text);
      // yaml wrongly refuses a bare value that follows its key after an outdented comment line.
      if (fast === undefined || /^ *#.*\n +[^\s:]+$/m.test(text)) return;
      compared++;
      assert.deepEqual(fast, parseStrict(text));
    }),
    runs(3000),
  );
  assert.ok(compared > runs(3000).numRuns / 3);
});

Deno.test("fuzz: the parser for long texts agrees with the strict parser, or reports the ambiguous syntax", async () => {
  await fc.assert(
    fc.property(asText(damaged(DOCUMENTS)), (text) => {
      const read = parseFastOnly(text);
      if (read.message?.includes("parsers disagree")) assert.match(text.slice(read.offset), /^\\+\n *\n/);
      else assert.deepEqual(read, parseStrict(text));
    }),
    runs(300),
  );
});

Deno.test("the fast parser leaves ambiguous syntax to the strict parser", () => {
  for (const text of ['a: "b\\\n\n  c"', "- s:\n  - ''e:", "a: &b c:", "[\n  &a\n,\n  b]", "|1\n "]) {
    assert.equal(parseFast(text), undefined, text);
  }
});

Deno.test("fuzz: what templates write reads back unchanged as YAML 1.1", async () => {
  const texts = fc.oneof(
    fc.string({ unit: "binary" }),
    quantities,
    fc.constantFrom("no", "On", "NULL", "y", "e3", "1:30", "<<", "=", ".inf"),
  );
  const values = fc.dictionary(
    texts,
    fc.oneof(texts, fc.array(fc.dictionary(texts, texts, { maxKeys: 2 }), { maxLength: 2 })),
    { maxKeys: 3 },
  );
  await fc.assert(
    fc.property(values, (value) => {
      for (const text of [block(value, 0), inline(value)]) {
        assert.deepEqual(parseManifests(text), [JSON.parse(JSON.stringify(value))]);
      }
    }),
    runs(1000),
  );
});
