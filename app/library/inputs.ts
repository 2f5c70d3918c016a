import type { Scenario } from '../../lib/base/events/event';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { toTagged } from '../../lib/base/events/tagged';
import type { Source } from '../../lib/base/input/files';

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

/** A scenario's file, or its lines. */
export type ScenarioInput = string | readonly ScenarioEvent[];

export function toSource(subject: SubjectInput): string | Source {
  if (typeof subject === 'string') return subject;
  if ('epl' in subject) return { name: 'query.epl', text: subject.epl };
  if ('model' in subject) return { name: 'model.esg.json', text: JSON.stringify(subject.model, null, 2) };
  return { name: 'flow', text: JSON.stringify(subject, null, 2) };
}

export function toScenario(scenario: ScenarioInput, name = 'scenario'): Scenario {
  if (typeof scenario === 'string') return { name: scenario, file: scenario };
  const lines = scenario.map((line) => ({
    ...line,
    time: line.time instanceof Date ? line.time.toISOString() : line.time,
  }));
  return { name, text: lines.map((line) => JSON.stringify(toTagged(line))).join('\n') };
}

/** Here a path may also be a folder. */
export function toScenarios(scenarios: string | ScenarioInput[]): Scenario[] {
  const all = typeof scenarios === 'string' ? [scenarios] : scenarios;
  const inline = all.filter((scenario) => typeof scenario !== 'string');
  if (!inline.every(Array.isArray))
    throw new TypeError('give a list of scenarios; one in code is a list of its own');
  return [
    ...findScenarios(all.filter((scenario) => typeof scenario === 'string')),
    ...inline.map((lines, index) => toScenario(lines, `scenario ${index + 1}`)),
  ];
}
