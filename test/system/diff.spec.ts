import assert from 'node:assert/strict';
import { diff } from '../../app';
import { seededRandom } from '../../lib/base/random/seeded';
import { flowOf, fn, node } from '../support/flows';
import { editedHarmlessly, HARMLESS } from '../support/harmless-edits';
import { parseLines } from '../support/paths';
import { BROKER, edited, HOUSE, listen, publish, seenBy, through } from '../support/versions';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 2);

const compare = (old, now, options = {}) => diff(old, now, { tries: 120, ...options });
const summariesOf = async (...given) => (await compare(...given)).differences.map(({ summary }) => summary);
const above = (limit) => through(`return { payload: msg.payload > ${limit} ? "off" : "on" };`);
const timer = (duration) =>
  edited(through(''), 'decide', {
    ...{ type: 'trigger', op1: 'on', op2: 'off', op1type: 'str', op2type: 'str', duration, units: 'min' },
  });

describe('diff', () => {
  it('gives the range in which a threshold moved', async () => {
    const { differences, edited: edits } = await compare(above(21), above(23.5));
    assert.deepEqual(
      differences.map(({ node: id, place, causes }) => [id, place, causes]),
      [['heater', 'Tab › heater', ['decide']]],
    );
    assert.match(
      differences[0].summary,
      /it sends on, and sent off\. .* room\/temp is above 21 and at most 23\.5$/,
    );
    assert.equal(parseLines(differences[0].text).filter(({ data }) => data).length, 1);
    assert.deepEqual(
      edits.map(({ node: id, reached }) => [id, reached]),
      [['decide', true]],
    );
  });

  it('says when a timer fires, beside when it did', async () => {
    const [first] = await summariesOf(timer('2'), timer('3'));
    assert.match(first, /it sends off to room\/heater 3 min later, and did 2 min later/);
  });

  it('puts outputs before errors, and debug nodes last', async () => {
    const flow = (func) =>
      flowOf(
        listen('in', 'a', 'decide'),
        fn('decide', func, ['shown', 'out']),
        node('shown', 'debug'),
        publish('out', 'b'),
        BROKER,
      );
    const { differences } = await compare(
      flow('return msg;'),
      flow('if (msg.payload === 7) null.x;\nreturn msg;'),
    );
    assert.deepEqual(
      differences.map(({ node: id, kind }) => `${kind} ${id}`),
      ['output out', 'error decide', 'debug shown'],
    );
    assert.match(differences[1].summary, /it fails with TypeError.*, and did not/);
  });

  it('takes code that does not compile for a new error', async () => {
    const summaries = await summariesOf(above(21), through('return {;'), { tries: 20 });
    assert.match(summaries[0], /it fails with SyntaxError.*, and did not/);
  });

  it('finds what takes a bad day, and says so', async () => {
    const counting = (store) =>
      through(
        `const count = (flow.get("count", "${store}") ?? 0) + 1;\nflow.set("count", count, "${store}");\nreturn { payload: count };`,
      );
    const { differences } = await compare(counting('memory'), counting('file'));
    assert.deepEqual(
      differences.map(({ needs }) => needs),
      [['a restart']],
    );
  });

  it('follows an edit through context to another source', async () => {
    const flow = (factor) =>
      through(
        'return { payload: flow.get("target") };',
        listen('knob', 'room/target', 'keep'),
        fn('keep', `flow.set("target", msg.payload * ${factor});`),
      );
    const [{ node: id, causes }] = (await compare(flow(1), flow(2))).differences;
    assert.deepEqual([id, causes], ['heater', ['keep']]);
  });

  it('gives each version its own scenario where no name means one node in both', async () => {
    const flow = (payload) =>
      flowOf(
        node('button', 'inject', { name: '', payload, payloadType: 'str' }, ['out']),
        publish('out', 'b'),
        BROKER,
      );
    const [old, now] = [flow('a'), HARMLESS['an export and import'](flow('b'), seededRandom(1, 'ids'))];
    const [{ texts }] = (await compare(old, now, { tries: 20 })).differences;
    const sent = await Promise.all([seenBy(old, [texts.old]), seenBy(now, [texts.new])]);
    assert.deepEqual(
      sent.map(([seen]) => seen.sent[0][1].payload),
      ['a', 'b'],
    );
  });

  it('says that a route which has moved no longer answers, and where it does', async () => {
    const route = (url) =>
      flowOf(node('ask', 'http in', { url, method: 'get' }, ['answer']), node('answer', 'http response'));
    const { differences } = await compare(route('/old'), route('/new'), { tries: 20 });
    const summaries = differences.map(({ summary }) => summary).join('\n');
    assert.match(summaries, /\/new.*and sent nothing/);
    assert.match(summaries, /\/old.*it sends nothing/);
  });

  it('compares a version that reads a file with one that has no file node', async () => {
    const reading = through(
      'return msg;',
      node('read', 'file in', { filename: '/limit', format: 'utf8' }, ['heater']),
    );
    const now = edited(reading, 'decide', { wires: [['read']] });
    const [{ node: id, texts }] = (await compare(through('return msg;'), now, { tries: 20 })).differences;
    assert.equal(id, 'heater');
    assert.notDeepEqual(await seenBy(through('return msg;'), [texts.old]), await seenBy(now, [texts.new]));
  });

  it('takes all of a new file as new', async () => {
    assert.match((await summariesOf([], above(21), { tries: 20 }))[0], /and sent nothing/);
  });

  it('has the findings of scan that only the new version has', async () => {
    const flow = (reading) =>
      through(
        `if (msg.payload > 30) return { payload: ${reading} };`,
        listen('old in', 'old', 'old bug'),
        fn('old bug', 'return { payload: msg.payload * "x" };', ['heater']),
      );
    const { differences } = await compare(flow('msg.payload'), flow('msg.payload * undefined'));
    const findings = differences.filter(({ kind }) => kind === 'finding');
    assert.deepEqual(
      findings.map(({ node: id }) => id),
      ['decide'],
    );
    assert.match(findings[0].summary, /bad-value.*NaN/);
  });

  it('says which edit it never reached', async () => {
    const flow = (payload) =>
      through('return msg;', fn('idle', `return { payload: ${payload} };`, ['heater']));
    const { differences, proved, edited: edits } = await compare(flow(1), flow(2), { tries: 20 });
    assert.deepEqual([differences, proved, edits.map(({ reached }) => reached)], [[], false, [false]]);
  });

  it('gives the same result for the same seed and tries, with any number of workers', async () => {
    const [one, other] = [2, 4].map((concurrency) =>
      compare(above(21), above(25), { tries: 60, concurrency }),
    );
    assert.deepEqual(await one, await other);
  });

  describe('finds nothing', () => {
    const quiet = async (old, now, what?) => {
      const { differences, proved } = await compare(old, now);
      assert.deepEqual([differences.map(({ summary }) => summary), proved], [[], false], what);
    };

    it('after code is rewritten to do the same, among harmless edits', async () => {
      const rewritten = edited(HOUSE, 'limit', {
        func: 'const { payload } = msg;\nmsg.payload = Math.min(1500, payload);\nnode.send(msg);',
      });
      for (let seed = 0; seed < RUNS; seed++) {
        const { flow, names } = editedHarmlessly(rewritten, seededRandom(seed, 'house'));
        await quiet(HOUSE, flow, `seed ${seed}: ${names}`);
      }
    });

    it('where only the random numbers, message ids or clock readings are drawn otherwise', async () => {
      const sends =
        'return { payload: { id: RED.util.generateId(), on: Math.random() < 0.5, n: Math.random(), at: Date.now() } };';
      await quiet(through(sends), through(`Math.random(); Date.now(); RED.util.generateId();\n${sends}`));
    });

    it('where an output is split in two that send the same', async () => {
      const split = through(
        'return msg.payload > 21 ? [{ payload: "off" }, null] : [null, { payload: "on" }];',
        publish('second', 'room/heater'),
      );
      await quiet(above(21), edited(split, 'decide', { outputs: 2, wires: [['heater'], ['second']] }));
    });

    it('where an error only quotes other code', async () => {
      await quiet(
        through('const a = msg.payload;\na.b.c();'),
        through('\n\nconst reading = msg.payload;\nreading.b.c();'),
      );
    });
  });

  it('sees through random numbers to a change of their range', async () => {
    const drawing = (least) => through(`return { payload: ${least} + Math.random() * 10 };`);
    assert.equal((await summariesOf(drawing(0), drawing(50), { tries: 20 })).length, 1);
  });
});
