import { InputError, placed, positionAt } from '../input/input-error';
import { OrderedComparison } from '../mutation/ordered-comparison';
import type { Subject, SubjectDescription } from '../mutation/subject';
import { createEngine } from '.';
import { EplRun } from './run';
import { starterFor } from './starter';
import { parseModule } from './syntax/parse';

/** Throws an InputError if the module does not compile. A run sets the process's time zone: call it in a worker. */
export function openEpl({ source }: SubjectDescription): Subject {
  const { statements } = createEngine(source, { onRows: () => undefined });
  const module = parseModule(source.text);

  function placeOf(name: string): string {
    const statement = module.statements[statements.findIndex((other) => other.name === name)];
    if (!statement) return `"${name}", which is no longer in the module`;
    return placed(name, { file: source.name, line: positionAt(source.text, statement.start).line });
  }

  return {
    mutants() {
      throw new InputError('there are no mutants of EPL yet; "run" and "test" work on it', {
        file: source.name,
      });
    },
    async run(job, observer) {
      if (process.env.TZ !== job.settings.timezone) process.env.TZ = job.settings.timezone;
      return new EplRun(source, job, observer).play();
    },
    compareWith: (expected, settings) => new OrderedComparison(expected, settings),
    placeOfChannel: placeOf,
    coverageGoals: () =>
      statements
        .filter(({ hasOutput }) => hasOutput)
        .map(({ name }) => ({ kind: 'statements', place: placeOf(name), reachedBy: [name] })),
    starter: () => starterFor(module),
  };
}
