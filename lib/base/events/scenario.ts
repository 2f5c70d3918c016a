import { readLines, readSource, splitLines } from '../input/files';
import { InputError, placed, type Place } from '../input/input-error';
import { copyJson, fieldOf, isJsonObject, parseExactJson, parseJsonLines, type Json } from '../input/json';
import { longDigits, rounded } from '../input/long-integer';
import { shapeCheck } from '../input/schema';
import { renamed, type Approval, type RunSettings, type Scenario, type ScenarioLine } from './event';
import { parseInstant } from '../time/instant';
import { NO_ZONE } from '../time/offsets';
import { isScriptFile, isTestFile, withTestText } from './scenario-files';
import { writtenZone, type WrittenZone } from './scenario-zone';
import type { TestHeader } from './yaml-tests/model';
import { checkSettings, mergeSettings, namesZone, type WrittenSettings } from './settings';

const MAX_YEARS = 10;
const MAX_TIME = MAX_YEARS * 366 * 86_400_000;

type WrittenLine = Omit<ScenarioLine, 'time' | 'line'> & {
  time: number | string;
  comment?: string;
  test?: TestHeader;
};

const checkLine = shapeCheck<WrittenLine>({
  type: 'object',
  required: ['time'],
  properties: {
    time: { type: ['number', 'string'] },
    channel: { type: 'string' },
    data: true,
    control: true,
    comment: { type: 'string' },
  },
  additionalProperties: false,
});

/** The name that messages give a scenario: its path, if it has one. */
export function scenarioLabel(scenario: Scenario): string {
  return 'file' in scenario ? scenario.file : (scenario.test?.file ?? scenario.name);
}

interface Held {
  header?: TestHeader;
  settings?: { key: string; value: RunSettings };
  lines?: { timezone: string; all: ScenarioLine[]; error?: unknown };
}

const held = new WeakMap<Scenario, Held>();

/** Has a scenario that will not change parsed only once. */
export const holdLines = (scenario: Scenario): void => void held.set(scenario, {});

/** Streams a scenario's lines, checked, with times in milliseconds from the start of the run. */
export function readScenario(scenario: Scenario, timezone: string): Generator<ScenarioLine> {
  const known = held.get(scenario);
  return known ? heldLines(known, scenario, timezone) : parseLines(scenario, timezone);
}

function* heldLines(known: Held, scenario: Scenario, timezone: string): Generator<ScenarioLine> {
  if (known.lines?.timezone !== timezone) {
    known.lines = { timezone, all: [] };
    try {
      for (const line of parseLines(scenario, timezone)) known.lines.all.push(line);
    } catch (error) {
      known.lines.error = error;
    }
  }
  const { all, error } = known.lines;
  // Messages are made from copies of `data`, but a mock may keep a control and change it.
  for (const line of all)
    yield line.control === undefined ? line : { ...line, control: copyJson(line.control) };
  if (error) throw error;
}

function* parseLines(scenario: Scenario, timezone: string): Generator<ScenarioLine> {
  let origin: number | undefined;
  let previous: { time: number; written: number | string } | undefined;
  for (const { written, place } of writtenLines(scenario)) {
    if (previous && typeof previous.written !== typeof written.time) {
      throw new InputError('this scenario mixes milliseconds and ISO 8601 times; use one kind', place);
    }
    const time =
      typeof written.time === 'number'
        ? written.time
        : instantOf(written.time, timezone, place) - (origin ??= instantOf(written.time, timezone, place));
    if (previous && time < previous.time) {
      const reason = `the time goes backwards, from ${previous.written} to ${written.time}; sort the lines`;
      throw new InputError(reason, place);
    }
    checkRange(time, place);
    const holdsSettings = settingsIn(written) !== undefined;
    if (holdsSettings && previous)
      throw new InputError('settings belong on the first line of a scenario', place);
    previous = { time, written: written.time };
    if (holdsSettings) continue;
    const { channel, data, control, step } = written;
    const line = { time, channel, data, control, line: place.line, ...(step && { step }) };
    yield scenario.approval ? withTodaysNames(line, scenario.approval) : line;
  }
}

function withTodaysNames(line: ScenarioLine, { inputs, tabs }: Approval): ScenarioLine {
  const { channel, control } = line;
  const namesTab = isJsonObject(control) && typeof control.tab === 'string';
  return {
    ...line,
    channel: channel && renamed(inputs, channel),
    control: namesTab ? { ...control, tab: renamed(tabs, control.tab as string) } : control,
  };
}

/**
 * `defaults`, with what a scenario says of itself: in a first line of settings, and by having ISO 8601 times. Their
 * offsets give the time zone, unless the user named one.
 */
export function scenarioSettings(scenario: Scenario, defaults: RunSettings): RunSettings {
  const known = held.get(scenario);
  if (!known) return readSettings(scenario, defaults);
  const key = JSON.stringify(defaults);
  if (known.settings?.key !== key) known.settings = { key, value: readSettings(scenario, defaults) };
  return known.settings.value;
}

function readSettings(scenario: Scenario, defaults: RunSettings): RunSettings {
  for (const { written, place } of writtenLines(scenario)) {
    const own = ownSettings(written, place);
    for (const key of ['focus', 'debug'] as const)
      own[key] &&= own[key].map((channel) => renamed(scenario.approval?.inputs, channel));
    const merged = mergeSettings(defaults, own, () => place);
    const { offsets, zone } = zoneOf(scenario, written);
    const follows = offsets.areLocal && !namesZone(merged);
    const settings = follows && zone ? { ...merged, timezone: zone, timezoneGiven: false } : merged;
    if (typeof written.time === 'number') return settings;
    return { ...settings, start: instantOf(written.time, settings.timezone, place) };
  }
  return defaults;
}

