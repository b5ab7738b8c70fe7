/** The part of cel-js's interface for macros that is used here. A macro gets its arguments unevaluated. */
export interface SyntaxNode {
  readonly op: string;
  args: unknown;
  evaluate(...args: unknown[]): unknown;
  setMeta(key: "macro", macro: Macro): unknown;
}

export interface CelType {
  readonly kind: string;
  readonly name: string;
  readonly keyType?: CelType;
  readonly valueType?: CelType;
}

export interface Bindings {
  forkWithVariable(name: string, type: CelType): Bindings;
  setIterValue(value: unknown, evaluator: Evaluator): Bindings;
}

export interface Checker {
  check(node: SyntaxNode, scope: Bindings): CelType;
  getType(name: string): CelType;
}

export interface Evaluator {
  run(node: SyntaxNode, scope: Bindings): unknown;
  getType(name: string): CelType;
}

export interface MacroCall {
  readonly receiver: SyntaxNode;
  readonly args: readonly SyntaxNode[];
}

export interface Macro {
  readonly async: false;
  typeCheck(checker: Checker, macro: Macro, scope: Bindings): CelType;
  evaluate(evaluator: Evaluator, macro: Macro, scope: Bindings): unknown;
}
