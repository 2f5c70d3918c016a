import assert from 'node:assert/strict';
import vm from 'node:vm';
import { pick } from '../../../../lib/base/random/draws';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { ConditionLog } from '../../../../lib/subjects/flow/analysis/conditions/log';
import { codeClues } from '../../../../lib/subjects/flow/languages/javascript/clues';
import { syntaxError } from '../../../../lib/subjects/flow/languages/javascript/syntax';

/** In these, `E` stands for an expression, `A` for one that needs no brackets, and `S` for a statement. */
const ATOMS = `msg.payload | msg.payload.a | msg.list | msg.list[n] | msg.text | msg.none | msg.none?.b.c | msg.spy.got
  | msg.proxy.x | n | 2 | 'a' | null | undefined | missing | table | table[msg.text] | [1, 'a'] | /a/g | msg.spy`;
const EXPRESSIONS = `(E) | (E, E) | A > A | A == A | A !== A | A & 4 | A + A | (E) && (E) | A || A | (A ?? A) | !A
  | (E) ? E : E | typeof A === 'string' | typeof missing != 'undefined' | 'a' in A | A in table | (n++) | (n = E)
  | note(E) | msg.spy.method(E) | (E).a | (E)?.a.b | (E)[E] | (E).includes(E) | (E)?.includes(E).x | (E).indexOf(E) > -1
  | (E).split(',')[1] | (E).toFixed(1) | (E).hasOwnProperty(E) | (E).map((x) => E) | (E).match(/a/) | pattern.test(E)
  | (E)() | new (E) | [...(E)] | ({ ...(E), k: E }) | note(...(E)) | JSON.parse(E) | Number(E) | isNaN(E) | (await (E))
  | Array.isArray(E) | Object.keys(E) | (msg.payload.a = E) | delete msg.payload.a | (E)\`t\` | \`t\${E}\` | ([n] = E)`;
const STATEMENTS = `note(E) | if (E) S | if (E) { S\n} else S | n++\nnote(E) | return(E) | { S\nS }
  | for (const x of (E)) S | for (const k in (E)) S | for (let i = 0; i < 2 && (E); i++) S | { const { a, b: [c] } = E }
  | switch (E) { case E: S\ncase 'a': S\n} | try { S\n} catch (error) { note(error.message) }
  | { const [first = E] = E\nnote(first) } | { up: for (const x of msg.list) { if (E) continue up\nS } }`;
const CHOICES = Object.fromEntries(
  Object.entries({ A: ATOMS, E: EXPRESSIONS, S: STATEMENTS }).map(([kind, text]) => [
    kind,
    text.split(/\s+\| /),
  ]),
);

function grow(random, kind, depth) {
  if (depth <= 0) return kind === 'S' ? 'note(n);' : pick(random, CHOICES.A);
  const text = pick(random, CHOICES[kind === 'E' && random() < 0.3 ? 'A' : kind]);
  return text.replace(/\b[AES]\b/g, (inner) => grow(random, inner, depth - 1));
}

/** Each getter, trap, conversion and call leaves a note. */
const SCENE = `(code) => {
  const notes = [];
  const note = (value) => (notes.push(Object(value) === value ? typeof value : String(value)), value);
  const spy = { get got() { return note('got') }, valueOf: () => note(7), method(value) { return note(this === spy) && value } };
  const proxy = new Proxy({}, new Proxy({}, { get: (_, trap) => (...given) => (note(trap), Reflect[trap](...given)) }));
  const msg = { payload: { a: 3 }, list: [1, 'a', { a: 2 }], text: 'a', spy, proxy };
  return code(msg, note).then(note, (error) => note(error.name + error.message)).then(() => notes.join());
}`;

describe('function code that reports its conditions', () => {
  it('does all that the plain code does, in the same order, with the same errors', async () => {
    const random = seededRandom(7);
    const ignore = () => {};
    const hooks = { reach: ignore, loop: ignore, listenerOf: undefined };
    const context = vm.createContext({ __shakedown: hooks });
    const play = vm.runInContext(SCENE, context);
    const run = (code) => play(vm.runInContext(`(async function (msg, note) {${code}\n})`, context));
    let goals = 0;
    for (let count = 0; count < Number(process.env.PROGRAMS ?? 150); count += 1) {
      const statements = [1, 2, 3].map(
        () => `try { ${grow(random, 'S', 4)}\n} catch (error) { note(error.message) }`,
      );
      const func = `let n = 0, table = { a: 1, b: 2 }, pattern = /a/g\n${statements.join('\n')}`;
      const clues = syntaxError(func, 'func') ? undefined : codeClues({ id: 'f', type: 'function', func });
      if (!clues) continue;
      const log = new ConditionLog(() => 0);
      hooks.listenerOf = () => clues.listener(log);
      assert.equal(await run(clues.code()), await run(func), func);
      goals += log.goalsMet().length + log.clues().length;
    }
    assert.ok(goals > 300, `${goals}`);
  });
});
