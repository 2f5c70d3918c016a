import type { Scenario } from '../../lib/base/events/event';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { toTagged } from '../../lib/base/events/tagged';
import { readTests } from '../../lib/base/events/yaml-tests';
import { readSource, type Source } from '../../lib/base/input/files';
import type { CommandName } from '../options/commands';
import { Config, findConfig, type ProjectFiles } from '../options/config';
import { loadProject, type Project, type ProjectOptions } from '../project';

/** A subject's file, a flow's nodes, the text of an EPL module, or the JSON of a graph or machine. */
export type SubjectInput = string | readonly object[] | { epl: string } | { model: object };

/** A line of a scenario. Buffers and Dates may stand in it as they are. */
export interface ScenarioEvent {
  time: number | string | Date;
  channel?: string;
  data?: unknown;
  control?: object;
  comment?: string;
}

/** A test, with what its YAML would hold. */
export interface TestInput {
  name: string;
  given?: object;
  steps: readonly (object | 'restart')[];
  table?: readonly object[];
  exact?: boolean;
  allowErrors?: boolean | readonly (string | object)[];
}

/** A file, a scenario's lines, or a test. */
export type ScenarioInput = string | readonly ScenarioEvent[] | TestInput;

export interface ConfigOption {
  /** A config file, or true for the one in the current folder. It gives the options that are left out. */
  config?: string | boolean;
}

export type Options = ProjectOptions & ConfigOption;

export function configured<Given extends ConfigOption>(
  command: CommandName,
  given: Given,
): Given & ProjectFiles {
  refuseOddTime(given);
  const file = given.config === true ? findConfig() : given.config || undefined;
  return new Config(file).optionsFor(command, 'library', given);
}

/** With no time to run in, a search would report that it found nothing. */
function refuseOddTime({ time }: Options & { time?: unknown }): void {
  if (time !== undefined && !(typeof time === 'number' && time >= 0))
    throw new TypeError('"time" must be a number of milliseconds, such as 10000');
}

export function load<Given extends Options>(
  command: CommandName,
  subject: SubjectInput,
  given: Given,
): [Project, Given & ProjectFiles] {
  const options = configured(command, given);
  return [loadProject(toSource(subject), options), options];
}

/** A file, or an object with what the file would hold. */
export function toJsonSource(name: string, given: string | object): Source {
  return typeof given === 'string' ? readSource(given) : { name, text: JSON.stringify(given, null, 2) };
}

export function toSource(subject: SubjectInput): string | Source {
  if (typeof subject === 'string') return subject;
  if ('epl' in subject) return { name: 'query.epl', text: subject.epl };
  if ('model' in subject) return toJsonSource('model.esg.json', subject.model);
  return toJsonSource('flow', subject);
}

export function toScenario(scenario: ScenarioInput, name = 'scenario'): Scenario {
  if (typeof scenario === 'string') return { name: scenario, file: scenario };
  if (isTest(scenario)) {
    const [only, other] = scenariosOfTest(scenario);
    if (only && !other) return only;
    throw new TypeError('one run plays one row; give a test with no table');
  }
  const lines = scenario.map((line) => ({
    ...line,
    time: line.time instanceof Date ? line.time.toISOString() : line.time,
  }));
  return { name, text: lines.map((line) => JSON.stringify(toTagged(line))).join('\n') };
}

const isTest = (given: ScenarioInput): given is TestInput => typeof given === 'object' && 'steps' in given;

/** A line for each step, so that a failure's line is the number of its step. */
function linesOfTest({ steps, ...others }: TestInput): string {
  const json = (value: unknown): string => JSON.stringify(toTagged(value));
  return `{"steps": [${steps.map(json).join(',\n')}],\n${json(others).slice(1)}`;
}

function scenariosOfTest(test: TestInput): Scenario[] {
  const source = { name: 'test.yaml', text: linesOfTest(test) };
  return readTests(source).flatMap(({ scenarios }) =>
    scenarios.map(({ name, text, test: place }) => ({ name, text, test: place })),
  );
}

/** Here a path may also be a folder. */
export function toScenarios(scenarios: string | ScenarioInput[]): Scenario[] {
  const all = typeof scenarios === 'string' ? [scenarios] : scenarios;
  const inline = all.filter((scenario) => typeof scenario !== 'string' && !isTest(scenario));
  if (!inline.every(Array.isArray))
    throw new TypeError('give a list of scenarios; one in code is a list of its own');
  return [
    ...findScenarios(all.filter((scenario) => typeof scenario === 'string')),
    ...all.filter(isTest).flatMap(scenariosOfTest),
    ...inline.map((lines, index) => toScenario(lines, `scenario ${index + 1}`)),
  ];
}
