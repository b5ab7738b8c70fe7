/** Property tests of approvals. ALLOT_FUZZ_RUNS sets how many seeds each tries, and ALLOT_FUZZ_SEED the first. */
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { evaluate } from "../../src/gate/evaluation.ts";
import { judge } from "../../src/gate/judge.ts";
import { readSnapshots } from "../../src/usage/read_snapshot.ts";
import { seeds } from "../support/runs.ts";
import { Seeded } from "../support/seeded.ts";
import { DIVISIONS, editAnything, editField, FIELDS, VALUES } from "./random_changes/edits.ts";
import { copyOf, loadEstate, NOW, randomEstate, snapshotOf, subtreeOf, tenantNamed } from "./random_changes/estate.ts";
import { violations } from "./random_changes/oracle.ts";

const ATTEMPTS = 200;
const REVIEW = { authors: ["@team"], approvedBy: ["@team"], verdicts: new Map([["finance", "Ready"]]) };

/** A random estate that passes the gate, and the changes that one team proposes to it. */
class History {
  readonly edits = [];

  constructor(readonly seed, readonly random, readonly team, readonly base, repository) {
    this.head = base;
    this.repository = repository;
    this.hasSnapshot = random.chance(0.7);
    this.usage = this.hasSnapshot ? readSnapshots([{ name: "usage.json", text: snapshotOf(base) }]) : undefined;
  }

  static async start(seed, { isBudgeted = false } = {}) {
    const random = new Seeded(seed);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const { estate, team } = randomEstate(random, isBudgeted);
      const head = await loadEstate(estate);
      if (judge({ head, conflicts: [], notes: [], now: NOW }).ok) return new History(seed, random, team, estate, head);
    }
    assert.fail(`seed ${seed} gave no estate that passes`);
  }

  /**
   * Judges a valid change with the team as its author and approver, and merges it if it passes. `edit` changes an estate
   * in place and returns the names of its edits. It is called again until the result is valid and differs.
   * Returns undefined if it never is, as for a grant in an estate with nothing to add to.
   */
  async propose(edit) {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const draft = copyOf(this.head);
      const edits = edit(this.random, draft, this.team);
      const head = copyOf(draft);
      if (isDeepStrictEqual(head, this.head)) continue;
      const repository = await loadEstate(head, this.repository);
      if (!evaluate(repository, undefined).isComplete) continue;
      const base = { ref: "main", commit: "0".repeat(40), repository: this.repository, isUnchanged: () => false };
      const { usage } = this;
      const { ok, findings } = judge({
        head: repository,
        base,
        usage,
        conflicts: [],
        notes: [],
        now: NOW,
        review: REVIEW,
      });
      const waiting = findings.filter(({ code, severity }) => code === "needs-approval" && severity === "error");
      const change = { ...this, head, edits: [...this.edits, edits.join(" and ")] };
      if (ok) Object.assign(this, change, { repository });
      return { ...change, ok, waiting: waiting.map(({ message }) => message) };
    }
  }
}

function describe({ seed, edits, team, hasSnapshot, base, head }, problems) {
  const linesOf = ({ documents, ...rest }) => [rest, ...documents].map((each) => JSON.stringify(each));
  const [before, after] = [linesOf(base), linesOf(head)];
  return [
    `ALLOT_FUZZ_SEED=${seed}: ${team} made these edits, ${hasSnapshot ? "with" : "without"} a snapshot: ${
      edits.join("; ")
    }`,
    ...problems,
    ...before.map((line) => `${after.includes(line) ? " " : "-"} ${line}`),
    ...after.filter((line) => !before.includes(line)).map((line) => `+ ${line}`),
  ].join("\n");
}

/**
 * Proposes `length` changes to each estate. After each one that passes, the oracle compares the result with the first
 * base, so that a team cannot get in two steps what it is refused in one.
 */
async function checkAccountable(seeds, length, edit) {
  const counts = { passed: 0, waiting: 0, unedited: 0 };
  for (const seed of seeds) {
    const history = await History.start(seed);
    for (let step = 0; step < length; step++) {
      const change = await history.propose((...args) => edit(...args, seed));
      if (change === undefined) {
        counts.unedited++;
        continue;
      }
      if (change.waiting.length > 0) counts.waiting++;
      if (!change.ok) continue;
      counts.passed++;
      const problems = await violations(change);
      if (problems.length > 0) assert.fail(describe(change, problems));
    }
  }
  assert.ok(counts.unedited <= seeds.length * length / 200, `too few valid edits: ${JSON.stringify(counts)}`);
  const least = Math.floor(seeds.length * length / 8);
  assert.ok(counts.passed >= least && counts.waiting >= least, `too few of one kind: ${JSON.stringify(counts)}`);
}

Deno.test("the random edits cover every field of the schema", () => {
  assert.deepEqual(Object.keys(VALUES).sort(), FIELDS.toSorted());
});

Deno.test("accountable: no edit to any one field gets a team round its owners", async () => {
  await checkAccountable(seeds(FIELDS.length, 40), 1, (random, estate, team, seed) => {
    const field = FIELDS[seed % FIELDS.length];
    editField(random, estate, team, field);
    return [field];
  });
});

Deno.test("accountable: no series of changes gets a team round its owners", async () => {
  await checkAccountable(
    seeds(12),
    10,
    (random, estate, team) => random.times(1, random.pick([1, 3]), () => editAnything(random, estate, team)),
  );
});

Deno.test("dividing one's own budget never needs an ancestor", async () => {
  const all = seeds(50);
  let passed = 0;
  for (const seed of all) {
    const history = await History.start(seed, { isBudgeted: true });
    const change = await history.propose((random, estate, team) => {
      const top = tenantNamed(estate, team);
      return random.times(1, 3, () => {
        const name = random.pick(Object.keys(DIVISIONS));
        DIVISIONS[name](random, estate, () => random.pick(subtreeOf(estate, top)), top);
        return name;
      });
    });
    if (change.ok) passed++;
    if (change.waiting.length === 0) continue;
    // A namespace that moves can leave a bound behind, and that is more than a division.
    const isDivision = !(await violations(change)).some((what) => what.includes("escapes the bound"));
    if (isDivision) assert.fail(describe(change, change.waiting));
  }
  assert.ok(passed >= Math.floor(all.length * 0.8), `only ${passed} of ${all.length} passed`);
});
