import assert from 'node:assert/strict';
import { delimiterOf } from '../../../../../lib/subjects/flow/node-types/sockets';
import path from 'node:path';
import { bundledExamples } from '../../../../support/bundled-examples';
import { runnerFor } from '../../../../support/flows';

const examples = bundledExamples();

const EVENTS = {
  inject: () => ({}),
  'http in': ({ url }) => ({ url: url.replace(/:\w+/g, 'Ada') }),
  'tcp in': (node) => ({ payload: `hello${delimiterOf(node)}` }),
  'udp in': () => ({ payload: 'hello' }),
  'websocket in': () => ({ payload: 'hello' }),
};
const REPLIES = { 'http request': '{"hello": 1}', 'tcp request': 'hello\n', exec: 'hello' };

describe("Node-RED's bundled examples", () => {
  const flow = examples.flatMap(({ nodes }) => nodes);
  const run = runnerFor(flow);
  const replies = flow
    .filter(({ type }) => type in REPLIES)
    .map(({ id, type }) => ({ time: 0, channel: id, control: { reply: { payload: REPLIES[type] } } }));
  // Each example presses its buttons in turn, a second apart, and then again, as one may set the stage for another.
  const presses = examples
    .flatMap(({ nodes }) =>
      [...nodes, ...nodes]
        .filter(({ type }) => type in EVENTS)
        .map((node, index) => ({
          time: 1000 * (index + 1),
          channel: node.id,
          data: EVENTS[node.type](node),
        })),
    )
    .sort((a, b) => a.time - b.time);
  const play = () => run([...replies, ...presses], { until: 90_000 });
  const fileOf = (channel) =>
    examples.find(({ nodes }) => nodes.some(({ id, name }) => id === channel || name === channel)).file;
  let first;
  before(async () => {
    first = await play();
  });

  it('all run to their end, with no node of an unknown type', () => {
    assert.equal(examples.length, 113);
    assert.deepEqual(first.failures, []);
    assert.deepEqual(
      first.warnings.filter((warning) => !warning.includes('log events')),
      [],
    );
  });

  it('each give output, but for one that only sets a status and one that needs a settings.js', () => {
    const heard = new Set([...new Set(first.trace.map(({ channel }) => channel))].map(fileOf));
    assert.deepEqual(
      examples
        .map(({ file }) => file)
        .filter((file) => !heard.has(file))
        .map((file) => path.basename(file)),
      ['07 - Showing status information.json', '08 - Using external modules.json'],
    );
  });

  it('raise no errors but those that they demonstrate', () => {
    assert.deepEqual(
      first.errors.map(({ element, message }) => [path.basename(fileOf(element)), message]).sort(),
      [
        ['03 - Validate input JSON string.json', 'JSON Schema error: data/price must be number'],
        ['04 - Logging events.json', 'Oh no, something bad happened'],
        // As on any Node-RED whose settings.js does not supply `os`.
        [
          '08 - Using external modules.json',
          "TypeError: Cannot read properties of undefined (reading 'hostname')",
        ],
      ],
    );
  });

  it('give the same trace twice', async () => {
    assert.deepEqual((await play()).trace, first.trace);
  });
});
