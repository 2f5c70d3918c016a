import fc from 'fast-check';
import { readModel } from '../../../../lib/subjects/graph/read';

export const read = (value, name = 'm.json') =>
  readModel({ name, text: typeof value === 'string' ? value : JSON.stringify(value, null, 1) });
export const modelOf = (value) => read(value).model;

/** From words such as `[a ab b]`, where each letter is an event. */
export const graph = (pairs) => ({ arcs: pairs.split(' ').map((pair) => [...pair]) });

export const SHOP = {
  arcs: [
    ['[', 'open'],
    ['open', 'pay'],
    ['open', 'cancel'],
    ['pay', 'open'],
    ['pay', ']'],
    ['cancel', ']'],
  ],
};

export const TURNSTILE = {
  initial: 'locked',
  states: {
    locked: { tags: ['final'], on: { coin: 'open', push: 'locked' } },
    open: { on: { push: 'locked' } },
  },
};

const isSound = (value) => {
  try {
    return Boolean(modelOf(value));
  } catch (error) {
    if (error.name !== 'InputError') throw error;
    return false;
  }
};

export const graphs = fc
  .uniqueArray(fc.tuple(fc.constantFrom(...'[abcd'), fc.constantFrom(...'abcd]')), {
    minLength: 3,
    maxLength: 10,
    selector: String,
  })
  .map((arcs) => ({ arcs }))
  .filter(isSound);

const state = (names) =>
  fc.record({
    on: fc.dictionary(fc.constantFrom(...'xyz'), fc.constantFrom(...names), { noNullPrototype: true }),
    meta: fc.record({ output: fc.constantFrom('hi', 'lo'), final: fc.boolean() }),
  });

export const machines = fc
  .constantFrom('p', 'pq', 'pqr', 'pqrs')
  .chain((names) => fc.record(Object.fromEntries([...names].map((name) => [name, state(names)]))))
  .map((states) => ({ initial: 'p', states }))
  .filter(isSound);

/** What the written JSON means, worked out with none of the product's code. `parts` are what tests must cover. */
export function meaningOf({ arcs, states }) {
  if (arcs) {
    const has = (from, to) => arcs.some(([a, b]) => a === from && b === to);
    return {
      start: '[',
      events: [...new Set(arcs.flat())].filter((name) => !'[]'.includes(name)),
      next: (at, event) => (has(at, event) ? event : undefined),
      mayEnd: (at) => has(at, ']'),
      parts: arcs.map((arc) => arc.join(' ')),
    };
  }
  const anyFinal = Object.values(states).some(({ meta }) => meta.final);
  return {
    start: 'p',
    events: [...new Set(Object.values(states).flatMap(({ on }) => Object.keys(on)))],
    next: (at, event) => states[at].on[event],
    mayEnd: (at) => !anyFinal || states[at].meta.final,
    parts: Object.entries(states).flatMap(([name, { on }]) =>
      Object.keys(on).map((event) => `${name} ${event}`),
    ),
  };
}

/** Every sequence of up to `length` events. */
export function wordsOver(events, length) {
  const words = [[]];
  for (const word of words) if (word.length < length) words.push(...events.map((event) => [...word, event]));
  return words;
}
