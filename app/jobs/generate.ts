import { readDuration } from '../../lib/base/time/duration';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { mergeSettings } from '../../lib/base/events/settings';
import { Generation, type Definition, type Timing } from '../../lib/generate';
import type { Source } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import { offsetIn } from '../../lib/base/time/offsets';
import { withPool } from '../subjects';
import { loadProject } from '../project';
import { kindOf } from '../subjects/kinds';
import type { OptionsOf } from '../options/commands';

export type GenerationOptions = Omit<OptionsOf<'generate'>, 'for'>;

/** Aims at the conditions in `subject`, if there is one. */
export async function prepareGeneration(
  definition: Definition,
  subject: string | Source | undefined,
  options: GenerationOptions,
): Promise<{ generation: Generation; timing: Timing }> {
  const timing = timingOf(options);
  if (options.count !== undefined && !(Number.isSafeInteger(options.count) && options.count >= 0))
    throw new InputError(`count: ${JSON.stringify(options.count)} is not a whole number of 0 or more`);
  // The events that fill the time are the ones over which behaviours and aims are spread.
  const { until, interval, jitter } = timing;
  const fills = until !== undefined && options.count === undefined;
  if (fills && interval === 0)
    throw new InputError('events with no interval never reach "until"; give a count');
  const total = fills ? Math.floor(until / interval) + 1 : undefined;
  timing.endless = fills && jitter > 0;
  if (subject === undefined) return { generation: new Generation(definition, { ...options, total }), timing };

  const project = loadProject(subject, options);
  const file = project.subject.source.name;
  const hints = await withPool(project, (pool) => pool.ask('hints'));
  if (!hints) throw new InputError('this kind of subject has no conditions to aim at', { file });
  const flat = options.flat ?? kindOf(project.subject).takesFlatEvents;
  return { generation: new Generation(definition, { ...options, total, hints, flat }), timing };
}

function timingOf(options: GenerationOptions): Timing & { interval: number; jitter: number } {
  const interval = readDuration(options.interval ?? '1s', 'the interval');
  const jitter = readDuration(options.jitter ?? 0, 'the jitter');
  if (jitter > interval) throw new InputError('the jitter cannot be longer than the interval');
  const { start, until } = mergeSettings(DEFAULT_SETTINGS, options);
  if (options.start === undefined) return { interval, jitter, until };
  return { interval, jitter, until, start, offset: offsetIn(options.start) };
}
