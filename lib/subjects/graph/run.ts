// A scenario played on a model itself.
import type { ScenarioLine } from '../../base/events/event';
import { readScenario, scenarioLabel } from '../../base/events/scenario';
import { InputError, placed, type Place } from '../../base/input/input-error';
import { isJsonObject, type JsonObject } from '../../base/input/json';
import type { RunObserver, SubjectOutcome, SubjectRun } from '../../kernel/subject';
import { announceStep } from '../../kernel/subject/steps';
import { overtimeLines } from '../../kernel/subject/overtime';
import { inputOf } from './inputs';
import {
  describePosition,
  emitsOf,
  finishPoint,
  listNames,
  slotOf,
  stateAt,
  statePoint,
  type Model,
} from './model';
import { describeRefusal } from './refusal';
import { allowedIn, emittedBy, mayEnd, slotOfStep, startOf, stepOf, walk, type Step } from './walk';

const STEP_MS = 1000;

/** A test as a scenario for the model: an event a second, with the illegal ones marked. */
export function modelScenario(
  model: Model,
  events: readonly string[],
): Omit<ScenarioLine, 'line' | 'control'>[] {
  if (events.length === 0) return [{ time: 0 }];
  return walk(model, events).map(({ event, legal }, index) => {
    const { data } = inputOf(model, events[index] as string);
    return {
      time: index * STEP_MS,
      channel: event,
      ...(legal ? data && { data } : { data: { ...data, illegal: true } }),
    };
  });
}

const eventNamesOf = (model: Model): string[] => [
  ...['accepted', 'refused', 'unfinished'],
  ...model.states.flatMap(({ output }) => output ?? []),
  ...model.events,
  ...emitsOf(model),
];

const pointsOf = (step: Step): string[] =>
  step.legal ? step.taken.flatMap((each) => [slotOf(each), statePoint(each.to)]) : [slotOfStep(step)];

export function runModel(model: Model, run: SubjectRun, observer: RunObserver): SubjectOutcome {
  const { scenario, settings, coverage } = run;
  const file = scenario ? scenarioLabel(scenario) : '';
  const reached = new Set([statePoint(0), ...pointsOf(startOf(model))]);
  let situation = startOf(model).after;
  let [now, work] = [0, 0];
  let fault: string | undefined;
  let isNegative = false;

  function emit(channel: string, data: JsonObject): void {
    const event = { time: now, channel, data };
    observer.output(event);
    observer.observe(event, now);
  }

  function perform(given: ScenarioLine): void {
    const { time, channel, data, control, line } = given;
    const place: Place = { file, line, column: 1 };
    if (control !== undefined || (channel === undefined && data !== undefined))
      throw new InputError(
        'a model takes only events, named by "channel", such as {"time": 0, "channel": "open"}',
        place,
      );
    observer.advance((now = time));
    if (channel === undefined) return announceStep(given, observer);
    work += 1;
    observer.progress(file);
    observer.observe({ time, channel, ...(data !== undefined && { data }) }, time);
    const step = stepOf(model, situation, channel, data);
    const marked = isJsonObject(data) && data.illegal === true;
    isNegative ||= marked;
    if (marked && step.legal)
      fault ??= placed(
        `"${channel}" is marked illegal, but may happen ${describePosition(model, step.from)}`,
        place,
      );
    if (!marked && !step.legal)
      fault ??= placed(
        `${describeRefusal(model, step)}. If that is meant, add "data": {"illegal": true}`,
        place,
      );
    if (coverage) for (const point of pointsOf(step)) reached.add(point);
    situation = step.after;
    for (const output of emittedBy(step)) emit(output, { event: channel });
    if (step.legal) emit(stateAt(model, step.to).output ?? 'accepted', { event: channel });
    else emit('refused', { event: channel, illegal: true });
  }

  if (observer.hasSpecification) observer.know?.({ known: eventNamesOf(model) });
  for (const line of scenario ? readScenario(scenario, settings.timezone) : []) {
    if (observer.stopped || line.time > (settings.until ?? Infinity)) break;
    perform(line);
  }
  observer.advance((now = settings.until ?? now));
  const { state } = situation;
  if (mayEnd(model, situation)) reached.add(finishPoint(state));
  else if (!observer.stopped) {
    emit('unfinished', {});
    const next = listNames(allowedIn(model, situation));
    if (!isNegative)
      fault ??= placed(`the scenario cannot end ${describePosition(model, state)}; expected ${next}`, {
        file,
      });
  }
  const faultInTime = fault;
  if (!observer.stopped) for (const line of overtimeLines(run, observer, now)) perform(line);
  fault = faultInTime;
  // A trace that is kept or compared speaks for itself, and may be meant to show a refusal.
  const judges = observer.traceUse === undefined;
  return {
    work,
    reached: coverage && [...reached],
    constraints: judges ? [fault ?? null] : [],
    notes: [],
    warnings: observer.traceUse === 'saved' && fault !== undefined ? [fault] : [],
  };
}
