import fc from 'fast-check';
import { createMonitor } from '../../../lib/spec';
import { parse } from './support';

// Random specifications, as text, with traces that mostly obey them.

export const DECLARATIONS = `
a(v) matches {e:'a', v:v};  a(v, w) matches {e:'a', v:v, w:w};
b(v) matches {e:'b', v:v};  b(v, w) matches {e:'b', v:v, w:w};
c(v) matches {e:'c', v:v};  c(v, w) matches {e:'c', v:v, w:w};
about(v) matches {v:v};     about(v, w) matches {v:v, w:w};
ab(v) matches a(v) | b(v);  ab(v, w) matches a(v, w) | b(v, w);
bc(v) matches {e:'b' | 'c', v:v};
byW(w) matches {e:'b', w:w};
either(v) matches {e:'b', v:v} | {e:'c', w:v};
orAll(v) matches b(v) | {e:'c'};
other(v) not matches about(v);
over(v) matches {e:'c', v:n} with n > v;
next(v) matches {e:'b', v:n} with n == v + 1;
inner(v) matches c({k:v});
`;

const pick = (...choices) => fc.constantFrom(...choices);
const weighted = (weight, arbitrary) => ({ weight, arbitrary });

/** A tagged template whose holes are arbitraries or plain text. */
const text = (strings, ...holes) =>
  fc
    .tuple(...holes.map((hole) => (typeof hole === 'string' ? fc.constant(hole) : hole)))
    .map((parts) => String.raw({ raw: strings }, ...parts));

function uses(terms) {
  const term = pick(...terms);
  return fc.oneof(
    weighted(6, text`${pick('a', 'b', 'b', 'c', 'c', 'ab', 'bc', 'about')}(${term})`),
    weighted(2, text`${pick('a', 'b', 'c', 'ab', 'about')}(${term}, ${term})`),
    weighted(2, text`${pick('byW', 'either', 'orAll', 'other', 'over', 'next', 'inner')}(${term})`),
  );
}

/** Any operator over uses of `terms`. `calls` are references, which come only after an event. */
function expressions(terms, depth, calls = []) {
  const use = uses(terms);
  const leaf = fc.oneof(
    weighted(6, use),
    weighted(1, pick('empty', 'all')),
    ...(calls.length > 0 ? [weighted(2, text`(${use} ${pick(...calls)})`)] : []),
  );
  if (depth === 0) return leaf;
  const part = expressions(terms, depth - 1, calls);
  const known = pick(...terms.filter((term) => term !== '_'));
  return fc.oneof(
    weighted(2, leaf),
    weighted(6, text`(${part}${pick(' ', ' ', ' ', ' /\\ ', ' \\/ ', ' | ')}${part})`),
    weighted(3, text`(${part}${pick('*', '*', '?', '+', '!', '{2}', '{0}')})`),
    weighted(2, text`{let ${pick('x', 'y')}; ${part}}`),
    text`(${use} >> ${part} : ${fc.oneof(pick('all'), part)})`,
    text`(if (${known} ${pick('>', '==')} 0) ${part} else ${part})`,
  );
}

/** An equation that starts an instance and goes on with itself, in the shapes that the fast engine indexes, and near misses. */
function family(name, outer, nested = []) {
  return fc.oneof(
    weighted(2, familyOver(name, ['x'], outer, nested)),
    familyOver(name, ['x', 'y'], outer, nested),
  );
}

function familyOver(name, own, outer, nested) {
  const keys = own.join(', ');
  const terms = [...own, ...own, ...own, ...outer, '_', '1'];
  const first = fc.oneof(weighted(4, pick(`a(${keys})`, `about(${keys})`, `ab(${keys})`)), uses(terms));
  const selector = fc.oneof(weighted(3, pick(`about(${keys})`, `ab(${keys})`, 'bc(x)', 'b(_)')), uses(terms));
  const life = fc.oneof(
    weighted(3, pick(`b(${keys})`, `(c(${keys})* b(${keys}))`, `(b(x) c(x))*`, 'b(_)', '(b(x) \\/ c(_))')),
    weighted(3, expressions(terms, 2)),
    ...nested.map((call) => weighted(3, pick(call, `(${call} | c(x))`, `(${call} c(x))`))),
  );
  const rule = fc.oneof(life, text`${life} all`);
  const both = (operator, left, right) =>
    fc.oneof(text`(${left} ${operator} ${right})`, text`(${right} ${operator} ${left})`);
  const around = (rest) =>
    fc.oneof(
      both('|', life, rest),
      text`(${selector} >> ${rule} : ${rest})`,
      both('/\\', both('|', life, rest), text`(${selector} >> ${rule})`),
      both('/\\', rest, text`(${selector} >> ${rule})`),
    );
  const rest = fc.oneof(
    weighted(8, around(name)),
    weighted(2, around(around(name))),
    text`${name} ${life}`,
    text`(${selector} >> ${name} : ${life})`,
  );
  return text`${name} = {let ${keys}; ${first} ${rest}}${pick('?', '?', '?', '?', '*', '!', '')};`;
}

