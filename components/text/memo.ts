/** Remembers one result for each first argument, until the other arguments change. Folded state keeps its identity. */
export function memo<Owner extends object, Rest extends unknown[], Result>(
  compute: (owner: Owner, ...rest: Rest) => Result,
): (owner: Owner, ...rest: Rest) => Result {
  const known = new WeakMap<Owner, { rest: Rest; result: Result }>();
  return (owner, ...rest) => {
    const last = known.get(owner);
    if (last?.rest.every((value, index) => value === rest[index])) return last.result;
    const result = compute(owner, ...rest);
    known.set(owner, { rest, result });
    return result;
  };
}
