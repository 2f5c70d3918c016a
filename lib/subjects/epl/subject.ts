import { positionAt } from '../../base/text/position';
import { placed } from '../../base/input/input-error';
import { OrderedComparison } from '../../kernel/comparison/ordered';
import { asMutant, type Subject, type SubjectDescription } from '../../kernel/subject';
import type { RunObserver, SubjectOutcome, SubjectRun } from '../../kernel/subject/run';
import { spliced } from '../../base/text/splice';
import { UnorderedComparison } from '../../kernel/comparison/unordered';
import { createEngine } from '.';
import type { EngineOptions } from './engine';
import { hintsFor } from './hints';
import { partsOf } from './dependencies';
import { listEplMutants } from './mutants';
import { Watcher } from './mutants/watch';
import { EplRun } from './run';
import { starterFor } from './starter';
import { parseModule } from './syntax/parse';

export interface EplOptions {
  /** Holds mutants to the original's times and order, and not only to its rows. */
  compareTimes?: boolean;
}

/** Throws an InputError if the module does not compile. A run sets the process's time zone: call it in a worker. */
export function openEpl({ source, options }: SubjectDescription<EplOptions>): Subject {
  const { statements } = createEngine(source, { onRows: () => undefined });
  const module = parseModule(source.text);
  let made: Watcher | undefined;
  const watcher = (): Watcher => (made ??= new Watcher(source.text));

  function placeOf(name: string): string {
    const statement = module.statements[statements.findIndex((other) => other.name === name)];
    if (!statement) return `"${name}", which is no longer in the module`;
    return placed(name, { file: source.name, line: positionAt(source.text, statement.start).line });
  }

  function play(
    job: SubjectRun,
    observer: RunObserver,
    watchedVariants?: EngineOptions['watchedVariants'],
  ): SubjectOutcome {
    if (process.env.TZ !== job.settings.timezone) process.env.TZ = job.settings.timezone;
    const text = job.mutant ? spliced(source.text, job.mutant) : source.text;
    return new EplRun({ ...source, text }, job, observer, watchedVariants).play();
  }

  return {
    mutants: () => listEplMutants(source, watcher()),
    run: async (job, observer) => play(job, observer),
    compare: (expected, settings, variant) =>
      asMutant(variant) && !options.compareTimes
        ? new UnorderedComparison(expected, settings)
        : new OrderedComparison(expected, settings),
    capabilities: {
      placeOfChannel: placeOf,
      watch: (ids) => async (job, observer) => {
        const watch = watcher().begin(ids, observer.hasSpecification);
        return { ...play(job, observer, watch.watchedVariants), ...watch.findings() };
      },
      coverageGoals: () =>
        statements
          .filter(({ hasOutput }) => hasOutput)
          .map(({ name }) => ({ kind: 'statements', place: placeOf(name), reachedBy: [name] })),
      hints: () => hintsFor(module),
      dependencies() {
        const labels = statements.map(({ name }) => ({ name, place: placeOf(name) }));
        return { platform: '', parts: partsOf(source.text, module, labels) };
      },
      starter: () => starterFor(module),
    },
  };
}
