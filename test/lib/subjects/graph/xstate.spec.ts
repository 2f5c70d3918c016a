import assert from 'node:assert/strict';
import { createMachine, initialTransition, transition } from 'xstate';
import { walk } from '../../../../lib/subjects/graph/walk';
import { modelOf, wordsOver } from './support';

const OVEN = {
  id: 'oven',
  initial: 'idle',
  on: { off: '.idle', scrap: '#gone' },
  states: {
    idle: { on: { start: 'busy', skip: 'busy.hot.baking', off: { actions: 'beep' } } },
    busy: {
      initial: { target: 'warming' },
      on: { skip: '.hot', start: [{ target: '#oven.busy.ready' }] },
      onDone: 'idle',
      states: {
        warming: { on: { start: {} } },
        hot: {
          initial: 'waiting',
          states: { waiting: { on: { skip: 'baking' } }, baking: { on: { skip: '#oven.busy.warming' } } },
        },
        ready: { type: 'final' },
      },
    },
    scrapped: { id: 'gone', type: 'final' },
  },
};

const nameOf = (value) =>
  typeof value === 'string'
    ? value
    : Object.entries(value).map(([key, inner]) => `${key}.${nameOf(inner)}`)[0];

describe('a nested XState machine', () => {
  it('is in the state that XState is in, after any events', () => {
    // XState's own form for this is the bare name.
    const peer = createMachine(JSON.parse(JSON.stringify(OVEN).replace('{"target":"warming"}', '"warming"')));
    const model = modelOf(OVEN);
    for (const word of wordsOver(model.events, 4)) {
      const snapshot = word.reduce(
        (before, type) => (before.status === 'done' ? before : transition(peer, before, { type })[0]),
        initialTransition(peer)[0],
      );
      const state = model.states[walk(model, word).at(-1)?.to ?? 0];
      assert.deepEqual(
        [word, state.name, state.final],
        [word, nameOf(snapshot.value), snapshot.status === 'done'],
      );
    }
  });
});
