import FakeTimers from '@sinonjs/fake-timers';
import assert from 'node:assert/strict';
import { play } from '../../app/node-logic/shared/player';

async function timesOf(times, speed, onLine = () => undefined) {
  const clock = FakeTimers.install({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  try {
    const seen = [];
    const lines = times.map((time, line) => ({ time, line }));
    const playing = play(lines, speed, new AbortController().signal, (line) => {
      seen.push(clock.now);
      onLine(line, clock);
    });
    await clock.runAllAsync();
    await playing;
    return seen;
  } finally {
    clock.uninstall();
  }
}

describe('the scenario player', () => {
  it('divides times by the speed', async () => {
    assert.deepEqual(await timesOf([1000, 3000, 3500], 10), [100, 300, 350]);
  });

  it('keeps a gap of two months', async () => {
    assert.deepEqual(await timesOf([10, 5e9], 1), [10, 5e9]);
  });

  it('catches up after a stall at twice the speed, not in a burst', async () => {
    const stall = ({ line }, clock) => line === 0 && clock.tick(150);
    assert.deepEqual(await timesOf([100, 200, 300, 400, 500], 1, stall), [100, 300, 350, 400, 500]);
  });
});
