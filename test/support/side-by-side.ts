// Runs one flow on a live Node-RED and on the mocks, step by step, and compares what its taps see.
import assert from 'node:assert/strict';
import { openPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import fs from 'node:fs';
import path from 'node:path';
import { flowOf, fn, node, scenarioOf, subjectOf } from './flows';
import { folderWith, parseLines } from './paths';
import { until } from './processes';

/** `SEED=7` tries other cases. */
export const SEED = Number(process.env.SEED ?? 1);
/** On the virtual clock: longer than any wait to reconnect. */
const STEP = 11_000;

/** A node that notes what `expression` gives for each message. */
export const tap = (id, expression) =>
  fn(
    id,
    `const text = JSON.stringify([${JSON.stringify(id)}, ${expression}]); node.log('@@' + text); return { payload: text };`,
    ['seen'],
  );

/** Taps for the statuses and the errors of some nodes. */
export const watchers = (id, scope) => [
  node(`${id} status`, 'status', { scope }, [`${id} shows`]),
  tap(`${id} shows`, '[msg.status.text, msg.status.fill, msg.status.shape, msg.status.event]'),
  node(`${id} catch`, 'catch', { scope }, [`${id} fails`]),
  tap(`${id} fails`, 'msg.error.source.id'),
];

/** A node that sends `messages[step]`, where there is one. */
export const feeder = (id, messages, target) =>
  fn(`feed ${id}`, `return ${JSON.stringify(messages)}[msg.payload] ?? null;`, [target]);

function byTap(texts, tidy) {
  const taps = {};
  for (const [id, value] of texts.map((text) => JSON.parse(text))) (taps[id] ??= []).push(value);
  const tidied = Object.entries(taps).map(([id, values]) => [id, tidy(values, id)]);
  return Object.fromEntries(tidied.filter(([, values]) => values.length > 0));
}

async function runMocks(flow, steps, env) {
  const lines = steps.flatMap((events, step) =>
    [{ channel: 'step', data: { payload: step } }, ...events].map((line) => ({
      time: (step + 1) * STEP,
      ...line,
    })),
  );
  const pool = openPool({ subject: subjectOf(flow), concurrency: 1 });
  const saveTrace = path.join(folderWith(), 'trace');
  const settings = { ...DEFAULT_SETTINGS, env, until: (steps.length + 1) * STEP - 1 };
  await pool.run({ scenario: scenarioOf(lines), settings, saveTrace }).finally(() => pool.close());
  return parseLines(fs.readFileSync(saveTrace, 'utf8')).filter(({ channel }) => channel === 'seen');
}

/**
 * `steps` has the scenario's further lines for each step, and `play` does one of them in the real world.
 * `tidy` takes out of a tap's values what depends on real time. Resolves to the number of values that agreed.
 */
export async function compare(red, nodes, steps, { play, ready, tidy = (values) => values } = {}) {
  const feeders = nodes.filter(({ id }) => id.startsWith('feed ')).map(({ id }) => id);
  const flow = flowOf(nodes, node('step', 'inject', { props: [] }, feeders), node('seen', 'debug'));
  const trace = await runMocks(flow, steps, { PORT: new URL(red.origin).port });
  const mocked = (step) =>
    byTap(
      trace.filter(({ time }) => time < (step + 2) * STEP).map(({ data }) => data.payload),
      tidy,
    );

  const start = red.script.output.length;
  const live = () =>
    byTap(
      [...red.script.output.slice(start).matchAll(/@@(.*)\n/g)].map(([, text]) => text),
      tidy,
    );
  const agreeAfter = async (step) => {
    const expected = mocked(step);
    const hasAll = (seen) =>
      Object.entries(expected).every(([id, values]) => seen[id]?.length >= values.length);
    await until(() => hasAll(live()), 60_000).catch(() => {});
    await red.wait(200);
    const seen = live();
    const differences = Object.keys({ ...seen, ...expected }).flatMap((id) => {
      try {
        return assert.deepEqual(expected[id], seen[id]) ?? [];
      } catch {
        const stem = id.split(' ')[0];
        const own = nodes.filter(
          (other) => other.id.split(' ').includes(stem) && !/node\.log/.test(other.func) && !other.scope,
        );
        const events = steps.map((lines) => lines.filter(({ channel }) => channel?.split(' ')[0] === stem));
        const details = {
          real: seen[id],
          mock: expected[id],
          nodes: own.map(({ func, ...rest }) => func ?? { ...rest, z: undefined, wires: undefined }),
          events,
        };
        return [
          id,
          ...Object.entries(details).map(([name, value]) => `  ${name}: ${JSON.stringify(value)}`),
        ].join('\n');
      }
    });
    assert.ok(
      differences.length === 0,
      `seed ${SEED}, after step ${step}:\n${differences.slice(0, 5).join('\n')}`,
    );
  };

  await red.deploy(flow);
  await ready?.();
  await agreeAfter(-1);
  for (const [step, lines] of steps.entries()) {
    await red.post('/inject/step', { __user_inject_props__: [{ p: 'payload', v: String(step), vt: 'num' }] });
    for (const line of lines) await play(line);
    await agreeAfter(step);
  }
  return Object.values(live()).flat().length;
}
