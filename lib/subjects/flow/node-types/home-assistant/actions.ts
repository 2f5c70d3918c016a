// The nodes that make Home Assistant do something.
import type { HintContext } from '../../analysis/inputs/context';
import { memberOf, type Value } from '../../analysis/inputs/values';
import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { opposites } from '../../analysis/mutations/replacements';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { mayFail, replyForm } from '../../settings/inputs';
import type { Mutate } from '../../settings/mutator';
import { readTemplate } from '../../settings/typed-values';
import type { NodeType } from '../node-type';
import { keyIn, OTHER_NAME, selectorLines, selectorsIn, selectorsOf } from './entities';
import { outputLines } from './outputs';
import { functionsFor, withOutputs } from './reading';

const OTHER_SERVICES = new Map([
  ...opposites(
    ['turn_on', 'turn_off'],
    ['open_cover', 'close_cover'],
    ['open_valve', 'close_valve'],
    ['lock', 'unlock'],
    ['increment', 'decrement'],
    ['volume_up', 'volume_down'],
    ['media_play', 'media_pause'],
    ['alarm_arm_away', 'alarm_disarm'],
  ),
  ['toggle', ['turn_on']],
]);

/** From version 6 on the service is in `action`, and the older settings stay beside it, unused. */
function serviceOf(node: FlowNode): { key: string; action: string } {
  if (node.action && (Number(node.version) >= 6 || !node.service))
    return { key: 'action', action: textIn(node.action) };
  const domain = textIn(node[keyIn(node, 'domain', 'service_domain')]);
  return { key: 'service', action: node.service ? `${domain}.${textIn(node.service)}` : '' };
}

function serviceLine(node: FlowNode, mutate: Mutate): Excerpt | false {
  const { key, action } = serviceOf(node);
  const [, domain, service] = /^(\w+)\.(\w+)$/.exec(action) ?? [];
  if (!service) return false;
  const [other = OTHER_NAME] = OTHER_SERVICES.get(service) ?? [];
  const text = `${domain}.${other}`;
  return phrase('call', mutate('HomeService').choice(key, action, [[key === 'action' ? text : other, text]]));
}

const dataLine = (node: FlowNode, mutate: Mutate): Excerpt | false =>
  textIn(node.data).trim() !== '' &&
  phrase('with', mutate('HomeData').value('data', node.dataType === 'jsonata' ? 'jsonata' : 'json'));

function readAction(node: FlowNode, msg: Value, context: HintContext): void {
  for (const text of [node.action, node.event, ...selectorsOf(node).map((each) => each.text)])
    readTemplate(text, msg, context);
  if (node.dataType === 'jsonata') context.jsonata(textIn(node.data), msg, functionsFor({}, context));
  else readTemplate(node.data, msg, context);
  const hasResults = objectsIn(node.outputProperties).some(({ valueType }) => valueType === 'results');
  if (!hasResults) mayFail(node, context);
  const form = { usual: { results: {} }, slots: [{ path: ['reply', 'results'] }], error: 'failed' };
  const results = hasResults ? memberOf(context.ask(replyForm(node, form)), 'results') : [];
  context.send(0, withOutputs(node, { results }, msg, context));
}

export const ACTIONS: NodeType[] = [
  {
    names: ['api-call-service'],
    read: readAction,
    describe: (node) => serviceOf(node).action || 'action',
    mutants: (node, mutate) => [
      serviceLine(node, mutate),
      ...selectorLines('on', selectorsOf(node), mutate),
      ...['floor', 'area', 'device', 'label'].flatMap((kind) =>
        selectorLines(`on the ${kind}`, selectorsIn(node[`${kind}Id`], [`${kind}Id`]), mutate),
      ),
      dataLine(node, mutate),
      ...outputLines(node, mutate),
    ],
  },
  {
    names: ['ha-fire-event'],
    read: readAction,
    describe: ({ event }) => `Event: ${textIn(event)}`,
    mutants: (node, mutate) => [
      textIn(node.event) !== '' &&
        phrase('fire', mutate('HomeEvent').choice('event', textIn(node.event), [OTHER_NAME])),
      dataLine(node, mutate),
    ],
  },
];
