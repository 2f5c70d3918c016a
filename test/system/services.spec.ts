import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { seededRandom } from '../../lib/base/random/seeded';
import { runnerFor } from '../support/flows';
import { folderWith } from '../support/paths';
import { startScript } from '../support/processes';
import { familiesFor } from '../support/services/cases';
import { servicePackages } from '../support/services/packages';

const SEED = Number(process.env.SEED ?? 1);

/** Ids and times differ from run to run. Of the two records of a Telegram message, the payload is compared. */
const VARYING = /^(messageId|request_msgid|sentMessageId|message_id|date)$/;
const LEFT_OUT = /^(_msgid|_event|stack|source|nodeStatus|originalMessage|complete|code)$/;

function comparable(value) {
  const text = JSON.stringify(value, (key, part) => {
    if (LEFT_OUT.test(key)) return undefined;
    if (VARYING.test(key)) return 'some';
    // A crash is worded by JavaScript or by a library, and Telegram's errors quote the whole message.
    if (key === 'error') {
      const words = `${part.name ?? ''} ${part.message ?? part}`.trim();
      return /Cannot |undefined|null|not set|not text|not a function|JSON|of range\.|Data for item/.test(
        words,
      )
        ? 'crash'
        : words.replace(/^(Error:? )+|\r[^]*/g, '');
    }
    return part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part;
  });
  return text;
}

/** A tab for each case, with a debug node on each output, and for Catch and Complete. */
function tabOf({ id, nodes, configs }) {
  const show = (name) => ({ id: name, z: id, x: 0, y: 0, type: 'debug', complete: 'true', wires: [] });
  const wired = (node, outputs) => [
    { name: node.id, ...node, z: id, x: 0, y: 0, wires: outputs.map((name) => [name]) },
    ...outputs.map(show),
  ];
  const tell = (type, func) => [
    {
      id: `${id} ${type}`,
      z: id,
      x: 0,
      y: 0,
      type,
      scope: nodes.map((node) => node.id),
      wires: [[`${id} ${type} f`]],
    },
    ...wired({ id: `${id} ${type} f`, type: 'function', func, outputs: 1 }, [`${id} ${type}:`]),
  ];
  return [
    { id, type: 'tab', label: id },
    ...configs,
    ...nodes.flatMap((node) => wired(node, [`${node.id}:1`, `${node.id}:2`])),
    ...tell('catch', 'return { error: msg.error.message }'),
    ...tell('complete', 'return {}'),
  ];
}

describe(`mocks of devices and services beside the real packages (SEED=${SEED})`, () => {
  const families = familiesFor(seededRandom(SEED, 'services'));
  const cases = Object.entries(families).flatMap(([family, { count, draw }]) =>
    Array.from({ length: count }, (_, index) => {
      const id = `${family.replace('-', '')}${index}_`;
      return { family, ...JSON.parse(JSON.stringify(draw(id, index))), id: `${id}tab` };
    }),
  );
  const flow = cases.flatMap(tabOf);
  const steps = cases.flatMap(({ family, steps }) => steps.map((step) => ({ ...step, family })));
  const configOf = (id) => flow.find((node) => node.id === id);
  const run = runnerFor(flow);
  let mocked, live, mockErrors;

  before(async function () {
    this.timeout(600_000);
    const packages = servicePackages();
    const { trace, errors } = await run([
      ...cases.flatMap(({ scripts = [] }) => scripts.map((script) => ({ time: 0, ...script }))),
      ...steps.map(({ channel, data }, index) => ({ time: index + 1, channel, data })),
    ]);
    mockErrors = errors;
    mocked = steps.map(({ channel: id, family }, index) =>
      trace
        .filter(({ time }) => time === index + 1)
        .flatMap(({ channel, data }) =>
          /:\d?$/.test(channel)
            ? [{ channel, data }]
            : families[family].wire(data, configOf(id)).map((sent) => ({ channel: 'wire', data: sent })),
        ),
    );
    const userDir = folderWith();
    const bots = flow.filter(({ type }) => type === 'telegram bot');
    const credentials = Object.fromEntries(bots.map(({ id }) => [id, { token: id }]));
    const waited = steps.map((step, index) => ({ ...step, expected: mocked[index].length }));
    const job = folderWith({ 'job.json': { packages, userDir, flow, credentials, steps: waited } });
    const script = startScript([require.resolve('../support/services/live'), path.join(job, 'job.json')]);
    assert.equal(await script.exited, 0, script.output);
    const [startUp, ...results] = JSON.parse(fs.readFileSync(path.join(userDir, 'results.json'), 'utf8'));
    assert.deepEqual(startUp, []);
    live = results;
  });

  for (const family of Object.keys(families)) {
    it(`${family}: sends, refuses and raises the same`, () => {
      const own = [...steps.keys()].filter((index) => steps[index].family === family);
      const listed = (events) =>
        events
          .filter(({ channel }) => channel !== 'logged')
          .map(comparable)
          .sort();
      const differences = own.flatMap((index) => {
        const { channel, data } = steps[index];
        const [real, mock] = [listed(live[index]), listed(mocked[index])];
        if (String(real) === String(mock)) return [];
        const only = (some, others) =>
          some.filter((one) => some.length !== others.length || !others.includes(one)).join('\n        ');
        return `${JSON.stringify(configOf(channel))}\n  given ${JSON.stringify(data)}\n  real  ${only(real, mock)}\n  mock  ${only(mock, real)}`;
      });
      assert.ok(
        differences.length === 0,
        `${differences.length} of ${own.length} differ\n${differences.slice(0, 4).join('\n')}`,
      );
      assert.ok(
        own.filter((index) => live[index].length > 0).length > own.length / 4,
        'most steps did nothing',
      );
    });
  }

  it('logs an error that no Catch node gets from the same nodes', () => {
    const logged = live.flat().filter(({ channel }) => channel === 'logged');
    assert.ok(logged.length > 0);
    assert.deepEqual(
      new Set(mockErrors.map(({ element }) => element)),
      new Set(logged.map(({ data }) => data.id)),
    );
  });
});
