/** CEL expressions with Kubernetes' functions and a cost limit, both of which the library lacks. */
import { Environment } from "@marcbachmann/cel-js";
import { reasonOf } from "../../failure.ts";
import { LIMITS } from "../../limits.ts";
import { withComprehensions } from "./comprehensions.ts";
import { withConversions } from "./conversions.ts";
import { chargeFor, COST_EXCEEDED, costSoFar, resetCost, spend } from "./cost.ts";
import { sumOf, withLists } from "./list_library.ts";
import type { SyntaxNode } from "./macro.ts";
import { withQuantities } from "./quantity_library.ts";
import { withRegexes } from "./regex_library.ts";
import { registeredName, REPLACED } from "./replacements.ts";
import { withStrings } from "./string_library.ts";

export type Variables = Readonly<Record<"tenant" | "resources" | "members" | "old" | "cost" | "params", unknown>>;

export interface ExpressionResult {
  /** Absent if there is an error. */
  readonly value?: unknown;
  readonly error?: string;
  readonly cost: number;
}

export type Expression = (variables: Variables) => ExpressionResult;

const LIBRARIES = [withQuantities, withConversions, withStrings, withRegexes, withLists, withComprehensions];

let environment: Environment | undefined;

function createEnvironment(): Environment {
  const options = {
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
    limits: { maxDepth: LIMITS.depth },
  };
  return LIBRARIES.reduce((environment, add) => add(environment), new Environment(options))
    .registerVariable("tenant", "map<string, dyn>")
    .registerVariable("resources", "map<string, dyn>")
    .registerVariable("members", "list<dyn>")
    .registerVariable("old", "dyn")
    .registerVariable("cost", "dyn")
    .registerVariable("params", "map<string, string>");
}

/** Compiles an expression that must have this type. If it does not compile, returns the reason as a string. */
export function compileExpression(text: string, type: "bool" | "string"): Expression | string {
  if (text.length > LIMITS.expressionLength) return `it is longer than ${LIMITS.expressionLength} characters`;
  environment ??= createEnvironment();
  let parsed: ReturnType<Environment["parse"]>;
  try {
    parsed = environment.parse(text);
  } catch (error) {
    return firstLine(error);
  }
  instrument(parsed.ast, false);
  const checked = parsed.check();
  if (!checked.valid) return firstLine(checked.error);
  if (checked.type !== type && checked.type !== "dyn") return `its type is ${checked.type}, not ${type}`;
  return (variables: Variables): ExpressionResult => {
    resetCost();
    try {
      const value: unknown = parsed(variables);
      // `||` and `exists` swallow errors, including the cost error, so check the cost once more.
      spend(0);
      const hasType = type === "bool" ? typeof value === "boolean" : typeof value === "string";
      return hasType ? { value, cost: costSoFar() } : { error: `its result is not a ${type}`, cost: costSoFar() };
    } catch (error) {
      return { error: costSoFar() > LIMITS.ruleCost ? COST_EXCEEDED : firstLine(error), cost: costSoFar() };
    }
  };
}

function firstLine(error: unknown): string {
  return reasonOf(error).split("\n", 1)[0]!.replaceAll(REPLACED, "").replace(
    /^[A-Z](?=[a-z])/,
    (letter) => letter.toLowerCase(),
  );
}

/**
 * Makes every syntax node add the size of its result to the cost. A result that is compared is charged at its full
 * depth, and any other result only for its top level.
 */
function instrument(part: unknown, isCompared: boolean): void {
  if (Array.isArray(part)) return part.forEach((each) => instrument(each, isCompared));
  if (typeof part !== "object" || part === null || !("op" in part)) return;
  const node = part as SyntaxNode;
  if ((node.op === "call" || node.op === "rcall") && Array.isArray(node.args)) {
    node.args[0] = registeredName(node.args[0], node.op === "rcall");
    // The library can register a macro only if it has arguments.
    const [name, receiver, args] = node.args;
    if (node.op === "rcall" && name === "sum" && args.length === 0) node.setMeta("macro", sumOf(receiver));
  }
  instrument(node.args, ["==", "!=", "in"].includes(node.op));

  // A node replaces its own `evaluate` on first use, so the wrapper has to be an accessor.
  let evaluate = node.evaluate;
  const metered = (...args: unknown[]): unknown => {
    spend(1);
    const value = evaluate.apply(node, args);
    chargeFor(value, isCompared);
    return value;
  };
  Object.defineProperty(node, "evaluate", {
    get: () => metered,
    set: (next: SyntaxNode["evaluate"]) => evaluate = next,
  });
}
