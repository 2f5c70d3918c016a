import assert from 'node:assert/strict';
import { editsSince } from '../../app/subjects/edits';
import { flowOf, fn, node } from '../support/flows';

const compare = (kind, name, now, earlier) =>
  editsSince({ kind, source: { name, text: now } }, { name, text: earlier });

describe('the edits since an earlier version', () => {
  const port = (x) => ({ id: 'sub', type: 'subflow', name: 'sub', in: [{ x, y: x, wires: [] }], out: [] });
  const earlier = flowOf(fn('a', 'return msg;', ['b']), node('b', 'ui_button', { icon: 'on' }), port(1));
  const editedIn = async (flow) => {
    const edits = await compare('flow', 'flows.json', JSON.stringify(flow), JSON.stringify(earlier, null, 2));
    const ids = flow.map(({ id }) => id).filter((element) => edits.holds({ element }));
    assert.equal(edits.count, ids.length);
    return ids;
  };
  const [tab, a, b] = earlier;

  it("leave out a flow's layout", async () => {
    const moved = Object.fromEntries(
      Object.entries({ ...a, x: 9, icon: 'i', info: 'why', g: 'frame' }).reverse(),
    );
    const frame = { id: 'frame', type: 'group', z: 'tab', nodes: ['a'], style: {} };
    assert.deepEqual(await editedIn([port(7), b, moved, frame, node('c', 'comment'), tab]), []);
  });

  it('have the nodes that are new, or have other settings, wires or variables', async () => {
    assert.deepEqual(await editedIn([tab, { ...a, func: '' }, b, fn('c', '')]), ['a', 'c']);
    assert.deepEqual(await editedIn([tab, { ...a, wires: [[]] }, { ...b, icon: 'off' }]), ['a', 'b']);
    const scope = { id: 'scope', type: 'group', z: 'tab', env: [{ name: 'N', value: '1' }] };
    assert.deepEqual(await editedIn([tab, { ...a, g: 'scope' }, b, scope]), ['a', 'scope']);
  });

  it('have the EPL statements with other words', async () => {
    const now = '// new\nselect b from T;\nSELECT  a\n from T';
    const edits = await compare('epl', 'q.epl', now, 'select a from T; select c from T');
    const holds = (text) => edits.holds({ start: now.indexOf(text) });
    assert.deepEqual([edits.count, holds('b from'), holds('a\n')], [1, true, false]);
    await assert.rejects(compare('epl', 'q.epl', now, 'select from from'), /^InputError: q.epl:1:/);
  });

  it('take a model as one part', async () => {
    const machine = (target) => ({
      initial: 'a',
      states: { a: { on: { go: 'b' } }, b: { on: { go: target } } },
    });
    const count = async (target) =>
      (
        await compare(
          'graph',
          'm.json',
          JSON.stringify(machine(target)),
          JSON.stringify(machine('a'), null, 2),
        )
      ).count;
    assert.deepEqual([await count('a'), await count('b')], [0, 1]);
  });
});
