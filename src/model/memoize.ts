const CAPACITY = 10_000;

/** Remembers a pure function's results. Estates repeat a few keys and quantities many thousand times. */
export function memoize<Input, Result>(compute: (input: Input) => Result): (input: Input) => Result {
  const results = new Map<Input, Result>();
  return (input: Input): Result => {
    let result = results.get(input);
    if (result === undefined) {
      if (results.size >= CAPACITY) results.clear();
      result = compute(input);
      results.set(input, result);
    }
    return result;
  };
}
