// A run's input as it is on a bad day.
import { isJsonObject, listIn, objectIn, valueAt, type Json, type JsonPath } from '../../base/input/json';
import { fieldAt, fieldsOf, isTagged, numberIn, unfolded, withField, withoutField } from '../inputs/fields';
import { allStepsOf, joined, type Script, type Step } from '../inputs/script';
import type { Probe, ScanScope, Suspicion } from './check';
import { weightiest, type Observed } from './observed';
import { calmed, replacing, roughened, timesOf } from './steps';

const MOST_FIELDS = 6;
/** Home Assistant keeps these itself, so no device takes them away. */
const ALWAYS_THERE = /^(input_\w+|counter|timer|sun|zone|schedule)\.|^sensor\.(time|date)/;

/** Lists of what was found. Others, such as the hours of a forecast, are always filled. */
const MAY_BE_EMPTY = /s$|^(data|list|result)$/i;

export interface RoughLine {
  sort: 'dropout' | 'null reading' | 'missing field' | 'other text' | 'empty' | 'no items' | 'failure';
  /** The line of the run that it stands in for. */
  step: Step;
  data: Json;
  /** Such as `sensor.cellar is unavailable`. */
  words: string;
  /** Every source of its kind does this now and then. */
  isCertain?: boolean;
}

export const sortOfSource = (run: Observed, { kind }: Step): string | undefined =>
  run.traitsOf(kind?.input.fires?.[0] ?? kind?.input.readBy?.[0] ?? '').sort;

/** The word by which a device says that it is gone: the one that the subject knows, or else Home Assistant's. */
function dropoutWord({ kind }: Step, { search }: ScanScope): string {
  const known = [
    ...(kind?.conditions.flat().map(({ value }) => value) ?? []),
    ...search.parts.catalogue.world.constants,
  ];
  const words = known.filter((value) => typeof value === 'string' && /^(unavailable|offline)$/i.test(value));
  return words.includes('unavailable') ? 'unavailable' : String(words[0] ?? 'unavailable');
}

function* lackingFields(step: Step, path: JsonPath, depth = 0): Generator<RoughLine> {
  const held = unfolded(fieldAt(step.data, path));
  for (const name of isJsonObject(held) && !isTagged(held) ? Object.keys(held).slice(0, MOST_FIELDS) : []) {
    const words = `${step.kind?.label} comes with no \`${[...path.slice(1), name].join('.')}\``;
    yield { sort: 'missing field', step, data: withoutField(step.data ?? null, [...path, name]), words };
    if (depth === 0) yield* lackingFields(step, [...path, name], 1);
  }
}

/** A bridge such as Zigbee2MQTT sends null for a reading that it has lost. */
function* nullReadings(step: Step): Generator<RoughLine> {
  const readings = fieldsOf(step.data ?? null).filter(
    ({ path, value }) => path.length > 1 && typeof value === 'number',
  );
  for (const { path } of readings.slice(0, MOST_FIELDS)) {
    const words = `${step.kind?.label} has null for \`${path.slice(1).join('.')}\``;
    yield { sort: 'null reading', step, data: withField(step.data, path, null), words };
  }
}

function* roughEvents(run: Observed, step: Step, scope: ScanScope): Generator<RoughLine> {
  const sort = sortOfSource(run, step);
  if (sort === 'route') for (const part of ['payload', 'query']) yield* lackingFields(step, [part]);
  if (sort !== 'subscriber') return;
  const payload = unfolded(valueAt(step.data, ['payload']));
  const word = isJsonObject(payload) ? 'offline' : dropoutWord(step, scope);
  const line = {
    step,
    data: withField(step.data, ['payload'], word),
    words: `${step.kind?.label} sends "${word}"`,
  };
  yield* lackingFields(step, ['payload']);
  yield* nullReadings(step);
  yield { ...line, sort: typeof payload === 'object' ? 'other text' : 'dropout' };
}

/** A service has nothing to list at times: no alerts, no departures. */
function* emptyLists(step: Step): Generator<RoughLine> {
  const path = ['reply', 'payload'];
  const fields = Object.entries(objectIn(unfolded(fieldAt(step.data, path))));
  for (const [name] of fields
    .filter(([name, value]) => listIn(value).length > 0 && MAY_BE_EMPTY.test(name))
    .slice(0, MOST_FIELDS)) {
    const words = `${step.kind?.label} answers with no items in \`${name}\``;
    yield { sort: 'no items', step, data: withField(step.data, [...path, name], []), words };
  }
}

