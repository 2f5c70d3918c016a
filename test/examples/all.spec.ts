import assert from 'node:assert/strict';
import { exampleNames, readExample, registered } from '../support/node-pack';

describe('the examples', () => {
  const nodes = exampleNames.flatMap(readExample);

  it('use every node, and save the version of each', () => {
    const ours = nodes.filter(({ type }) => type.startsWith('shakedown-'));
    assert.deepEqual([...new Set(ours.map(({ type }) => type))].sort(), registered().types.sort());
    assert.deepEqual(
      ours.flatMap(({ version, name }) => (version === 1 ? [] : name)),
      [],
    );
  });

  it('share no id, so that all can be imported side by side', () => {
    assert.equal(new Set(nodes.map(({ id }) => id)).size, nodes.length);
  });

  it('have a comment, and every node of their tab in a group that overlaps no other', () => {
    const overlap = (a, b) => a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
    for (const name of exampleNames) {
      const flow = readExample(name);
      const onTab = flow.filter(({ z }) => z === flow.find(({ type }) => type === 'tab').id);
      const groups = onTab.filter(({ type }) => type === 'group');
      const members = groups.flatMap((group) => group.nodes);
      assert.ok(
        onTab.some(({ type }) => type === 'comment'),
        name,
      );
      assert.ok(
        onTab.every((node) => groups.includes(node) || members.includes(node.id)),
        name,
      );
      assert.ok(
        groups.every((a) => groups.every((b) => a === b || !overlap(a, b))),
        name,
      );
    }
  });
});
