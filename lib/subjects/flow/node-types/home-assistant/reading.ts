// What Home Assistant's nodes read and send. Their settings are those of the package's current version.
import type { HintContext, WayIn } from '../../analysis/inputs/context';
import { entityForm, entityOf, isEntityId, readEntity } from '../../analysis/inputs/entity';
import { textMatching } from '../../analysis/inputs/patterns';
import * as values from '../../analysis/inputs/values';
import { callable, either, memberOf, object, textsOf, type Value } from '../../analysis/inputs/values';
import { attempt } from '../../analysis/terms/term';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { readTemplate, readValue, writeValue } from '../../settings/typed-values';
import { selectorsOf, type Selector } from './entities';

const MAX_MATCHES = 12;

/** What a node has at hand, by the type of an output property: `entity`, `eventData` and so on. */
export type OutputData = Record<string, Value>;

/** The package's own JSONata functions. */
export function functionsFor(data: OutputData, context: HintContext): Record<string, Value> {
  return {
    entity: callable(() => data.entity ?? []),
    prevEntity: callable(() => data.entity ?? []),
    entities: callable(([id]) => {
      const entityAt = (name: string): Value => readEntity(name, context);
      return id ? either(...textsOf(id).map(entityAt)) : values.table(entityAt);
    }),
    outputData: callable(([name]) =>
      name ? (data[textsOf(name)[0] ?? ''] ?? []) : object(Object.entries(data)),
    ),
  };
}

/** The message after the node's output properties are set. */
export function withOutputs(node: FlowNode, data: OutputData, received: Value, context: HintContext): Value {
  return objectsIn(node.outputProperties).reduce((msg, { property, propertyType, value, valueType }) => {
    const given =
      data[textIn(valueType)] ?? readValue(value, valueType, msg, context, functionsFor(data, context));
    return writeValue(property, propertyType, given, msg, context);
  }, received);
}

export function dataOf(entity: Value): OutputData {
  const id = memberOf(entity, 'entity_id');
  const eventData = object(Object.entries({ entity_id: id, new_state: entity, old_state: entity }));
  return { entity, entityState: memberOf(entity, 'state'), entityId: id, triggerId: id, eventData };
}

/** The entities that a selector takes: those that the flow names, or else a plausible one. */
export function matching({ text, kind }: Pick<Selector, 'text' | 'kind'>, context: HintContext): string[] {
  if (kind === 'entity') return [text].filter(isEntityId);
  const fits = (id: string): boolean =>
    isEntityId(id) &&
    (kind === 'regex' ? attempt(() => new RegExp(text).test(id), false) : id.includes(text));
  const named = context.namedEntities().filter((id) => fits(id) && !id.endsWith('_'));
  if (named.length > 0) return named.slice(0, MAX_MATCHES);
  const core = kind === 'regex' ? textMatching(text.replace(/(?<!\\)\.[*+]|\\w[*+]/g, 'example')) : text;
  const whole = core.replace(/[._]$/, '$&example').replace(/^_/, 'example_');
  const domain = /motion|door|window|occupancy|contact|presence/.test(core) ? 'binary_sensor' : 'sensor';
  return [whole, `${domain}.${whole}`, domain + whole, `${whole}.example`].filter(fits).slice(0, 1);
}

export function entitiesOf(node: FlowNode, msg: Value, context: HintContext): string[] {
  return selectorsOf(node).flatMap((selector) =>
    selector.text.includes('{{')
      ? textsOf(readTemplate(selector.text, msg, context)).filter(isEntityId)
      : matching(selector, context),
  );
}

/** A way in for each entity whose change makes a node send. */
export const changesOf = (ids: string[], send: (entity: Value, context: HintContext) => void): WayIn[] =>
  ids.map((id) => ({
    form: entityForm(id),
    send: (given, context) => send(entityOf(id, given, context), context),
  }));
