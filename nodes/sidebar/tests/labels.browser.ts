// A file names a node by its id if it has no name. The step then gets the node's label as a comment, for its readers.
import { partsOf, type Step, type Test } from '../../../lib/base/events/yaml-tests/model';
import { channelLabel } from '../base/nodes.browser';

function labelOf(step: Step): string | undefined {
  const { verb, body } = partsOf(step);
  const { node, name } = body as { node?: unknown; name?: unknown };
  const channel = verb === 'press' ? body : verb === 'expect' || verb === 'never' ? name : node;
  return typeof channel === 'string' && channelLabel(channel) !== channel ? channelLabel(channel) : undefined;
}

export const withLabels = (test: Test): Test => ({
  ...test,
  steps: test.steps.map((step) => ({ ...step, comment: step.comment ?? labelOf(step) })),
});

/** So that no label is left behind when a step gets another node. */
export const withoutLabels = (test: Test): Test => ({
  ...test,
  steps: test.steps.map((step) => (step.comment === labelOf(step) ? { ...step, comment: undefined } : step)),
});
