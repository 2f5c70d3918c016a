// The nodes that ask Home Assistant for more than one entity's state.
import type { Json } from '../../../../base/input/json';
import type { HintContext } from '../../analysis/inputs/context';
import { readEntity } from '../../analysis/inputs/entity';
import { CERTAINTY } from '../../analysis/inputs/shape';
import { ANY, COUNT, either, list, memberOf, pathOf, type Value } from '../../analysis/inputs/values';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { mayFail, replyForm } from '../../settings/inputs';
import { readTemplate, writeValue } from '../../settings/typed-values';
import { withPart } from '../../analysis/inputs/form';
import type { NodeType } from '../node-type';
import { ruleConditions, testOf } from './conditions';
import { matching, withOutputs } from './reading';

/** The requests that the Home Assistant in memory answers by itself. */
const IS_ANSWERED = /^http post \/?(api\/)?(states|services|events)\b|"(call_service|fire_event)"/;

/** Flows count these, and go through them. */
const LEAST_LISTED = 3;

/** Makes sure of a few entities that the rules can take. */
export function readEntityList(node: FlowNode, msg: Value, context: HintContext): void {
  const { findings } = context;
  const rules = objectsIn(node.rules);
  const { logic, value, valueType } = rules.find(({ property }) => property === 'entity_id') ?? {};
  const text = textIn(value).split(',')[0]?.trim() ?? '';
  const isNamed =
    /^(is|includes|cont|starts_with)$/.test(textIn(logic)) && /^(str|re|list)$/.test(textIn(valueType));
  const named = isNamed ? matching({ text, kind: valueType === 're' ? 'regex' : 'substring' }, context) : [];
  const [first = 'sensor.example', ...rest] = named;
  const isOpen = logic !== 'is' && logic !== 'includes' && rest.length === 0 && first.includes('example');
  const more = Array.from({ length: isOpen ? LEAST_LISTED - 1 : 0 }, (_, at) =>
    first.replace('example', `example_${at + 2}`),
  );
  const ids = [first, ...rest, ...more];
  if (logic === 'in_group')
    findings.expect(
      findings.member(readEntity(text, context), 'attributes', 'entity_id'),
      ids,
      CERTAINTY.compared,
    );
  const entities = either(...ids.map((id) => readEntity(id, context)));
  for (const rule of ruleConditions(node)) testOf(rule, entities, msg, context);
  const results: Record<string, Value> = {
    count: COUNT,
    split: entities,
    random: either(entities, list(entities)),
  };
  const result = results[textIn(node.outputType)] ?? list(entities);
  const location = node.outputType === 'split' ? 'payload' : node.outputLocation;
  context.send(0, writeValue(location ?? 'payload', node.outputLocationType, result, msg, context));
}

/** A scripted answer sets a property of the message. */
function readAnswer(
  node: FlowNode,
  location: Json | undefined,
  usual: Json,
  msg: Value,
  context: HintContext,
): Value {
  const path = pathOf(textIn(location) || 'payload');
  const form = { usual: withPart({}, path, usual), slots: [{ path: ['reply', ...path] }], error: 'failed' };
  const result = context.findings.member(context.ask(replyForm(node, form)), ...path);
  return writeValue(path.join('.'), 'msg', result, msg, context);
}

export const LOOKUPS: NodeType[] = [
  {
    names: ['api-render-template'],
    read: (node, msg, context) =>
      context.send(0, readAnswer(node, node.resultsLocation, 'example', msg, context)),
  },
  {
    names: ['api-get-history'],
    read(node, msg, context) {
      const isSplit = node.outputType === 'split';
      const sent = readAnswer(
        node,
        isSplit ? 'payload' : node.outputLocation,
        isSplit ? {} : [],
        msg,
        context,
      );
      const states = isSplit ? memberOf(sent, 'payload') : memberOf(memberOf(sent, 'payload'), ANY);
      context.send(0, sent);
      context.findings.member(states, 'state');
    },
  },
  {
    names: ['ha-api'],
    read(node, msg, context) {
      for (const setting of [node.path, node.data]) readTemplate(setting, msg, context);
      const request = `${textIn(node.protocol)} ${textIn(node.method)} ${textIn(node.path)} ${textIn(node.data)}`;
      const output = objectsIn(node.outputProperties).find(({ valueType }) => valueType === 'results');
      if (!IS_ANSWERED.test(request) && node.wires?.flat().length)
        return context.send(0, readAnswer(node, output?.property, {}, msg, context));
      mayFail(node, context);
      context.send(0, withOutputs(node, {}, msg, context));
    },
  },
];
