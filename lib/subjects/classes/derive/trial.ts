// A trial is a scene with some knobs turned.
import type { Operation } from '../model/elements';
import type { Type } from '../model/types';
import type { Datum } from './requirements';
import type { Scene } from './scenes';
import { replay } from './shapes';
import type { Direction, Stage } from './stage';
import { OUTCOME, spell, type Writer } from './wording';

/** In the order in which they act. A `field` is the event's. An `effect` is left out of a played operation, and an `outcome` added to it. */
export const PHASES = ['repeat', 'shape', 'state', 'field', 'effect', 'outcome', 'result'] as const;

/** One thing about a scene that can be otherwise. */
export interface Knob {
  phase: (typeof PHASES)[number];
  /** Tells it from the others of its phase. */
  name: string;
  /** A count is an Integer from zero, and a switch a Boolean. */
  type: Type;
  isCount?: boolean;
  isSwitch?: boolean;
  value: Datum;
  /** Other values that suggest themselves. */
  others?: Datum[];
  turn?(value: Datum, run: (command: string) => void, stage: Stage): void;
}

export interface Trial {
  scene: Scene;
  /** Each has the value that it is turned to. */
  knobs: Knob[];
}

export const isSameKnob = (one: Knob, other: Knob): boolean =>
  one.phase === other.phase && one.name === other.name;

export const turned = ({ scene, knobs }: Trial, knob: Knob, value: Datum): Trial => ({
  scene,
  knobs: [...knobs.filter((other) => !isSameKnob(other, knob)), { ...knob, value }],
});

export const keyOfTrial = ({ knobs }: Trial): string =>
  knobs
    .map(({ phase, name, value }) => `${phase} ${name} ${spell(value)}`)
    .sort()
    .join('\n');

/** What an operation's body did, for a script to do in its place. */
export interface Performance {
  effects: string[];
  result?: string;
}

/** `beforeEvent` sees the state that the event meets, and `atEnd` the one that is left. */
export function directionOf(
  { scene, knobs }: Trial,
  writer: Writer,
  hooks: { beforeEvent?(): void; atEnd?(performance?: Performance): void } = {},
): Direction {
  const inPhase = (phase: Knob['phase']): Knob[] => knobs.filter((knob) => knob.phase === phase);
  return (run, stage) => {
    const turn = (...phases: Knob['phase'][]): void => {
      for (const knob of phases.flatMap(inPhase)) knob.turn?.(knob.value, run, stage);
    };
    turn('repeat', 'shape', 'state');
    hooks.beforeEvent?.();
    const { next, isPlayed } = scene;
    if (!next) return void hooks.atEnd?.();
    const occurrence = {
      values: Object.fromEntries(inPhase('field').map(({ name, value }) => [name, value])),
    };
    const operation = writer.operationOf(next);
    const { setup, call } = writer.wording(next, occurrence);
    if (!isPlayed || !call) {
      run(writer.command(next, occurrence));
      hooks.atEnd?.();
      return writer.outcomeOf(next, occurrence);
    }
    if (setup.length > 0) run(setup.join('; '));
    const performance = performanceOf(
      operation as Operation,
      `${call.object}.${call.operation}(${call.args})`,
      stage,
    );
    run(`openter ${call.object} ${call.operation}(${call.args})`);
    for (const effect of performance.effects)
      if (!inPhase('effect').some(({ name }) => name === effect)) run(effect);
    turn('outcome');
    hooks.atEnd?.(performance);
    const [result] = inPhase('result');
    run(`opexit ${result ? spell(result.value, result.type) : (performance.result ?? '')}`.trimEnd());
    return [];
  };
}

function performanceOf({ body, query, result }: Operation, call: string, stage: Stage): Performance {
  if (!body && !query) return { effects: [], result: result && 'null' };
  const { world } = stage;
  return stage.peek(result ? `${OUTCOME} := ${call}` : call, (mark) => ({
    effects: replay(world.journal.slice(mark), world),
    result: result && stage.valueOf(OUTCOME),
  }));
}
