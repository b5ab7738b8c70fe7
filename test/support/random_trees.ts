import * as fc from "fast-check";

/** Each key with a unit and its size in thousandths. Storage passes 2^53, where floats lose whole units. */
export const UNITS = { "requests.cpu": ["m", 1n], "pods": ["", 1000n], "requests.storage": ["Pi", 1000n << 50n] };

const share = fc.option(
  fc.record({ budget: fc.option(fc.nat(40), { freq: 3 }), extra: fc.option(fc.nat(60), { freq: 2 }) }),
  { freq: 2 },
);
const member = fc.record({ weight: fc.integer({ min: 1, max: 4 }), shares: fc.tuple(share, share, share) });

/** Tenants' specs by name. Budgets are what members reserve and a little more, so no tree is overcommitted. */
export function trees(sharings = ["Split"]) {
  const tenant = fc.record({
    parent: fc.nat(),
    own: member,
    namespaces: fc.array(member, { maxLength: 3 }),
    sharing: fc.constantFrom(...sharings),
  });
  return fc.array(tenant, { minLength: 1, maxLength: 8 }).map((drawn) => {
    const promised = drawn.map(() => [0, 0, 0]);
    const fieldsOf = ({ weight, shares }, below, above) => {
      const fields = { weight, budget: {}, ceiling: {} };
      Object.entries(UNITS).forEach(([key, [unit]], k) => {
        const { budget = null, extra = null } = shares[k] ?? {};
        const floor = below[k] + (budget ?? 0);
        if (budget !== null) fields.budget[key] = `${floor}${unit}`;
        if (extra !== null) fields.ceiling[key] = `${floor + extra}${unit}`;
        above[k] += floor;
      });
      return fields;
    };
    const specs = {};
    for (let i = drawn.length - 1; i >= 0; i--) {
      const { parent, own, namespaces, sharing } = drawn[i];
      const held = namespaces.map((each, n) => ({ name: `n${i}-${n}`, ...fieldsOf(each, [0, 0, 0], promised[i]) }));
      const fields = fieldsOf(own, promised[i], i === 0 ? [0, 0, 0] : promised[parent % i]);
      specs[`t${i}`] = { ...(i > 0 && { parent: `t${parent % i}` }), sharing, ...fields, namespaces: held };
    }
    return specs;
  });
}
