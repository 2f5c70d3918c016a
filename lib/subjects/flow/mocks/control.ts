import type { ScenarioLine } from '../../../base/events/event';
import { parseDuration } from '../../../base/time/duration';
import { InputError } from '../../../base/input/input-error';
import { shapeCheck } from '../../../base/input/schema';

/** One kind of `control` line. An InputError from it needs no place; the player adds the line's. */
export interface Control<Run> {
  /** Whether it can act before the flow has started. */
  setsScene: boolean;
  apply(line: ScenarioLine, run: Run): void | Promise<void>;
}

export interface ControlDefinition<Body, Run> {
  setsScene: boolean;
  /** JSON Schemas for the verb and its options. */
  properties: Record<string, object | true>;
  apply(body: Body, channel: string | undefined, run: Run): void | Promise<void>;
}

export function defineControl<Body, Run>({
  setsScene,
  properties,
  apply,
}: ControlDefinition<Body, Run>): Control<Run> {
  const check = shapeCheck<Body>({ type: 'object', properties, additionalProperties: false });
  return {
    setsScene,
    apply: ({ control, channel }, run) =>
      apply(
        check(control, () => undefined),
        channel,
        run,
      ),
  };
}

export const DURATION = { type: ['number', 'string'], minimum: 0 };

export function milliseconds(written: string | number): number {
  const duration = parseDuration(String(written));
  if (duration === undefined)
    throw new InputError(`"${written}" is not a duration, such as 250, "250ms" or "2s"`);
  return duration;
}
