// A test as sentences, with what came of each step.
import { partsOf, stepOf, type Step, type Test, type Verb } from '../../../lib/base/events/yaml-tests/model';
import { sentenceOf, sentencesOf } from '../../../lib/base/events/yaml-tests/sentences';
import { channelLabel } from '../base/nodes.browser';
import { nearNames } from '../base/shell.browser';
import { element, notice, say } from '../base/widgets.browser';
import type { StepFailure } from '../tab/state';

/** Nothing, for a step that checks nothing or was not reached. */
export type StepResult = { kind: 'held' | 'added' } | { kind: 'failed'; reasons: string[] } | undefined;

const roleOf = (verb?: Verb): string =>
  verb === 'wait' ? verb : verb === 'expect' || verb === 'never' || verb === 'check' ? 'check' : 'input';

/** A run ends at its first failure, so later steps prove nothing. Nor do any, if it failed for another cause. */
export function resultsOf({ steps }: Test, failures: StepFailure[]): StepResult[] {
  const first = Math.min(...failures.map(({ step = -1 }) => step));
  return steps.map((step, index) => {
    const reasons = failures.filter((failure) => failure.step === index).map(({ reason }) => reason);
    if (reasons.length > 0) return { kind: 'failed', reasons };
    return index < first && roleOf(partsOf(step).verb) === 'check' ? { kind: 'held' } : undefined;
  });
}

export function stepView(sentence: JQuery, verb?: Verb, result?: StepResult): JQuery {
  return element('li', 'story-step')
    .attr({ 'data-role': roleOf(verb), 'data-result': result?.kind ?? null })
    .append(
      sentence,
      result?.kind === 'failed' ? result.reasons.map((reason) => notice('error', nearNames(reason))) : [],
    );
}

/** With nodes called as on the canvas. One that goes by its topic there is named once. */
export function tell(step: Step): string {
  const { verb, body } = partsOf(step);
  const isTwice =
    (verb === 'expect' || verb === 'never') &&
    body.name !== undefined &&
    channelLabel(body.name) === body.topic;
  return sentenceOf(isTwice ? stepOf(verb, { ...body, name: undefined }) : step, channelLabel);
}

export function storyOf(test: Test, results: StepResult[] = []): JQuery[] {
  const { given, notes } = sentencesOf({ ...test, steps: [] }, channelLabel);
  const steps = test.steps.map(tell);
  const { time: tolerance } = test.given?.tolerance ?? {};
  if (tolerance !== undefined) notes.push(say('scenario.tolerance', { tolerance }));
  const verbs = test.steps.map((step) => partsOf(step).verb);
  const part = (title: string, items: JQuery[]): JQuery[] =>
    items.length === 0
      ? []
      : [
          element('h4', 'subheading', say(`form.${title}`)),
          element('ol', 'story').attr('data-kind', title).append(items),
        ];
  const line = (text: string): JQuery => element('span', 'sentence', text);
  return [
    ...part(
      'given',
      given.map((text) => stepView(line(text))),
    ),
    ...part(
      'steps',
      steps.map((text, at) => stepView(line(text), verbs[at], results[at])),
    ),
    ...notes.map((note) => element('p', 'hint', note)),
  ];
}
