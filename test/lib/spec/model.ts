import fc from 'fast-check';

// The rules of RML as they are defined: by substitution, with no simplification and no care for speed.
// An expression is [kind, ...operands]; an event is {event, v}; an argument is a number or a variable's name.

const NULLARY = ['empty', 'all'];
const SYMBOLS = { cat: ' ', and: ' /\\ ', or: ' \\/ ', mix: ' | ', star: '*', plus: '+', opt: '?', clo: '!' };

export function print([kind, a, b, c]) {
  if (NULLARY.includes(kind)) return kind;
  if (kind === 'use') return `${a}(${b})`;
  if (kind === 'ref') return `R<${a}>`;
  if (kind === 'let') return `{let ${a}; ${print(b)}}`;
  if (kind === 'times') return `(${print(a)}){${b}}`;
  if (kind === 'if') return `(if (${a} > 0) ${print(b)} else ${print(c)})`;
  if (kind === 'filter') return `(${print(a)} >> ${print(b)} : ${print(c)})`;
  return b ? `(${print(a)}${SYMBOLS[kind]}${print(b)})` : `(${print(a)})${SYMBOLS[kind]}`;
}

function substitute(e, name, value) {
  const argument = (x) => (x === name ? value : x);
  const [kind, a, b, c] = e;
  if (kind === 'use') return [kind, a, argument(b)];
  if (kind === 'ref') return [kind, argument(a), { [name]: value, ...b }];
  if (kind === 'if') return [kind, argument(a), substitute(b, name, value), substitute(c, name, value)];
  if (kind === 'let' && a === name) return e;
  return e.map((part) => (Array.isArray(part) ? substitute(part, name, value) : part));
}

/** Judges by `main`, given the equation `R<n> = body`. */
export function model(main, body) {
  const unfold = ([, n, pending]) =>
    Object.entries({ ...pending, n }).reduce((e, [name, value]) => substitute(e, name, value), body);

  function halts(e) {
    const [kind, a, b, c] = e;
    if (kind === 'use') return false;
    if (['cat', 'and', 'mix'].includes(kind)) return halts(a) && halts(b);
    if (kind === 'or') return halts(a) || halts(b);
    if (kind === 'filter') return halts(b) && halts(c);
    if (kind === 'plus') return halts(a);
    if (kind === 'times') return b === 0 || halts(a);
    if (kind === 'let') return halts(b);
    if (kind === 'if') return halts(a > 0 ? b : c);
    return kind === 'ref' ? halts(unfold(e)) : true;
  }

  function step(e, event) {
    const [kind, a, b, c] = e;
    const into = (operand, build) => {
      const next = step(operand, event);
      return next && [build(next[0]), next[1]];
    };
    const merged = (first, second, build) => {
      const agree =
        first && second && Object.keys(first[1]).every((x) => (second[1][x] ?? first[1][x]) === first[1][x]);
      return agree && [build(first[0], second[0]), { ...first[1], ...second[1] }];
    };
    const rules = {
      empty: () => false,
      all: () => [e, {}],
      use: () =>
        event.event === a &&
        (typeof b === 'string' ? [['empty'], { [b]: event.v }] : b === event.v && [['empty'], {}]),
      cat: () => into(a, (x) => [kind, x, b]) || (halts(a) && step(b, event)),
      or: () => step(a, event) || step(b, event),
      mix: () => into(a, (x) => [kind, x, b]) || into(b, (x) => [kind, a, x]),
      and: () => merged(step(a, event), step(b, event), (x, y) => [kind, x, y]),
      star: () => into(a, (x) => ['cat', x, ['star', a]]),
      plus: () => rules.star(),
      opt: () => step(a, event),
      times: () => b > 0 && into(a, (x) => ['cat', x, [kind, a, b - 1]]),
      clo: () => into(a, (x) => [kind, x]),
      if: () => step(a > 0 ? b : c, event),
      ref: () => step(unfold(e), event),
      filter: () => {
        const selected = step(a, event);
        if (!selected) return into(c, (x) => [kind, a, b, x]);
        return merged(selected, step(b, event), (_, x) => [kind, a, x, c]);
      },
      let: () => {
        const next = step(b, event);
        if (!next) return false;
        const { [a]: value, ...others } = next[1];
        return [value === undefined ? [kind, a, next[0]] : substitute(next[0], a, value), others];
      },
    };
    return rules[kind]();
  }

  let state = main;
  return {
    takes(event) {
      const next = step(state, event);
      if (next) [state] = next;
      return Boolean(next);
    },
    verdict: () => (halts(state) ? 'accepted' : 'pending'),
  };
}

/** `numbers` are what conditions and generic arguments may read, so that they always have a value. */
export function expressions(numbers, depth = 4) {
  const number = fc.constantFrom(...numbers);
  const kinds = (...names) => fc.constantFrom(...names);
  const use = fc.tuple(kinds('use'), kinds('a', 'b'), kinds('x', 'y', ...numbers));
  const guardedReference = fc.tuple(kinds('cat'), use, fc.tuple(kinds('ref'), number));
  const leaf = fc.oneof(use, use, use, guardedReference, kinds(['empty'], ['all']));
  if (depth === 0) return leaf;
  const part = expressions(numbers, depth - 1);
  const binary = fc.tuple(kinds('cat', 'cat', 'and', 'or', 'mix'), part, part);
  return fc.oneof(
    leaf,
    { weight: 4, arbitrary: binary },
    { weight: 2, arbitrary: fc.tuple(kinds('star', 'plus', 'opt', 'clo'), part) },
    { weight: 2, arbitrary: fc.tuple(kinds('let'), kinds('x', 'y'), part) },
    fc.tuple(kinds('times'), part, fc.nat(3)),
    fc.tuple(kinds('if'), number, part, part),
    // A finished filter is dropped and then binds nothing, so selectors here have no unbound variable.
    fc.tuple(kinds('filter'), fc.tuple(kinds('use'), kinds('a', 'b'), number), part, part),
  );
}
