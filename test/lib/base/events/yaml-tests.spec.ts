import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { parse } from 'yaml';
import { DEFAULT_SETTINGS } from '../../../../lib/base/events/event';
import { readScenario, scenarioSettings } from '../../../../lib/base/events/scenario';
import { findScenarios } from '../../../../lib/base/events/scenario-files';
import {
  addTests,
  formatTest,
  readTests,
  saveTests,
  sentencesOf,
  testFromScenario,
  withTests,
} from '../../../../lib/base/events/yaml-tests';
import { editorSchema } from '../../../../lib/base/events/yaml-tests/schema';
import { InputError } from '../../../../lib/base/input/input-error';
import { pages } from '../../../docs/pages';
import { scenarioOf } from '../../../support/flows';
import { folderWith, fromRoot } from '../../../support/paths';
import { LAMP_TEST, scenariosIn, testWith } from '../../../support/yaml-tests';

const read = (text) => readTests({ name: 't.yaml', text }).map(({ test }) => test);
const inputsOf = (scenario) =>
  JSON.parse(
    JSON.stringify(
      [...readScenario(scenario, 'UTC')]
        .filter(({ step }) => !step)
        .map((line) => ({ ...line, line: undefined })),
    ),
  );
const inputOf = (step) => inputsOf(scenariosIn(testWith([step]))[0])[0];

