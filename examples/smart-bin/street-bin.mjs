// A bin with the six fill sensors that alerts.epl reads. The truck empties it half an hour after it is called.
import { defineDevice } from '@shakedown/node-red-shakedown';

export default defineDevice({
  type: 'street bin',
  settings: { percentPerHour: 5 },
  state: { level: 0 },
  inputs: ['truck'],
  outputs: ['sensors'],
  every: '1h',
  advance({ settings, state, set }, seconds) {
    set({ level: Math.min(100, state.level + (settings.percentPerHour * seconds) / 3600) });
  },
  hear({ after, set }) {
    after(1800, () => set({ level: 0 }));
  },
  report({ state, measure, say }) {
    const level = measure(state.level);
    const [low, high] = [Number(level >= 50), Number(level >= 85)];
    const island = { islandId: 1, islandName: 'Market', timestamp: new Date().toISOString() };
    const covered = { low1: low, low2: low, low3: low, high1: high, high2: high, high3: high };
    say('sensors', { ...island, temperature: 20, blocked: 0, ...covered });
  },
});