function* roughAnswers(step: Step): Generator<RoughLine> {
  yield* emptyLists(step);
  const { kind: sort, rough = [], others = [], label } = step.kind?.input ?? {};
  for (const data of [...rough, ...others.filter((line) => listIn(valueAt(line, ['reply'])).length === 3)]) {
    const { reply, error, states, files } = objectIn(data);
    const status = valueAt(reply, ['statusCode']);
    const line = { step, data, isCertain: true };
    if (
      sort === 'state' &&
      !ALWAYS_THERE.test(label ?? '') &&
      JSON.stringify(states).includes('"unavailable"')
    )
      yield { ...line, sort: 'dropout', words: `${label} is unavailable` };
    else if (files !== undefined && Object.values(objectIn(files))[0] === '')
      yield { ...line, sort: 'empty', words: `${label} is empty`, isCertain: false };
    else if (error !== undefined && error !== 'ENOENT')
      yield { ...line, sort: 'failure', words: `${label} fails` };
    else if (status === 500) yield { ...line, sort: 'failure', words: `${label} gets the status 500` };
    else if (valueAt(listIn(reply)[2], ['payload', 'code']) === 1)
      yield { ...line, sort: 'failure', words: `the command of ${label} fails` };
    else if (JSON.stringify(valueAt(reply, ['payload'])) === '[]')
      yield { ...line, sort: 'empty', words: `${label} finds no rows`, isCertain: false };
  }
}

/** The answers that are given only after the last part has asked. */
function unreadSteps({ script, evidence }: Observed): Step[] {
  const times = timesOf(script);
  return script.steps.filter(
    ({ kind }, at) =>
      kind?.isEvent === false &&
      kind.input.readBy &&
      !evidence.hops.some(
        ({ element, time }) => time >= (times[at] ?? 0) && kind.input.readBy?.includes(element),
      ),
  );
}

/** For the last line of each kind that has an effect. */
export function* roughLinesOf(base: Observed, scope: ScanScope): Generator<RoughLine> {
  const unread = unreadSteps(base);
  const steps = allStepsOf(base.script).filter((step) => !unread.includes(step));
  for (const step of new Map(steps.map((each) => [each.kind, each])).values())
    if (step.kind) yield* step.kind.isEvent ? roughEvents(base, step, scope) : roughAnswers(step);
}

export const isNumeric = ({ kind, data }: Step): boolean => {
  const value = fieldAt(data, kind?.isEvent ? ['payload'] : (kind?.input.key ?? []));
  return numberIn(fieldAt(value, ['state']) ?? value) !== undefined;
};

export const withRough = ({ script }: Observed, { step, data }: RoughLine): Script =>
  replacing(script, step, roughened(step, data));

/** A good day, the bad one, and a good one again, so that it shows what lasts. */
export function amidOrdinary(base: Observed, line: RoughLine): Script {
  // An entity that is gone has no attributes, and a scenario's keeps those that it was given.
  const losesFields = fieldsOf(line.data).length < fieldsOf(line.step.data ?? null).length;
  const rough = withRough(base, line);
  return joined(
    line.step.kind?.input.kind === 'state' && losesFields ? rough : joined(base.script, rough),
    base.script,
  );
}

/** Stands for how far the run's input gets, so that a rough line is tried once on each way. */
export function wayOf({ effects, evidence }: Observed): string {
  const last = weightiest(effects.toReversed()) ?? evidence.accesses.findLast(({ isWrite }) => isWrite);
  return last?.element ?? '';
}

/** A probe whose run is compared with the same script on a good day, if `shows` holds of it. */
export function roughProbe(
  base: Observed,
  line: RoughLine,
  script: Script,
  shows: (run: Observed) => boolean,
  compare: (run: Observed, calm: Observed) => Suspicion[],
): Probe {
  return {
    key: `${line.words} ${wayOf(base)}`,
    script,
    rough: line.words,
    canShrink: true,
    async judge(run, play) {
      const calm = shows(run) && (await play(calmed(run.script)));
      return calm ? compare(run, calm) : [];
    },
  };
}
