import { InputError, type Place } from '../../../base/input/input-error';
import type { JsonObject, JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import { checkSize, cleanName, type Draft } from './draft';
import { draftOfEventGraph, type EventGraph, type EventNode } from './event-graph';
import { only } from '../../../base/input/closed-schema';

type Name = string | number;

interface WrittenEffects {
  guard?: string;
  actions?: string | string[];
}

interface WrittenGraph {
  arcs: (Name | WrittenEffects)[][];
  nodes?: Record<string, { event?: Name; output?: Name } & Partial<WrittenGraph>>;
}

const NAME = { type: ['string', 'number'] };
const EFFECTS = only({
  guard: { type: 'string' },
  actions: { type: ['string', 'array'], items: { type: 'string' } },
});
const ARC_PART = { if: { type: 'object' }, then: EFFECTS, else: NAME };
const GRAPH = {
  arcs: { type: 'array', items: { type: 'array', items: ARC_PART } },
  nodes: { type: 'object', additionalProperties: { $ref: '#/definitions/node' } },
  description: true,
} as const;

const check = shapeCheck<WrittenGraph & { variables?: JsonObject; examples?: JsonObject }>({
  ...only(
    { ...GRAPH, variables: { type: 'object' }, examples: { type: 'object' }, name: true, $schema: true },
    'arcs',
  ),
  definitions: { node: only({ event: NAME, output: NAME, ...GRAPH }) },
});

export function readEsgJson(value: unknown, placeOf: (path: JsonPath) => Place): Draft {
  function graphAt(path: JsonPath, { arcs, nodes: described = {} }: WrittenGraph): EventGraph {
    const locate = (): Place => placeOf([...path, 'arcs']);
    checkSize(arcs.length, locate);
    const nodes = new Map<string, EventNode>();
    const links = arcs.map((parts, index) => {
      const at = (): Place => placeOf([...path, 'arcs', index]);
      const effects = typeof parts[2] === 'object' ? parts[2] : undefined;
      const pair = parts.filter((part) => typeof part !== 'object');
      if (pair.length !== 2 || parts.length !== (effects ? 3 : 2)) {
        const fault = `the arc ${JSON.stringify(parts)} is not a pair of events, such as ["open", "pay"]`;
        throw new InputError(fault, at());
      }
      const [from, to] = pair.map((written) => {
        const name = cleanName(written, at);
        if (!nodes.has(name)) nodes.set(name, { name, locate: at });
        return nodes.get(name);
      }) as [EventNode, EventNode];
      const guard = effects?.guard?.trim() ? { text: effects.guard, locate: at } : undefined;
      const actions = effects?.actions && [effects.actions].flat().map((text) => ({ text, locate: at }));
      return { from, to, guard, actions: actions || undefined, locate: at };
    });
    for (const [name, { event, output, ...inner }] of Object.entries(described)) {
      const own = [...path, 'nodes', name];
      const at = (): Place => placeOf(own);
      const node = nodes.get(cleanName(name, at));
      if (!node) throw new InputError(`no arc touches the node "${name}"`, at());
      if (inner.arcs && (event ?? output) !== undefined)
        throw new InputError(`the node "${name}" has arcs, and so no event or output of its own`, at());
      if (inner.arcs) node.refinement = graphAt(own, { ...inner, arcs: inner.arcs });
      if (event !== undefined) node.event = cleanName(event, at);
      if (output !== undefined) node.output = cleanName(output, at);
    }
    return { nodes: [...nodes.values()], arcs: links, locate };
  }
  const { variables, examples, ...graph } = check(value, placeOf);
  return { ...draftOfEventGraph(graphAt([], graph)), variables, examples };
}
