// Tests in YAML through the commands and the library. test/lib/kernel/expectations.spec.ts has what each step means.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as library from '../../app';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, fromRoot, parseLines } from '../support/paths';
import { BROKER, hall, hallNodes, LAMP_TEST, mqttIn, mqttOut } from '../support/yaml-tests';

const ON_TEST = `- name: motion turns the lamp on
  steps:
    - publish: { topic: hall/motion, payload: ON }
    - expect: { topic: hall/lamp, payload: on }
`;
const CONFIG = 'subject: flows.json\nscenario: tests\nconcurrency: 1\n';
const projectWith = (tests, flow = hall()) =>
  folderWith({ 'flows.json': flow, 'shakedown.config.yaml': CONFIG, 'tests/hall.test.yaml': tests });
const statusesOf = ({ results }) => results.map(({ mutant, status }) => [mutant.id, status]);

describe('tests in YAML', () => {
  it('fail with their lines in the terminal and in JUnit, and --update changes nothing', async () => {
    const folder = projectWith(ON_TEST + LAMP_TEST, hall(3));
    const { code, stdout } = await shakedown(['test', '--update', '--junit', 'junit.xml'], folder);
    assert.equal(code, 1);
    assert.match(
      stdout,
      /✓ motion turns the lamp on\n✗ the lamp goes off.*\n +tests\/hall.test.yaml:15: Expect "off"/,
    );
    assert.match(
      fs.readFileSync(path.join(folder, 'junit.xml'), 'utf8'),
      /tests="2" failures="1"[^]*hall.test.yaml:15/,
    );
    assert.deepEqual(fs.readdirSync(path.join(folder, 'tests')), ['hall.test.yaml']);
  });

  it('are played by run, all or one', async () => {
    const folder = projectWith(ON_TEST + LAMP_TEST);
    const timesOf = async (name) =>
      parseLines((await shakedown(['run', '--scenario', name], folder)).stdout).map(({ time }) => time);
    assert.deepEqual(await timesOf('tests/hall.test.yaml'), [0, 0, 210_000]);
    assert.deepEqual(await timesOf('tests/hall.test.yaml#motion turns the lamp on'), [0]);
  });

  it('are objects or files in the library', async () => {
    const session = library.open(hall(), { concurrency: 1 });
    const steps = [{ publish: { topic: 'hall/motion', payload: Buffer.from('ON') } }, { never: 'hall/lamp' }];
    try {
      await assert.rejects(
        session.verify([{ name: 'dark', steps }]),
        /:2: There must never be a message on hall\/lamp/,
      );
      const { trace } = await session.run(path.join(projectWith(LAMP_TEST), 'tests/hall.test.yaml'));
      assert.deepEqual(
        trace.map(({ data }) => data.payload),
        ['on', 'off'],
      );
    } finally {
      await session.close();
    }
  });

  it('are skipped with --tab if they are about another', async () => {
    const others = [mqttIn('door', 'door', ['bell']), mqttOut('bell', 'bell')].map((each) => ({
      ...each,
      z: 'porch',
    }));
    const flow = [...hall(), { id: 'porch', type: 'tab', label: 'Porch' }, ...others];
    const bell = '- name: bell\n  steps: [publish: { topic: door, payload: 1 }, expect: bell]\n';
    const result = await library.test(flow, path.join(projectWith(ON_TEST + bell), 'tests'), {
      tab: 'Porch',
      concurrency: 1,
    });
    assert.deepEqual([result.passed, result.scenarios.map(({ name }) => name)], [true, ['bell']]);
  });

  it('kill only what they state, alike when results are reused, narrowed or in shards', async () => {
    const folder = projectWith(ON_TEST);
    const [flow, tests] = ['flows.json', 'tests'].map((name) => path.join(folder, name));
    const mutate = (options) => library.mutate(flow, tests, { concurrency: 1, ...options });
    const cacheDir = path.join(folder, 'cache');
    const isOfTimer = ({ mutant }) => mutant.description.startsWith('`wait 2 min');
    const weak = await mutate({ cacheDir });
    assert.ok(weak.results.some(isOfTimer));
    assert.deepEqual([...new Set(weak.results.filter(isOfTimer).map(({ status }) => status))], ['Survived']);

    fs.writeFileSync(path.join(tests, 'hall.test.yaml'), `# The hall\n\n${ON_TEST}`);
    const { reused, total } = (await mutate({ cacheDir })).reuse;
    assert.ok(reused > 0 && reused === total, 'the results of a test that only moved are reused');

    fs.writeFileSync(path.join(tests, 'hall.test.yaml'), LAMP_TEST + ON_TEST);
    const plain = await mutate({ narrow: false });
    assert.ok(plain.score > weak.score);
    const again = await mutate({ cacheDir });
    assert.deepEqual(statusesOf(again), statusesOf(plain));

    for (const shard of ['1/2', '2/2'])
      await shakedown(['mutate', '--no-cache', '--shard', shard, '--out', 'shards'], folder);
    assert.deepEqual(statusesOf(library.merge(path.join(folder, 'shards'))), statusesOf(plain));
  });

  it('are what improve writes in a project of init, and kill what it says', async () => {
    const flow = [
      ...flowOf(
        hallNodes(),
        node('button', 'inject', { name: '', props: [{ p: 'payload' }], payload: '3', payloadType: 'num' }, [
          'twice',
        ]),
        fn('twice', 'return { payload: { min: msg.payload, max: msg.payload * 2 } };', ['shown']),
        node('shown', 'debug', { name: '', complete: 'payload' }),
      ),
      BROKER,
    ];
    const folder = folderWith({ 'flows.json': flow });
    const run = (...args) => shakedown([...args, '--concurrency', '1', '--json'], folder);
    await shakedown(['init'], folder);
    fs.rmSync(path.join(folder, 'tests/first.jsonl'));
    fs.writeFileSync(path.join(folder, 'tests/hall.test.yaml'), ON_TEST);
    const { scenarios, score } = JSON.parse((await run('improve', '--tries', '100')).stdout);
    assert.ok(scenarios.length > 0 && score.after > score.before);
    for (const { file } of scenarios)
      assert.match(fs.readFileSync(path.join(folder, file), 'utf8'), /^# To review[^]*exact: true/);
    assert.deepEqual(
      fs.readdirSync(path.join(folder, 'tests')).filter((name) => !name.endsWith('.test.yaml')),
      [],
    );
    const tested = await run('test');
    assert.equal(tested.code, 0, tested.stdout);
    assert.match(tested.stderr, /not reviewed yet/);
    assert.ok(JSON.parse((await run('mutate', '--no-cache')).stdout).score >= score.after);

    // The flow changes on purpose. Only the tests that nobody has reviewed follow it.
    const changed = JSON.stringify(flow).replace('* 2', '* 3').replace('"op1":"on"', '"op1":"up"');
    fs.writeFileSync(path.join(folder, 'flows.json'), changed);
    const failing = async (...args) =>
      JSON.parse((await run('test', ...args)).stdout).scenarios.flatMap(({ name, passed }) =>
        passed ? [] : name,
      );
    assert.ok((await failing()).length > 1);
    assert.deepEqual(await failing('--update'), ['motion turns the lamp on']);
    assert.deepEqual(await failing(), ['motion turns the lamp on']);
    assert.equal(fs.readFileSync(path.join(folder, 'tests/hall.test.yaml'), 'utf8'), ON_TEST);
  });
});

describe('the reported bugs that take a stated requirement', () => {
  const file = fromRoot('test/fixtures/reported-bugs.test.yaml');
  const tests = fs.readFileSync(file, 'utf8').split('\n\n');
  const cases = parseLines(fs.readFileSync(fromRoot('test/fixtures/reported-bugs.jsonl'), 'utf8'));

  for (const { name, buggy, fixed } of cases.filter(({ kind }) => kind === null)) {
    it(`${name} fails a test of at most ten lines, which its fix passes`, async () => {
      assert.ok(
        tests
          .find((test) => test.startsWith(`- name: ${name}\n`))
          .trim()
          .split('\n').length <= 10,
      );
      const passes = async (flow) => (await library.test(flow, `${file}#${name}`, { concurrency: 1 })).passed;
      assert.deepEqual([await passes(buggy), await passes(fixed)], [false, true]);
    });
  }
});