describe('reading tests in YAML', () => {
  it('sends a payload as it was typed', () => {
    for (const typed of [
      'ON',
      'on',
      'off',
      'no',
      'yes',
      '22:00',
      '2025-01-10',
      '007',
      '1.10',
      'True',
      '3e5',
      '0x1F',
    ])
      assert.equal(inputOf(`publish: { topic: a, payload: ${typed} }`).data.payload, typed);
    assert.equal(inputOf('publish: { topic: a, payload: 21.5 }').data.payload, 21.5);
    assert.deepEqual(inputOf('send: { node: 12e34, payload: { t: 1.10, pin: 0042 } }'), {
      time: 0,
      channel: '12e34',
      data: { payload: { t: 1.1, pin: '0042' } },
    });
    assert.equal(inputOf('press: 1234567890123456789').channel, '1234567890123456789');
    assert.deepEqual(inputOf('set: { a.b: on, a.c: true }').control, {
      states: { 'a.b': 'on', 'a.c': 'true' },
    });
  });

  it('reads the time as people type it', () => {
    for (const [typed, instant] of [
      ['2025-01-10 22:00', '2025-01-10T21:00Z'],
      ['2025-01-10 7:05:30', '2025-01-10T06:05:30Z'],
      ['2025/01/10 22:00', '2025-01-10T21:00Z'],
      ['2025-01-10', '2025-01-09T23:00Z'],
      ['2025-01-10T22:00Z', '2025-01-10T22:00Z'],
      ['2025-01-10 22:00 +02:00', '2025-01-10T20:00Z'],
      ['22:00', '2024-01-01T21:00Z'],
    ]) {
      const [scenario] = scenariosIn(testWith(['wait: 1s'], `given:\n    time: ${typed}`));
      assert.equal(
        scenarioSettings(scenario, { ...DEFAULT_SETTINGS, timezone: 'Europe/Rome' }).start,
        Date.parse(instant),
        typed,
      );
    }
  });

  for (const [step, message] of [
    ['wait: 90', /90 needs a unit/],
    ['wait: 1:30', /not a duration/],
    ['wait 90s', /is not a step/],
    ['expcet: a/b', /did you mean "expect"/],
    ['never: { topic: a/b, paylod: on }', /did you mean "payload"/],
    ['never: { topic: a/b, during: 5s }', /did you mean "for"/],
    ['expect: { topic: a/b, for: 5s }', /"for" goes with "never"/],
    ['expect: { within: 5s }', /needs a name, a topic/],
    ['expect: { topic: a/#/b }', /# for all the last/],
    ['expect: { name: a, payload: { matches: "(" } }', /regular expression/],
    ['expect: { name: a, payload: { min: low } }', /"min" needs a number/],
    ['publish: { topic: a, payload: 21,5 }', /A comma ends a value/],
    ['publish: { topic:a/b }', /needs a space after its colon/],
    ['publish: { payload: 1 }', /needs the property "topic"/],
    ['publish: { topic: a, payload: {{x}} }', /written <column>/],
    ['publish:\n      topic: a\n      payload: #ff0000', /put quotes around it/],
    ['publish:\n    topic: a', /indent it under "publish"/],
    ['press: a\n    wait: 1s', /put a dash before it/],
    ['reply: { node: a, payload: 1, error: down }', /only one of them/],
  ]) {
    it(`refuses ${JSON.stringify(step)} at its line`, () => {
      const line = 2 + step.split('\n').length;
      assert.throws(
        () => read(testWith(['wait: 1s', step])),
        new RegExp(`t.yaml:${line}:\\d+: .*${message.source}`),
      );
    });
  }

  it('refuses two tests of one name, and an alias that holds itself', () => {
    assert.throws(() => read(LAMP_TEST + LAMP_TEST), /:12:3: the test on line 1 has this name too/);
    assert.throws(() => read(testWith(['send: &a { node: a, payload: *a }'])), InputError);
  });

  it('makes a test of each row of a table', () => {
    const steps = ['publish: { topic: home/<room>, payload: <t> }', 'wait: <pause>'];
    const table = 'table: [{ room: hall, t: 18, pause: 1s }, { room: attic, t: { v: 2 }, pause: 2s }]';
    const rows = scenariosIn(testWith(steps, table));
    assert.deepEqual(
      rows.map(({ name }) => name),
      ['t (room: hall, t: 18, pause: 1s)', 't (room: attic, t: {"v":2}, pause: 2s)'],
    );
    assert.deepEqual(
      rows.map((row) => inputsOf(row)[0].data),
      [
        { topic: 'home/hall', payload: 18 },
        { topic: 'home/attic', payload: { v: 2 } },
      ],
    );
    assert.throws(() => read(testWith(steps, table.replace('2s', '2'))), /:3:.*needs a unit.*row 2/);
    assert.throws(() => read(testWith(steps, table.replace('t: 18, ', ''))), /this row has no "t"/);
    assert.throws(() => read(testWith(steps.slice(1), table)), /has no <room>/);
  });

  it('finds tests in folders, and picks one by its name', () => {
    const folder = folderWith({
      'a.test.yaml': LAMP_TEST + testWith(['restart']),
      'b.test.yml': testWith(['restart']),
      'rules.yaml': 'rules: []',
      'c.jsonl': [],
    });
    const namesAt = (name) =>
      findScenarios([path.join(folder, name)]).map((found) => path.basename(found.name));
    assert.deepEqual(namesAt(''), [read(LAMP_TEST)[0].name, 'a.test.yaml#t', 'b.test.yml#t', 'c']);
    assert.deepEqual(namesAt('a.test.yaml#t'), ['t']);
    assert.throws(() => namesAt('a.test.yaml#u'), /there is no test "u"/);
  });

  it('throws nothing but an InputError, whatever a test holds', () => {
    const word = fc.constantFrom(
      ...Object.keys(editorSchema().definitions),
      ...'node name topic msg each every count where error min table flow state'.split(' '),
    );
    const { value } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, true, 0, 5, '1s', 'a/b', '<node>'),
        fc.array(tie('value'), { maxLength: 2 }),
        fc.dictionary(word, tie('value'), { maxKeys: 3 }),
      ),
    }));
    const entry = fc.dictionary(word, value, { minKeys: 1, maxKeys: 1 });
    const test = fc.record(
      { name: fc.constant('t'), steps: fc.array(entry, { maxLength: 1 }), given: entry, table: value },
      { requiredKeys: ['name', 'steps'] },
    );
    const property = fc.property(test, (written) => {
      try {
        for (const each of read(JSON.stringify([written])))
          assert.deepEqual(sentencesOf(read(formatTest(each))[0]), sentencesOf(each));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 500) });
  });
});

describe('a scenario as a test', () => {
  const throughYaml = (lines) =>
    inputsOf(scenariosIn(formatTest(testFromScenario(scenarioOf(lines), { name: 't' })))[0]);

  it('keeps every kind of line', () => {
    const lines = [
      { time: 0, control: { states: { 'light.a': { state: 'on', attributes: { n: 1 } } } } },
      { time: 0, channel: 'f', control: { context: { node: { a: 1 } }, store: 'file' } },
      {
        time: 0,
        channel: 'web',
        control: { reply: { payload: 1, error: 'field' }, delay: '2s', once: true },
      },
      { time: 0, channel: 'i', control: { silence: true } },
      { time: 0, channel: 'i' },
      { time: 0.5, control: { files: { '/a': null } } },
      { time: 1, control: { fileErrors: { '/a': 'ENOSPC' } } },
      { time: 1, channel: 'run', control: { reply: [null, { payload: 'x' }] } },
      { time: 1, channel: 'web', control: { error: 'down', when: { url: 'x' } } },
      { time: 1, channel: 'web', control: { timeout: true } },
      { time: 2, channel: 'f', control: { send: { payload: 1, output: 5 }, output: 2 } },
      { time: 2, control: { event: 'tag_scanned', data: { tag_id: 'a' } } },
      { time: 3, channel: 's', control: { fault: { drop: 0.5, delay: ['1s', '2s'] }, topic: 'a/+' } },
      { time: 4, control: { fault: null } },
      { time: 5, channel: 'm', control: { connection: 'close', session: '1' } },
      { time: 6, channel: 'i', control: { silence: false } },
      { time: 7, channel: 'rbe', control: { previous: { a: 1 } } },
      { time: 8, control: { devices: { plug: null } } },
      { time: 90_061_001, control: { restart: true } },
    ];
    assert.deepEqual(throughYaml(lines), lines);
  });

  it('keeps any message', () => {
    const key = fc.oneof(
      fc.string(),
      fc.constantFrom('node', 'msg', 'each', 'to', 'name', 'paylod', 'payload', 'topic', '<<'),
    );
    const text = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('007', '1.10', 'True', '~', ' #x', 'a, b', 'a\nb', '\u00a0a'),
    );
    const message = fc.dictionary(key, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })), { maxKeys: 3 });
    const property = fc.property(message, (data) => {
      const lines = [{ time: 5, channel: 'a', data }];
      assert.deepEqual(throughYaml(lines), inputsOf(scenarioOf(lines)));
    });
    fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 200) });
  });
});

