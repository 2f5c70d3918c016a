import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../support/cli';
import { jsonLines, parseLines } from '../support/paths';
import { library, readText, storedFiles } from './fixtures';

const stored = storedFiles();
const approvedTraceOf = (scenario) => scenario.replace(/\.jsonl$/, '.expected.jsonl');

describe('stored scenarios and approved traces, version 1', () => {
  const NAMES = [
    'answers',
    'context',
    'faults',
    'files',
    'iso-times',
    'names',
    'recorder-controls',
    'settings',
    'values',
  ];
  let garden;
  before(() => {
    const contextStores = { memory: 'memory', file: 'persistent', default: 'memory' };
    garden = library.open(stored('scenarios/flows.json'), { contextStores, concurrency: 1 });
  });
  after(() => garden.close());

  async function passes(lines, trace) {
    fs.writeFileSync(stored('edited.jsonl'), jsonLines(lines));
    fs.writeFileSync(stored('edited.expected.jsonl'), jsonLines(trace));
    return (await garden.test(stored('edited.jsonl'))).passed;
  }

  for (const name of NAMES) {
    const file = stored('scenarios/written', `${name}.jsonl`);
    const [lines, trace] = [file, approvedTraceOf(file)].map((each) => parseLines(readText(each)));

    it(`passes "${name}", in which every control line and every channel of the trace counts`, async () => {
      await garden.verify(file);
      for (const line of lines.filter(({ control }) => control)) {
        const others = lines.filter((other) => other !== line);
        assert.equal(await passes(others, trace), false, JSON.stringify(line));
      }
      for (const channel of new Set(trace.map((line) => line.channel))) {
        const changed = trace.map((line) =>
          line.channel === channel ? { ...line, data: { payload: '?' } } : line,
        );
        assert.equal(await passes(lines, changed), false, channel);
      }
    });
  }

  it('keeps the ignored fields and the tolerances of a settings line', async () => {
    const file = stored('scenarios/written/settings.jsonl');
    const [first, last] = parseLines(readText(approvedTraceOf(file)));
    const payload = { ...first.data.payload, noise: 'another day', dice: first.data.payload.dice * 1.01 };
    const near = [
      { ...first, data: { payload } },
      { ...last, time: last.time + 200 },
    ];
    assert.equal(await passes(parseLines(readText(file)), near), true);
  });

  it('passes what init, import, generate, improve and the recorder wrote, by the config file of init', async () => {
    fs.cpSync(stored('nodes/recorded'), stored('project/tests'), { recursive: true });
    const { code, stdout } = await shakedown(['test', '--json', '--concurrency', '1'], stored('project'));
    assert.deepEqual(
      JSON.parse(stdout).scenarios.map(({ name, passed }) => [path.basename(name).split('-')[0], passed]),
      ['cold', 'first', 'generated', 'imported', 'morning', 'power'].map((name) => [name, true]),
    );
    assert.equal(code, 0);
  });

  for (const [subject, scenarios] of [
    ['project/alerts.epl', 'project/epl-tests'],
    ['classes/tank.use', 'classes/tests'],
  ]) {
    it(`passes the scenario of ${subject}`, async () => {
      const result = await library.test(stored(subject), stored(scenarios), { concurrency: 1 });
      assert.deepEqual([result.passed, result.scenarios.length], [true, 1]);
    });
  }
});
