// A trial is a situation with some variations.
import type { Operation } from '../../model/elements';
import type { Type } from '../../model/types';
import type { Datum } from '../requirements';
import type { Situation } from '../situations';
import { replay } from '../situations/commands';
import type { CommandPlan, PreparedState } from '../situations/prepared-state';
import { OUTCOME, spell, type Writer } from '../wording';

/** In the order in which they act. A `field` is the event's. An `effect` is left out of a played operation, and an `outcome` added to it. */
type Phase = 'repeat' | 'shape' | 'state' | 'field' | 'effect' | 'outcome' | 'result';

/** One thing about a situation that can be otherwise. */
export interface Variation {
  phase: Phase;
  /** Tells it from the others of its phase. */
  name: string;
  /** A count is an Integer from zero, and a switch a Boolean. */
  type: Type;
  isCount?: boolean;
  isSwitch?: boolean;
  value: Datum;
  /** Other values that suggest themselves. */
  others?: Datum[];
  apply?(value: Datum, run: (command: string) => void, prepared: PreparedState): void;
}

export interface Trial {
  situation: Situation;
  /** Each has the value that it is given. */
  variations: Variation[];
}

export const isSameVariation = (one: Variation, other: Variation): boolean =>
  one.phase === other.phase && one.name === other.name;

export const withVariation = (
  { situation, variations }: Trial,
  variation: Variation,
  value: Datum,
): Trial => ({
  situation,
  variations: [...variations.filter((other) => !isSameVariation(other, variation)), { ...variation, value }],
});

export const keyOfTrial = ({ variations }: Trial): string =>
  variations
    .map(({ phase, name, value }) => `${phase} ${name} ${spell(value)}`)
    .sort()
    .join('\n');

/** What an operation's body did, for a script to do in its place. */
export interface BodyResult {
  effects: string[];
  result?: string;
}

/** `beforeEvent` sees the state that the event meets, and `atEnd` the one that is left. */
export function planOf(
  { situation, variations }: Trial,
  writer: Writer,
  hooks: { beforeEvent?(): void; atEnd?(bodyResult?: BodyResult): void } = {},
): CommandPlan {
  const inPhase = (phase: Variation['phase']): Variation[] =>
    variations.filter((variation) => variation.phase === phase);
  return (run, prepared) => {
    const apply = (...phases: Variation['phase'][]): void => {
      for (const variation of phases.flatMap(inPhase)) variation.apply?.(variation.value, run, prepared);
    };
    apply('repeat', 'shape', 'state');
    hooks.beforeEvent?.();
    const { next, isPlayed } = situation;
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
    const bodyResult = bodyResultOf(
      operation as Operation,
      `${call.object}.${call.operation}(${call.args})`,
      prepared,
    );
    run(`openter ${call.object} ${call.operation}(${call.args})`);
    for (const effect of bodyResult.effects)
      if (!inPhase('effect').some(({ name }) => name === effect)) run(effect);
    apply('outcome');
    hooks.atEnd?.(bodyResult);
    const [result] = inPhase('result');
    run(`opexit ${result ? spell(result.value, result.type) : (bodyResult.result ?? '')}`.trimEnd());
    return [];
  };
}

function bodyResultOf({ body, query, result }: Operation, call: string, prepared: PreparedState): BodyResult {
  if (!body && !query) return { effects: [], result: result && 'null' };
  const { system } = prepared;
  return prepared.peek(result ? `${OUTCOME} := ${call}` : call, (mark) => ({
    effects: replay(system.journal.slice(mark), system),
    result: result && prepared.valueOf(OUTCOME),
  }));
}