describe('writing tests into a file', () => {
  const pause = (name) => ({ name, steps: [{ wait: '1s' }] });
  const written = (name) => `- name: ${name}\n  steps:\n    - wait: 1s\n`;
  const [head, first, second] = [
    '# The hall\n\n',
    `# why\n${LAMP_TEST}`,
    '# other\n-   name: "b"  # kept\n    steps: [restart]\n# end\n',
  ];
  const source = { name: 't.yaml', text: `${head}${first}\n${second}` };
  const [{ name }] = read(LAMP_TEST);

  it('leaves the other tests and comments as they are', () => {
    assert.equal(withTests(source, [pause('c')]), `${source.text}\n${written('c')}`);
    assert.equal(withTests(source, [pause('c')], name), `${head}${written('c')}\n${second}`);
    assert.equal(withTests(source, [], name), head + second);
    assert.equal(withTests(source, [read(source.text)[0]], name), source.text);
  });

  it('refuses to take a name, or to change a test that shares an anchor', () => {
    assert.throws(() => withTests(source, [pause('b')]), /there is a test "b" already/);
    const text = '- name: a\n  steps: &s [restart]\n- name: b\n  steps: *s\n';
    assert.throws(() => withTests({ name: 't.yaml', text }, [], 'a'), /would change other tests/);
  });

  it('adds a test once, and deletes a file that is left empty', () => {
    const file = path.join(folderWith(), 'new/a.test.yaml');
    assert.deepEqual(addTests(file, [pause('a')]), ['a']);
    assert.deepEqual(addTests(file, [pause('a'), { name: 'a', steps: [{ restart: true }] }]), ['a', 'a (2)']);
    saveTests(file, [], 'a (2)');
    assert.equal(fs.readFileSync(file, 'utf8'), written('a'));
    saveTests(file, [], 'a');
    assert.equal(fs.existsSync(file), false);
  });
});

describe('a test as sentences', () => {
  it('tells each step', () => {
    assert.deepEqual(sentencesOf(read(LAMP_TEST)[0]), {
      given: ['It is 2025-01-10 22:00.', 'sensor.lux is 12.'],
      steps: [
        'Publish "ON" to hall/motion.',
        'Expect "on" on hall/lamp.',
        'Wait 1 min 30 s.',
        'Publish "ON" to hall/motion.',
        'For 1 min 59 s, there must never be a message on hall/lamp.',
        'Expect "off" on hall/lamp, within 2 s.',
      ],
      notes: [],
    });
  });
});

describe('the JSON Schema of tests', () => {
  const shipped = JSON.parse(fs.readFileSync(fromRoot('docs/reference/test.schema.json'), 'utf8'));

  it('is up to date; "npm run docs:options" writes it', () => {
    assert.deepEqual(shipped, JSON.parse(JSON.stringify(editorSchema())));
  });

  it("takes the manual's tests, and refuses mistakes", () => {
    const isValid = new Ajv({ allowUnionTypes: true }).compile(shipped);
    const shown = pages.flatMap(({ blocks }) =>
      blocks.filter(({ language, code }) => language === 'yaml' && /^ {2}steps:/m.test(code)),
    );
    assert.ok(shown.length > 0);
    for (const { code } of shown) assert.ok(isValid(parse(code)), code);
    for (const step of ['expcet: a', 'publish: { payload: 1 }', 'expect: { name: a, count: many }'])
      assert.equal(isValid(parse(testWith([step]))), false, step);
  });
});
