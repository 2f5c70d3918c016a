import assert from 'node:assert/strict';
import { Board, BURST, MOST_KEPT, REFILL_MS } from '../../nodes/sidebar/live/board';

describe("the sidebar's board of live verdicts", () => {
  let time, board;
  const probe = (id) => board.list(() => ({ id, node: id, name: id, status: {} }));
  const reasons = (after = 0) => board.news(after).added.map(({ reason }) => reason);
  beforeEach(() => {
    time = 1000;
    board = new Board(() => time);
  });

  it('keeps the start of a flood, and says how much it skipped', () => {
    const noisy = probe('noisy');
    for (let count = 0; count < 1000; count += 1) noisy.violation({ reason: `${count}` });
    assert.equal(reasons().length, BURST);
    const after = board.news(0).kept.at(-1);
    time += REFILL_MS;
    for (const reason of ['kept', 'skipped']) noisy.violation({ reason });
    assert.deepEqual(
      board.news(after).added.map(({ reason, skipped }) => [reason, skipped]),
      [['kept', 1000 - BURST]],
    );
  });

  it("does not let one probe push out another's violation, even after a deploy", () => {
    const [quiet, noisy] = [probe('quiet'), probe('noisy')];
    quiet.violation({ reason: 'rare' });
    quiet.remove();
    for (let count = 1; count <= 200; count += 1, time += REFILL_MS) noisy.violation({ reason: `${count}` });
    assert.deepEqual([reasons().length, reasons()[0], reasons().at(-1)], [MOST_KEPT, 'rare', '200']);
    assert.deepEqual(
      board.news(0).probes.map(({ id }) => id),
      ['noisy'],
    );
  });

  it('counts all violations since it was cleared, listed or not, and through a deploy', () => {
    const noisy = probe('noisy');
    for (let count = 0; count < 100; count += 1) noisy.violation({ reason: 'old' });
    assert.deepEqual([board.news(0).total, reasons().length], [100, BURST]);
    board.clear();
    time += REFILL_MS;
    noisy.violation({ reason: 'new' });
    noisy.remove();
    const { total, added } = board.news(0);
    assert.deepEqual([total, added.map(({ reason, skipped }) => [reason, skipped])], [1, [['new', 0]]]);
  });

  it('keeps little of a huge violation', () => {
    const text = 'x'.repeat(100_000);
    const many = Array(1000).fill(text);
    const history = many.map((event) => ({ time: 0, event }));
    probe('a').violation({
      reason: text,
      event: many,
      expected: many,
      variables: { ...many },
      rule: { line: 1, text },
      history,
    });
    assert.ok(JSON.stringify(board.news(0)).length < 15_000);
  });

  it("takes another service's explanation, whatever its shape", () => {
    probe('a').violation({
      reason: 'no',
      kind: 7,
      expected: 'a',
      variables: null,
      rule: [],
      history: [null],
    });
    const [{ kind, expected, variables, rule }] = board.news(0).added;
    assert.deepEqual([kind, expected, variables, rule], ['event', [], [], undefined]);
  });
});