/** Refuses a scenario whose local time is unclear, and warns if the user's zone is not that of its offsets. */
export function checkZone(scenario: Scenario, settings: RunSettings): string[] {
  const file = scenarioLabel(scenario);
  for (const { written } of writtenLines(scenario)) {
    const { offsets, zone } = zoneOf(scenario, written);
    if (!zone && !namesZone(settings)) throw new InputError(NO_ZONE, { file });
    const disagreement = offsets.disagreement(settings.timezone);
    return disagreement ? [placed(disagreement, { file })] : [];
  }
  return [];
}

function zoneOf(scenario: Scenario, first: WrittenLine): WrittenZone {
  function* times(): Generator<string> {
    const start = fieldOf(settingsIn(first), 'start');
    if (typeof first.time === 'number') yield typeof start === 'string' ? start : '';
    else for (const { written } of writtenLines(scenario)) yield String(written.time);
  }
  return writtenZone(scenario, times);
}

/** Reads a scenario to its end, so that a fault in it is reported before anything runs. */
export function checkScenario(scenario: Scenario, defaults: RunSettings): void {
  const lines = readScenario(scenario, scenarioSettings(scenario, defaults).timezone);
  while (!lines.next().done);
}

export function openingComment(scenario: Scenario): string | undefined {
  for (const { written } of writtenLines(scenario)) return written.comment;
  return undefined;
}

/** Nothing, unless the scenario is a test in YAML. */
export function testHeaderOf(scenario: Scenario): TestHeader | undefined {
  const known = held.get(scenario) ?? {};
  if (!('header' in known)) {
    const [first] = writtenLines(scenario);
    known.header = first?.written.test;
  }
  return known.header;
}

/** As its first line has them. */
export function ownSettingsOf(scenario: Scenario): WrittenSettings {
  for (const { written, place } of writtenLines(scenario)) return ownSettings(written, place);
  return {};
}

/** The text of a `{"script": …}` control, and the file that it came from, if one is named. */
export function scriptIn(control: Json): { text: string; file?: string } | undefined {
  if (!isJsonObject(control) || typeof control.script !== 'string') return undefined;
  return { text: control.script, file: typeof control.file === 'string' ? control.file : undefined };
}

function ownSettings(line: WrittenLine, place: Place): WrittenSettings {
  const { env, ...others } = checkSettings(settingsIn(line) ?? {}, () => place);
  // A variable is text in the end, so a long one keeps its digits.
  const variables = Object.entries(env ?? {}).map(([name, value]) => [name, longDigits(value) ?? value]);
  return { ...rounded(others), env: env && (Object.fromEntries(variables) as typeof env) };
}

function settingsIn({ control }: WrittenLine): Json | undefined {
  return isJsonObject(control) ? control.settings : undefined;
}

function* writtenLines(scenario: Scenario): Generator<{ written: WrittenLine; place: Required<Place> }> {
  const file = scenarioLabel(scenario);
  if (isScriptFile(file)) {
    // A script is in the subject's own language, so it goes to the subject whole.
    const script = 'file' in scenario ? readSource(file).text : scenario.text;
    yield { written: { time: 0, control: { script, file } }, place: { file, line: 1, column: 1 } };
    return;
  }
  const source = withTestText(scenario);
  const lines = 'text' in source ? splitLines([source.text], file) : readLines(file);
  let isTest: boolean | undefined;
  for (const { value, line } of parseJsonLines(lines, file, parseExactJson)) {
    const place = { file, line: source.test?.lines[line - 1] ?? line, column: 1 };
    // The reader of tests has checked these, and they hold more than a scenario may.
    isTest ??= isTestFile(file) && fieldOf(value, 'test') !== undefined;
    yield { written: isTest ? (value as WrittenLine) : checkWritten(value, place), place };
  }
}

function checkWritten(value: Json, place: Place): WrittenLine {
  if (!isJsonObject(value)) {
    const example = '{"time": 500, "channel": "sensor", "data": {"payload": 1}}';
    throw new InputError(`each line of a scenario must be one object, such as ${example}`, place);
  }
  if (longDigits(value.time)) value.time = rounded(value.time as Json);
  const written = checkLine(value, () => place);
  if (written.data !== undefined && written.control !== undefined) {
    throw new InputError('a line has "data" or "control", not both; split it in two', place);
  }
  return written;
}

function instantOf(text: string, timezone: string, place: Place): number {
  const instant = parseInstant(text, timezone);
  if (instant !== undefined) return instant;
  const forms = 'milliseconds as a number, such as 500, or an ISO 8601 time, such as "2024-01-01T08:00:00Z"';
  throw new InputError(`"${text}" is not a time; write ${forms}`, place);
}

function checkRange(time: number, place: Place): void {
  if (time < 0) throw new InputError('the time is negative; it counts from the start of the run', place);
  if (time > MAX_TIME) {
    const advice =
      'times count from the start of the run, so write dates as ISO 8601 and not as epoch numbers';
    throw new InputError(`the run would be longer than the limit of ${MAX_YEARS} years; ${advice}`, place);
  }
}
