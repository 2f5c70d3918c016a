import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as library from '../../../app';
import { EXAMPLE_3, withFields } from '../../lib/generate/support';
import { shakedown } from '../../support/cli';
import { folderWith, fromRoot, parseLines } from '../../support/paths';

/** Example 1 of the same paper. */
const EXAMPLE_1 = `select * from TemperatureEvent match_recognize (
  measures A as temp1, B as temp2 pattern (A B) define A as A.temperature > 400, B as B.temperature > 400)`;
const STEADY =
  '<custom_conditions simulations="1"><rules><rule weight="0" value="7"/></rules></custom_conditions>';
const BEHAVING = withFields('<field name="v" type="Float" custom_behaviour="steady.xml"/>', 2);
const assertHas = (values, wanted) =>
  assert.deepEqual(
    wanted.filter((value) => !values.includes(value)),
    [],
  );

describe('shakedown generate', () => {
  it("aims the paper's Example 3 at its Example 1, in a scenario that runs", async () => {
    const folder = folderWith({ 'events.xml': EXAMPLE_3, 'query.epl': EXAMPLE_1 });
    const made = await shakedown(
      ['generate', 'events.xml', '--format', 'scenario', '--for', 'query.epl', '--count', '20'],
      folder,
    );
    assert.deepEqual([made.code, made.stderr], [0, '']);
    const lines = parseLines(made.stdout);
    assertHas(
      lines.map(({ data }) => data.temperature),
      [399.9, 400, 400.1],
    );
    const { trace } = await library.run(path.join(folder, 'query.epl'), lines);
    assert.ok(trace.length >= 2);
  });

  it('finds a behaviour beside the definition, and fills --until from --start', async () => {
    const folder = folderWith({ 'sub/d.xml': BEHAVING, 'sub/steady.xml': STEADY });
    const flags =
      '--format scenario --topic t --interval 1min --until 150s --start 2024-06-01T10:00 --timezone Europe/Rome';
    const { stdout } = await shakedown(['generate', 'sub/d.xml', ...flags.split(' ')], folder);
    const data = { topic: 't', payload: { v: 7 } };
    assert.deepEqual(parseLines(stdout), [
      ...['00', '01', '02'].map((minute) => ({ time: `2024-06-01T08:${minute}:00.000Z`, data })),
      { time: '2024-06-01T08:02:30.000Z' },
    ]);
  });

  it('prints nothing for a wrong definition but its line and the cause', async () => {
    const { code, stdout, stderr } = await shakedown(
      ['generate', 'd.xml'],
      folderWith({ 'd.xml': BEHAVING }),
    );
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /^d\.xml:3:30: .*steady\.xml: no such file/);
  });

  it('infers a definition from a recording', async () => {
    const folder = folderWith({ 'hall.csv': 'time;temp\n2024-01-01 10:00;20,5\n2024-01-01 10:01;22,25\n' });
    const { stdout } = await shakedown(['generate', '--infer', 'hall.csv'], folder);
    assert.match(
      stdout,
      /<event_type name="hall">[^]*"temp" type="Float" min="20.50" max="22.25" precision="2"/,
    );
  });
});

describe("the library's generate", () => {
  it('takes behaviours as text, and gives the same events each time', async () => {
    const generated = await library.generate({ xml: BEHAVING }, { behaviours: { 'steady.xml': STEADY } });
    assert.deepEqual([...generated.events()], [{ v: 7 }, { v: 7 }]);
    assert.equal([...generated.text('csv')].join(''), 'v\n7\n7\n');
    await assert.rejects(library.generate({ xml: BEHAVING }), /definition:3:30: .*"behaviours"/);
  });

  it("aims at a flow's switch, through its generator node", async () => {
    const flow = JSON.parse(fs.readFileSync(fromRoot('examples/Generate events.json'), 'utf8'));
    const xml = flow.find(({ type }) => type === 'shakedown-generator').definition;
    const generated = await library.generate({ xml }, { for: flow });
    const { trace } = await library.run(flow, [...generated.scenario()]);
    const on = (name) =>
      trace.filter(({ channel }) => channel === name).map(({ data }) => data.payload.celsius);
    assert.deepEqual([generated.warnings, on('readings').length], [[], 20]);
    assertHas(on('too warm'), [-17.9]);
    assertHas(on('cold enough'), [-18, -18.1]);
  });
});
