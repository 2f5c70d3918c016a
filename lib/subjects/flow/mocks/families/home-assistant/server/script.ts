import fs from 'node:fs';
import type { Scenario } from '../../../../../../base/events/event';
import { readScenario } from '../../../../../../base/events/scenario';
import { InputError } from '../../../../../../base/input/input-error';
import { fieldsOf } from '../../../fields';

/** What a scenario gives of an entity after the flow has started. */
export interface Scripted {
  state: boolean;
  attributes: Set<string>;
}

interface Survey {
  later: Map<string, Scripted>;
  /** The channels that have `send` lines. */
  played: Set<unknown>;
  hasStates: boolean;
}

/** What the whole scenario says of Home Assistant. It is read ahead only once that matters. */
export class Script {
  source?: { scenario: Scenario; timezone: string };
  /** Whether the scenario or a device has set any state so far. */
  hasSetStates = false;
  private found?: Survey;

  get hasStates(): boolean {
    return this.hasSetStates || this.survey.hasStates;
  }

  later(entityId: string): Scripted | undefined {
    return this.survey.later.get(entityId);
  }

  /** Whether the scenario sends in a node's place and has no states for it to read, as a recording does. */
  plays(...channels: unknown[]): boolean {
    return !this.hasStates && channels.some((channel) => this.survey.played.has(channel));
  }

  private get survey(): Survey {
    return (this.found ??= surveyOf(this.source));
  }
}

/** A worker often runs one scenario many times in a row. */
let last: { key: string; survey: Survey } | undefined;

function versionOf(file: string): string {
  const { ctimeMs, size } = fs.statSync(file);
  return `${file} ${ctimeMs} ${size}`;
}

function surveyOf(source: Script['source']): Survey {
  const survey: Survey = { later: new Map(), played: new Set(), hasStates: false };
  if (!source) return survey;
  const { scenario, timezone } = source;
  const key = 'text' in scenario ? scenario.text : versionOf(scenario.file);
  if (key === last?.key) return last.survey;
  let hasStarted = false;
  try {
    for (const { time, channel, control } of readScenario(scenario, timezone)) {
      const { states, send, event } = fieldsOf(control);
      hasStarted ||= time > 0 || control === undefined || Boolean(send ?? event);
      survey.hasStates ||= states !== undefined;
      if (send && channel !== undefined) survey.played.add(channel);
      for (const [id, given] of hasStarted ? Object.entries(fieldsOf(states)) : []) {
        const scripted = survey.later.get(id) ?? { state: false, attributes: new Set() };
        const { state, attributes } = fieldsOf(typeof given === 'object' ? given : { state: given });
        scripted.state ||= state !== undefined;
        for (const name in fieldsOf(attributes)) scripted.attributes.add(name);
        survey.later.set(id, scripted);
      }
    }
  } catch (error) {
    // The player reports a bad line when it gets there.
    if (!(error instanceof InputError)) throw error;
  }
  last = { key, survey };
  return survey;
}
