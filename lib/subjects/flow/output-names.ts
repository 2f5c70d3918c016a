// What a flow's outputs can be called, to tell a test's misspelt name from an output that did not come.
import { memoizedWeakly } from '../../base/structures/memo';
import { wordsIn } from '../../base/text/words';
import type { OutputNames } from '../../kernel/subject';
import type { FlowNode } from './model/flow-node';
import type { FlowPlan } from './plan';
import { eventNamesOf } from './plan/event-names';
import { namedParts } from './plan/named-parts';
import { builtTextsOf } from './text-forms';

/** Other sources may be traced too, as a widget is. */
const ONLY_SENDS = /^(inject|(mqtt|tcp|udp|websocket) in|watch)$/;
const IS_WORKED_OUT = /^$|\$[{(]|\{\{/;

export const outputNamesOf = memoizedWeakly((plan: FlowPlan): OutputNames => {
  const typeOf = new Map(plan.flow.map(({ id, type }) => [id, type]));
  const outputs = namedParts(plan).filter(
    ({ id, role }) => role !== undefined && role !== 'tab' && !ONLY_SENDS.test(typeOf.get(id) ?? ''),
  );
  const topics = plan.ofType('mqtt out').map(({ topic }) => String(topic ?? ''));
  const announcements = plan
    .ofType('mqtt-broker')
    .flatMap(({ birthTopic, closeTopic, willTopic }) => [birthTopic, closeTopic, willTopic]);
  const settings = plan.flow.filter(({ type }) => type !== 'comment');
  return {
    parts: outputs.flatMap(({ id, channel, name, label }) => [channel, id, name ?? [], label ?? []].flat()),
    events: plan.ofType('shakedown-probe').map(({ event }) => String(event)),
    others: eventNamesOf(plan).known,
    published: [...new Set([...topics, ...announcements].map((topic) => String(topic ?? '')))].filter(
      (topic) => !IS_WORKED_OUT.test(topic),
    ),
    publishesAny: topics.some((topic) => IS_WORKED_OUT.test(topic)),
    showsTopics: outputs.some(({ id }) => typeOf.get(id) !== 'mqtt out'),
    callsAny: plan.ofType('api-call-service').some((node) => mayCallAny(node, plan)),
    builtTexts: () => builtTextsOf(plan),
    words: [...new Set(wordsIn(JSON.stringify([settings, plan.options]).replace(/\\[nt]/g, ' ')))],
  };
});

/** A template, an expression, an area or a message may say what is called. */
const mayCallAny = (node: FlowNode, { flow }: FlowPlan): boolean =>
  /\$[{(]|\{\{|entity_id|"(area|device|floor|label)Id":(\["|"[^"])/.test(JSON.stringify(node)) ||
  [node.entityId ?? []].flat().join('') === '' ||
  (node.blockInputOverrides !== true &&
    flow.some(
      (other) =>
        /^(function|change|template)$/.test(other.type) &&
        /entity_id|service|action/.test(JSON.stringify({ ...other, action: undefined })),
    ));
