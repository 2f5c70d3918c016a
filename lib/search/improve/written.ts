// A test as the scenario that is saved.
import { toJsonLines } from '../../base/input/json';
import { errorLinesOf } from '../../kernel/approval/trace';
import { describeError } from '../../kernel/judge';
import type { NamedPart } from '../../kernel/subject';
import { REVIEW_MARK } from '../../kernel/suite/review';
import type { NewScenario } from '../../mutation/results/killers';
import { textOf } from '../inputs/text';
import type { Wording } from './as-test';
import { behaviourOf, type ChannelFacts } from './behaviour';
import type { Suite } from './suite';

/** One for each of the suite's tests, in their order. Two may have the same name. */
export function scenariosOf(suite: Suite, parts: NamedPart[]): (NewScenario & { wording: Wording })[] {
  const { places, successors } = suite.search.map;
  const byChannel = new Map(parts.map((part) => [part.channel, part]));
  const facts: ChannelFacts = {
    labelOf(channel) {
      const part = byChannel.get(channel);
      return (part && (part.name || places.get(part.id))) ?? channel;
    },
    isEnd(channel) {
      const part = byChannel.get(channel);
      return part?.role === 'output' && !successors.has(part.id);
    },
  };
  return suite.tests.map((test) => {
    const { script, events } = suite.asWritten(test);
    const { errors, work } = test.baseline;
    const { name, sentence } = behaviourOf(script, events, facts);
    const approved = errors.map((error) => ` Its trace approves this error: ${describeError(error)}.`);
    const reasons = [...test.kills.values()].map(({ failure }) => failure.reason);
    const traced = new Set(events.map(({ channel }) => channel));
    const shows = ({ id, channel, role }: NamedPart): boolean =>
      role === 'debug' &&
      !traced.has(channel) &&
      (script.settings?.debug?.includes(channel) ??
        reasons.some((reason) => reason.startsWith(places.get(id) ?? id)));
    const silent = parts.filter(shows).map(({ channel }) => channel);
    const unnamed = [...traced, ...silent, ...script.steps.map(({ channel }) => channel ?? '')].filter(
      (channel) => byChannel.get(channel)?.id === channel && byChannel.get(channel)?.name !== channel,
    );
    const labels = Object.fromEntries(
      unnamed.map((id) => [id, (places.get(id) ?? id).replace(` (${id})`, '')]),
    );
    return {
      wording: { title: sentence.split('; ')[0] ?? name, labels, silent, isTrimmed: script !== test.script },
      name,
      text: textOf(script, `${REVIEW_MARK} It pins this: ${sentence}.${approved.join('')}`),
      work,
      trace: errorLinesOf(errors) + toJsonLines(events),
      kills: [...test.kills.values()].map(({ variant, failure }) => ({ mutant: variant.id, ...failure })),
    };
  });
}
