// Compiles `match_recognize (…)`.
import { compileKey, compileShift } from '../expressions';
import type { Scope } from '../expressions/scope';
import type { CompiledStage, Compiler } from '../runtime/contracts';
import type { Expression } from '../syntax/expression-tree';
import type { MatchRecognize } from '../syntax/pattern-tree';
import type { EplEvent, EventType } from '../types';
import { buildAutomaton } from './automaton';
import { compileDefinitions } from './definitions';
import { expand } from './expand';
import { Matcher, type MatchPlan } from './matcher';
import { compileMeasures } from './measures';
import { Stepper } from './stepper';
import { variablesOf } from './variables';
import { ofEvent } from '../expressions/inline';

/** `windowed` says whether events can leave the stream that it reads. */
export function compileMatchRecognize(
  clause: MatchRecognize,
  input: EventType,
  compiler: Compiler,
  windowed: boolean,
): CompiledStage {
  const { scope } = compiler;
  const pattern = expand(clause.pattern);
  const byName = variablesOf(pattern, clause.pattern);
  const variables = [...byName.values()];
  const distances = compileDefinitions(clause.definitions, byName, input, scope);
  const measures = compileMeasures(clause.measures, variables, input, scope);
  const collects = measures.readsGroups || variables.some((variable) => variable.groupsRead.length > 0);
  const plan: MatchPlan = {
    allMatches: clause.allMatches,
    skip: clause.skip,
    variables,
    stepper: new Stepper(buildAutomaton(pattern, byName, clause.pattern), variables.length, collects),
    measures,
    partitionOf: compilePartition(clause.partitionBy, input, scope),
    distances,
    interval: clause.interval && compileInterval(clause.interval, scope),
    windowed,
  };
  return { type: measures.type, open: (host, update) => new Matcher(plan, host, update) };
}

function compileInterval(
  interval: NonNullable<MatchRecognize['interval']>,
  scope: Scope,
): MatchPlan['interval'] {
  const shift = compileShift(interval.period, scope);
  const period = (direction: 1 | -1): number => {
    const now = scope.environment.now();
    return Math.abs(shift([], now, direction) - now);
  };
  return { period, orTerminated: interval.orTerminated };
}

function compilePartition(keys: Expression[], event: EventType, outer: Scope): (event: EplEvent) => unknown {
  if (keys.length === 0) return () => null;
  const key = compileKey(keys, {
    slots: [{ slot: 0, names: [], type: { kind: 'event', event }, implicit: true }],
    outer,
    environment: outer.environment,
  });
  return ofEvent(key);
}
