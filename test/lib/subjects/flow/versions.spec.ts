import assert from 'node:assert/strict';
import { shuffled } from '../../../../lib/base/random/draws';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { compareFlows } from '../../../../lib/subjects/flow/versions';
import { flowOf, fn, node } from '../../../support/flows';
import { editedHarmlessly, HARMLESS, withNewIds } from '../../../support/harmless-edits';
import { edited, HOUSE, listen, REPORTED_BUGS, through } from '../../../support/versions';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 6);

const compare = (old, now, tab) =>
  compareFlows(
    { old: { name: 'old', text: JSON.stringify(old) }, new: { name: 'new', text: JSON.stringify(now) } },
    tab,
  );
const editsOf = (...flows) => compare(...flows).edits.map(({ element, change }) => `${element} ${change}`);
/** A new order is only tried, and is no edit by itself. */
const realEdits = (...flows) => compare(...flows).edits.filter(({ change }) => change !== 'reordered');

describe('two versions of a flow', () => {
  it('have no edit after any mix of harmless ones', () => {
    for (const [at, flow] of [HOUSE, HOUSE, HOUSE, ...REPORTED_BUGS.map(({ fixed }) => fixed)].entries())
      for (let seed = 0; seed < RUNS; seed++) {
        const harmless = editedHarmlessly(flow, seededRandom(seed, `flow ${at}`));
        assert.deepEqual(realEdits(flow, harmless.flow), [], `flow ${at}, seed ${seed}: ${harmless.names}`);
      }
  });

  it('have just the one real edit among harmless ones', () => {
    const others = Object.entries(HARMLESS).filter(([name]) => name !== 'a debug node');
    for (const id of ['times', 'hall check', 'loft check', 'limit'])
      for (let seed = 0; seed < RUNS; seed++) {
        const { flow } = editedHarmlessly(
          edited(HOUSE, id, { func: 'return 7;' }),
          seededRandom(seed, id),
          others,
        );
        const meant = flow.find(({ func }) => func?.includes('return 7'));
        assert.deepEqual(
          realEdits(HOUSE, flow).map(({ element, settings }) => [element, settings]),
          [[meant.id, ['code']]],
          `${id}, seed ${seed}`,
        );
      }
  });

  it('tell two tabs apart that were the same until one was edited', () => {
    const chain = through('return msg;').slice(0, -1);
    const twins = [...chain, ...withNewIds(chain, (at) => `copy ${at}`)].map((each) =>
      each.type === 'tab' ? { ...each, label: each.id } : each,
    );
    for (const [id, at] of [
      ['decide', 2],
      ['copy 2', 6],
    ])
      assert.deepEqual(
        editsOf(
          twins,
          withNewIds(edited(twins, id, { func: '' }), (place) => `n${place}`),
        ),
        [`n${at} changed`],
      );
  });

  it('tell buttons apart by the edited code that they lead to', () => {
    const rooms = ['hall', 'loft', 'shed'];
    const flow = (first) =>
      flowOf(
        rooms.flatMap((room) => [
          node(`${room} button`, 'inject', { name: '' }, [room]),
          { ...fn(room, `${first} return { topic: "${room}" };`, ['out']), name: '' },
        ]),
        node('out', 'mqtt out'),
      );
    const now = withNewIds(flow('node.status({});').reverse(), (at) => `n${at}`);
    const old = JSON.parse(compare(flow(''), now).sources.old.text);
    for (const { id, func } of now.filter(({ type }) => type === 'function'))
      assert.ok(func.endsWith(old.find((each) => each.id === id).func));
    assert.deepEqual(
      realEdits(flow(''), now).map(({ settings }) => settings),
      [['code'], ['code'], ['code']],
    );
  });

  it('are matched when the same ids have gone to other nodes', () => {
    const ids = shuffled(
      seededRandom(1, 'ids'),
      HOUSE.map(({ id }) => id),
    );
    assert.deepEqual(
      editsOf(
        HOUSE,
        withNewIds(HOUSE, (at) => ids[at]),
      ),
      [],
    );
  });

  it('keep a text that is an id only by chance', () => {
    const { sources } = compare(
      HOUSE,
      withNewIds(HOUSE, (at) => `n${at}`),
    );
    assert.ok(
      JSON.parse(sources.old.text).some(({ type, topic }) => type === 'mqtt out' && topic === 'errors'),
    );
  });

  it('differ where code names an id that the import has changed', () => {
    const flow = flowOf(
      fn('a', 'msg.target = "0123456789abcdef";\nreturn msg;'),
      node('0123456789abcdef', 'link in'),
    );
    assert.deepEqual(
      editsOf(
        flow,
        withNewIds(flow, (at) => `${at}`.padStart(16, 'f')),
      ),
      ['fffffffffffffff1 changed'],
    );
  });

  it('take code by its syntax', () => {
    const same = (one, other) => editsOf(through(one), through(other)).length === 0;
    assert.ok(same('if (a) return {b: "c"};', "if ((a)) {\n  return { 'b': 'c' } // why\n}"));
    assert.ok(!same('return "a b";', 'return "a  b";'));
    assert.ok(!same('return /a b/;', 'return /ab/;'));
    assert.ok(!same('return msg;', 'return\nmsg;'));
    assert.ok(!same('if (a) { if (b) c(); } else d();', 'if (a) if (b) c(); else d();'));
    assert.ok(!same('return { start: 1 };', 'return { start: 2 };'));
  });

  it('take JSON and JSONata without their spacing', () => {
    const setting = (to, tot) =>
      flowOf(node('set', 'change', { rules: [{ t: 'set', p: 'payload', to, tot }] }));
    assert.deepEqual(editsOf(setting('{"a":1}', 'json'), setting('{\n  "a": 1\n}', 'json')), []);
    assert.deepEqual(editsOf(setting('a>=1?"x":b', 'jsonata'), setting('a >= 1 ? "x" : b', 'jsonata')), []);
    assert.deepEqual(editsOf(setting('"a b"', 'jsonata'), setting('"ab"', 'jsonata')), ['set changed']);
  });

  it('count a name that the flow reads', () => {
    const flow = through('msg.topic = node.name;\nreturn msg;');
    assert.deepEqual(editsOf(flow, edited(flow, 'decide', { name: 'other' })), ['decide changed']);
    const sorting = through("if (msg.error.source.name === 'heater') return msg;");
    assert.deepEqual(editsOf(sorting, edited(sorting, 'heater', { name: 'other' })), ['heater changed']);
    assert.deepEqual(editsOf(sorting, edited(sorting, 'reading', { name: 'other' })), []);
    const byName = edited(HOUSE, 'ask', { linkType: 'dynamic' });
    assert.deepEqual(editsOf(byName, edited(byName, 'routine', { name: 'other' })), ['routine changed']);
  });

  it('count the order of wires, and of nodes that one message sets off', () => {
    assert.deepEqual(editsOf(HOUSE, edited(HOUSE, 'meter', { wires: [['triple', 'double']] })), [
      'meter rewired',
    ]);
    const [one, other, apart] = [listen('one', 'a/b'), listen('other', 'a/#'), listen('apart', 'c')];
    assert.deepEqual(editsOf(flowOf(one, other, apart), flowOf(apart, one, other)), []);
    assert.deepEqual(editsOf(flowOf(one, other), flowOf(other, one)), ['other reordered', 'one reordered']);
  });

  it('count a node that is switched off as removed', () => {
    assert.deepEqual(editsOf(HOUSE, edited(HOUSE, 'power', { d: true })), ['here rewired', 'power removed']);
  });

  it('know where an edit of a shared setting takes effect', () => {
    const at = (id, settings) => compare(HOUSE, edited(HOUSE, id, settings)).edits.flatMap((edit) => edit.at);
    assert.deepEqual(at('double', { env: [] }), ['double', 'times']);
    assert.deepEqual(at('other', { env: [{ name: 'A', value: '1' }] }), [
      'here',
      'power',
      'routine',
      'limit',
      'back',
    ]);
    assert.ok(at('broker', { port: '1884' }).includes('power'));
  });

  it('have only the edits that bear on the tab under test', () => {
    const now = edited(edited(HOUSE, 'power', { topic: 'other' }), 'limit', { func: '' });
    assert.deepEqual(editsOf(HOUSE, now, 'Tab'), ['limit changed']);
  });
});