const anyShape = text`Main = ${expressions(['x', 'y', '0', '1', '_'], 4, ['R<0>', 'R<1>', 'R<x>'])};
R<n> = ${expressions(['x', 'y', 'n', '0'], 2, ['R<1 - n>', 'R<n>'])};`;

const context = fc.oneof(
  weighted(5, pick('Each')),
  pick(
    'Each!',
    'Each*',
    'Each | Each',
    'Each c(_) Main',
    'ab(_) >> Each',
    '{let z; Each}',
    '{let z; c(z) Each}',
  ),
  text`Each ${pick('|', '/\\', '')} ${expressions(['_', '0', '1'], 2)}`,
);
const inside = fc.oneof(
  text`Inner = {let y; ${pick('b(x, y)', 'a(x, y)', 'byW(y)')} (${pick('c(x, y)', 'c(_, y)', 'c(y)')} | Inner)}?;`,
  text`Inner = {let y; b(x, y) (about(x, y) >> ${expressions(['x', 'y', '_'], 1)} : Inner)}?;`,
  family('Inner', []),
);
const instances = fc.oneof(
  weighted(3, text`Main = ${context};\n${family('Each', [])}`),
  text`Main = ${context};\n${family('Each', ['z'])}`,
  text`Main = ${context};\n${family('Each', [], ['Inner'])}\n${inside}`,
);

const MAX_SIZE = 300;
const plainEvents = (values) =>
  [...'abc'].flatMap((e) => values.flatMap((v) => [0, 1].map((w) => ({ e, v, w }))));
const ALPHABETS = [
  plainEvents([0, 1, 2]),
  plainEvents([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]),
  [...plainEvents([0, 1, '1', null, [1], { k: 1 }, { k: 1, l: 2 }]), { e: 'b' }, { e: 'c', w: 1 }, {}, 7],
];

/**
 * For each move, a scout tries events until one is legal. The trace gets that one, after some that the scout
 * refused, so that a wrong refusal shows as well as a wrong consent.
 */
function guidedTrace(specification, alphabet, moves) {
  const scout = createMonitor(specification);
  return moves.flatMap(({ from, refusals }) => {
    // A few specifications double their state on every event.
    if (scout.size > MAX_SIZE) return [];
    const refused = [];
    for (let tries = 0; tries < alphabet.length; tries++) {
      // The stride is prime to the size of every alphabet.
      const event = alphabet[(from + tries * 37) % alphabet.length];
      if (!scout.check(event)) return [...refused.slice(0, refusals), event];
      refused.push(event);
    }
    return refused.slice(0, 1);
  });
}

/** Gives `{equations, events}`, which `DECLARATIONS` completes. */
export function cases(maxMoves) {
  const move = fc.record({ from: fc.noBias(fc.nat(827)), refusals: pick(0, 0, 0, 1, 3) });
  const moves = fc.array(move, { maxLength: maxMoves, size: 'max' });
  return fc
    .tuple(fc.oneof(anyShape, weighted(3, instances)), pick(...ALPHABETS), moves)
    .map(([equations, alphabet, chosen]) => ({
      equations,
      events: guidedTrace(parse(DECLARATIONS + equations), alphabet, chosen),
    }));
}

/** The verdict at the start, then for each event `refused` or the verdict after it. */
export function outcomes(monitor, events) {
  return [
    monitor.verdict(),
    ...events.map((event) => (monitor.check(event) ? 'refused' : monitor.verdict())),
  ];
}
