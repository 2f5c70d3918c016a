import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import readline from 'node:readline';
import fc from 'fast-check';
import { write } from '../../bench/monitor/swi';
import { createMonitor } from '../../lib/spec';
import { loadEngine } from '../../lib/spec/engines';
import { factsOf } from '../../lib/spec/prolog/facts';
import { RULE_FILES } from '../../lib/spec/prolog/interpreter';
import { termOf } from '../../lib/spec/prolog/terms';
import { cases, DECLARATIONS, outcomes } from '../lib/spec/prolog-cases';
import { REFERENCE_CASES, verdictOf } from '../lib/spec/prolog-support';
import { parse } from '../lib/spec/support';
import { fromRoot } from '../support/paths';

const { PROLOG_SEED = 1, PROLOG_CASES = 3000 } = process.env;

describe('the rules in Prolog', () => {
  it('give every verdict of the RML reference under Tau Prolog', async () => {
    const create = await loadEngine('prolog');
    for (const { name, spec, events, expected } of REFERENCE_CASES) {
      assert.equal(verdictOf(create(parse(spec)), events), expected.index ?? expected.verdict, name);
    }
  });

  it('agree with the fast engine on thousands of random cases under SWI-Prolog', async function () {
    this.timeout(200 * Number(PROLOG_CASES));
    const files = [...RULE_FILES, fromRoot('test/system/outcomes.pl')];
    const swi = spawn('swipl', ['-O', '-g', 'serve', '-t', 'halt', ...files], {
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    const replies = readline.createInterface(swi.stdout)[Symbol.asyncIterator]();
    const seen = { accepted: 0, pending: 0, refused: 0 };
    const property = fc.asyncProperty(cases(60), async ({ equations, events }) => {
      const specification = parse(DECLARATIONS + equations);
      swi.stdin.write(`${write([factsOf(specification), events.map(termOf)])}.\n`);
      const expected = (await replies.next()).value.trim().split(' ');
      // A few specifications double their state on every event. The rules stop early on those.
      const judged = events.slice(0, expected.length - 1);
      assert.deepEqual(outcomes(createMonitor(specification), judged), expected);
      for (const outcome of expected) seen[outcome]++;
    });
    try {
      await fc.assert(property, { seed: Number(PROLOG_SEED), numRuns: Number(PROLOG_CASES) });
    } finally {
      swi.stdin.end();
    }
    const counts = JSON.stringify(seen);
    assert.ok(seen.accepted + seen.pending > seen.refused, `most events should be legal: ${counts}`);
    assert.ok(Math.min(...Object.values(seen)) > 3 * Number(PROLOG_CASES), counts);
  });
});
