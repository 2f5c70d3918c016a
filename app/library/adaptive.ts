import { readTests } from '../../lib/adaptive/read';
import { replay, type VerdictEvent } from '../../lib/adaptive/replay';
import { checkState, type AdaptiveState, type Change } from '../../lib/adaptive/state';
import { Veritas, type Outcome } from '../../lib/adaptive/veritas';
import { writeBack } from '../../lib/adaptive/write-back';
import { toJsonSource, toScenario, type ScenarioInput } from './inputs';
import type { OptionsOf } from '../options/commands';

export type { AdaptiveState, Change as Adaptation, Outcome as AdaptiveOutcome, VerdictEvent };
export type { FaultKind as AdaptiveFault } from '../../lib/adaptive/verdict';
export type { Verdict as AdaptiveVerdict } from '../../lib/adaptive/verdict';

/** A file of adaptive tests, or what such a file would hold. */
export type AdaptiveTestsInput = string | object;

export interface AdaptiveOptions extends Pick<OptionsOf<'adapt'>, 'mode' | 'sigma' | 'seed' | 'freeze'> {
  /** What an earlier run learnt. */
  state?: AdaptiveState;
}

/** Tests that take events one at a time. */
export interface AdaptiveTests {
  frozen: boolean;
  readonly history: readonly Change[];
  readonly warnings: readonly string[];
  judge(data: unknown, event?: { time?: number; channel?: string }): Outcome[];
  reset(test?: string, time?: number): Change[];
  save(): AdaptiveState;
  /** The text of the tests, with the learnt bounds as their written ones. */
  text(): string;
}

export interface Adapted {
  /** The lines that the command prints. */
  events: VerdictEvent[];
  faults: VerdictEvent[];
  /** With the history of changes. */
  state: AdaptiveState;
  warnings: string[];
}

export function adaptiveTests(tests: AdaptiveTestsInput, options: AdaptiveOptions = {}): AdaptiveTests {
  return start(tests, options);
}

export function adapt(
  tests: AdaptiveTestsInput,
  scenario: ScenarioInput,
  options: AdaptiveOptions & Pick<OptionsOf<'adapt'>, 'timezone' | 'until'> = {},
): Adapted {
  const veritas = start(tests, options);
  const events = [...replay(veritas, toScenario(scenario), options)];
  const faults = events.filter(({ data }) => data.fault);
  return { events, faults, state: veritas.save(), warnings: veritas.warnings };
}

function start(
  tests: AdaptiveTestsInput,
  options: AdaptiveOptions,
): Veritas & { warnings: string[]; text(): string } {
  const source = toJsonSource('tests', tests);
  const set = readTests(source, options);
  const warnings = [...set.warnings];
  const state = options.state && checkState(options.state);
  const veritas = new Veritas(set, { state, onWarning: (warning) => warnings.push(warning) });
  veritas.frozen = options.freeze ?? veritas.frozen;
  return Object.assign(veritas, { warnings, text: () => writeBack(source, veritas).text });
}
