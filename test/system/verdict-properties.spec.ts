// Harmless edits fail no test, and a test fails on every fault that a campaign says it catches.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import * as shakedown from '../../app';
import { applyMutant } from '../../lib/subjects/flow/model/edits';
import { flowOf, fn, node } from '../support/flows';
import { heating } from '../support/heating';
import { folderWith, fromRoot, parseLines } from '../support/paths';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 4);
const inject = (id, ...wires) => node(id, 'inject', { props: [{ p: 'payload' }], payload: '1' }, ...wires);

/** Messages carry ids and a node's name out, an error is approved, and a timer does work that nothing shows. */
const awkward = flowOf(
  inject('list', ['split', 'keep']),
  node('split', 'split', { splt: ',' }, ['parse', 'parts']),
  node('parts', 'debug', { complete: 'true' }),
  fn('parse', "if (msg.payload === 'x') throw new Error('no number');\nreturn null;", []),
  node('caught', 'catch', { scope: ['parse'] }, ['errors']),
  node('errors', 'debug', { complete: 'true' }),
  fn(
    'keep',
    "flow.set('last', msg.payload);\nif (msg.payload === '1,x') node.error('odd', null);\nreturn { payload: 1 };",
    [],
  ),
  node('tick', 'inject', { repeat: '60', props: [] }, ['quiet']),
  fn('quiet', 'for (let i = 0; i < 3; i++) context.set("i", i);'),
);

const SUITES = [
  ...parseLines(fs.readFileSync(fromRoot('test/cases/flows.jsonl'), 'utf8')).map(
    ({ name, flow, scenario, until }) => ({ name, flow, lines: [...scenario, { time: until }] }),
  ),
  { name: 'heating', flow: heating, lines: ['cold', 'warm'].map((channel, time) => ({ time, channel })) },
  {
    name: 'awkward',
    flow: awkward,
    lines: [
      { time: 0, control: { context: { flow: { last: 0 } }, tab: 'Tab' } },
      ...['1,2', '1,x'].map((payload) => ({ time: 0, channel: 'list', data: { payload } })),
      { time: 600_000 },
    ],
  },
];

const pick = (items, index) => items[index % items.length];
const changed = (flow, target, settings) =>
  flow.map((each) => (each === target ? { ...each, ...settings } : each));
const wired = (flow) => flow.filter(({ wires, type }) => wires && type !== 'subflow');

/** Each takes a flow, two random numbers and a fresh id. */
const EDITS = {
  move: (flow, at, to) => changed(flow, pick(wired(flow), at), { x: to % 900, y: at % 500 }),
  rename(flow, at, to, id) {
    // This flow puts out the name of a node, so there a new name is no harmless edit.
    if (JSON.stringify(flow).includes('source.name')) return flow;
    const name = pick(['', `new ${id}`, pick(wired(flow), to).name], to);
    return changed(flow, pick(wired(flow), at), { name });
  },
  renameTab: (flow, at, _, id) =>
    changed(
      flow,
      pick(
        flow.filter(({ type }) => type === 'tab'),
        at,
      ),
      { label: id },
    ),
  reorder: (flow, at, to) =>
    flow.toSpliced(at % flow.length, 1).toSpliced(to % flow.length, 0, pick(flow, at)),
  comment: (flow, at, _, id) => [
    ...flow,
    { id, type: 'comment', z: pick(wired(flow), at).z, name: pick(flow, at).name, x: 1, y: 1, wires: [] },
  ],
  addDebug(flow, at, to, id) {
    const source = pick(
      wired(flow).filter(({ wires }) => wires.length > 0),
      at,
    );
    const port = to % source.wires.length;
    const wires = source.wires.with(port, [id, ...source.wires[port]]);
    const debug = node(id, 'debug', { z: source.z, name: pick(wired(flow), to).name, complete: 'true' });
    return [...changed(flow, source, { wires }), debug];
  },
  removeDebug(flow, at) {
    const debugs = flow.filter(({ type, id }) => type === 'debug' && !id.startsWith('added'));
    return debugs.length > 1 ? flow.filter((each) => each !== pick(debugs, at)) : flow;
  },
};

for (const [index, { name, flow, lines }] of SUITES.entries()) {
  describe(`the approved suite of ${name}`, () => {
    const options = { concurrency: 1 };
    let folder;
    before(async () => {
      folder = folderWith({ 'test.jsonl': lines });
      assert.ok(
        (await shakedown.test(flow, folder, { ...options, update: true, acceptErrors: true })).passed,
      );
    });

    it('passes after harmless edits', async () => {
      const edit = fc.tuple(fc.constantFrom(...Object.keys(EDITS)), fc.nat(9999), fc.nat(9999));
      const property = fc.asyncProperty(fc.array(edit, { minLength: 12, maxLength: 30 }), async (edits) => {
        const after = edits.reduce(
          (before, [kind, at, to], count) => EDITS[kind](before, at, to, `added${count}`),
          flow,
        );
        const { scenarios } = await shakedown.test(after, folder, options);
        assert.deepEqual(scenarios[0].failures, []);
      });
      await fc.assert(property, { seed: 17 + index, numRuns: RUNS, endOnFailure: true });
    });

    it('fails on each mutant that it is said to detect', async () => {
      const { results } = await shakedown.mutate(flow, folder, options);
      const detected = results.filter(({ detections }) => detections.length > 0);
      // Each costs a new worker, so of the commonest kind of kill there is a sample.
      const ordinary = detected.filter(({ detections }) => detections[0].by === 'trace');
      const sample = fc.sample(fc.constantFrom(...ordinary), { seed: index, numRuns: RUNS });
      for (const { mutant } of new Set([...sample, ...detected.filter((each) => !ordinary.includes(each))])) {
        const passed = await shakedown.test(applyMutant(flow, mutant), folder, options).then(
          (result) => result.passed,
          (error) => (assert.ok(error instanceof shakedown.InputError, error), false),
        );
        assert.equal(passed, false, `${mutant.place}: ${mutant.description}`);
      }
    });
  });
}
