import type { ScenarioLine } from '../../../../../base/events/event';
import { InputError } from '../../../../../base/input/input-error';
import { fieldsOf } from '../kind';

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
  lines: () => Iterable<ScenarioLine> = () => [];
  /** How many `states` lines came before the flow started. */
  private initialLines = 0;
  private hasStarted = false;
  private survey?: Survey;

  noteStatesLine(): void {
    if (!this.hasStarted) this.initialLines += 1;
  }

  noteStart(): void {
    this.hasStarted = true;
  }

  get hasStates(): boolean {
    return this.initialLines > 0 || this.surveyed().hasStates;
  }

  later(entityId: string): Scripted | undefined {
    return this.surveyed().later.get(entityId);
  }

  /** Whether the scenario sends in a node's place and has no states for it to read, as a recording does. */
  plays(...channels: unknown[]): boolean {
    return !this.hasStates && channels.some((channel) => this.surveyed().played.has(channel));
  }

  private surveyed(): Survey {
    if (this.survey) return this.survey;
    const survey: Survey = { later: new Map(), played: new Set(), hasStates: false };
    let statesLines = 0;
    try {
      for (const { channel, control } of this.lines()) {
        const { states, send } = fieldsOf(control);
        if (send && channel !== undefined) survey.played.add(channel);
        if (!states || ++statesLines <= this.initialLines) continue;
        for (const [id, given] of Object.entries(fieldsOf(states))) {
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
    return (this.survey = { ...survey, hasStates: statesLines > 0 });
  }
}
