/** Remembers a pure function's results. Estates repeat a few keys and quantities many thousand times. */
export function memoize<Input, Result>(
  compute: (input: Input) => Result,
  capacity: number = 10_000,
): (input: Input) => Result {
  const results = new Map<Input, Result>();
  return (input: Input): Result => {
    let result = results.get(input);
    if (result === undefined) {
      if (results.size >= capacity) results.clear();
      result = compute(input);
      results.set(input, result);
    }
    return result;
  };
}
