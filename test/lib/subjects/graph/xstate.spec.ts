import assert from 'node:assert/strict';
import { assign, createMachine, initialTransition, transition } from 'xstate';
import { variablesIn, walk } from '../../../../lib/subjects/graph/walk';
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

describe('an XState machine with guards', () => {
  // Each action appends its own digit to `log`, which so records their order.
  const digits = Object.fromEntries(
    [1, 2, 3, 4, 5, 6, 7, 8].map((digit) => [`log${digit}`, `log = (log * 10 + ${digit}) % 1e12`]),
  );
  const GUARDS = { isFull: 'n >= 2', isOdd: 'log % 2 === 1' };
  const ACTIONS = { ...digits, fill: 'n++', drain: 'n = 0' };
  const TANK = {
    initial: 'idle',
    context: { n: 0, log: 0 },
    entry: 'log8',
    on: { b: { actions: 'log7' } },
    states: {
      idle: {
        entry: 'log1',
        exit: 'log2',
        on: { a: { target: 'busy', actions: 'fill' }, b: { guard: 'isOdd', target: 'idle', reenter: true } },
      },
      busy: {
        initial: 'slow',
        entry: 'log3',
        exit: 'log4',
        always: { guard: 'isFull', target: 'idle', actions: 'drain' },
        on: { a: { target: '.fast', actions: 'fill' }, c: 'busy' },
        onDone: 'idle',
        states: {
          slow: { entry: 'log5', on: { a: { guard: 'isOdd', target: 'fast' } } },
          fast: { exit: 'log6', on: { b: [{ guard: 'isOdd', target: 'done' }, { target: 'fast' }] } },
          done: { type: 'final' },
        },
      },
    },
  };

  it('has the state and the variables that XState has, after any events', () => {
    const implement = (texts, make) =>
      Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, make(text)]));
    const peer = createMachine(TANK, {
      guards: implement(
        GUARDS,
        (text) =>
          ({ context }) =>
            new Function('{ n, log }', `return ${text}`)(context),
      ),
      actions: implement(ACTIONS, (text) =>
        assign(({ context }) => new Function('{ n, log }', `${text}; return { n, log }`)(context)),
      ),
    });
    const model = modelOf({ ...TANK, guards: GUARDS, actions: ACTIONS });
    for (const word of wordsOver(model.events, 5).slice(1)) {
      const snapshot = word.reduce(
        (before, type) => transition(peer, before, { type })[0],
        initialTransition(peer)[0],
      );
      const { after } = walk(model, word).at(-1);
      assert.deepEqual(
        [word, model.states[after.state].name, variablesIn(model, after)],
        [word, nameOf(snapshot.value), snapshot.context],
      );
    }
  });
});
