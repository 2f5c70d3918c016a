// The states of an XState machine as they nest, with all refused that a Moore machine cannot honour.
import { InputError, placed, type Place } from '../../../base/input/input-error';
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import { cleanName, type Locate } from './draft';

export interface Exit {
  owner: StateNode;
  /** Absent: the machine stays where it is. */
  target?: string;
  locate: Locate;
}

export interface StateNode {
  /** With those of the states around it, joined by dots. */
  name: string;
  type?: string;
  parent?: StateNode;
  children: Map<string, StateNode>;
  initial?: StateNode;
  /** Null forbids an event that a state further out takes. */
  on: Map<string, Exit | null>;
  onDone?: Exit;
  output?: string | number;
  /** A test may end here, though the machine goes on. */
  mayEnd: boolean;
  locate: Locate;
}

export interface StateTree {
  root: StateNode;
  nodes: StateNode[];
  byId: Map<string, StateNode>;
}

interface WrittenState {
  id?: string;
  type?: string;
  initial?: string | { target?: string };
  states?: JsonObject;
  on?: JsonObject;
  onDone?: Json;
  meta?: Json;
  output?: Json;
  tags?: Json;
  entry?: Json;
  exit?: Json;
}

const REFUSED = {
  after: 'a delayed transition ("after"); make it an event, which a binding turns into a wait',
  always: 'a transition with no event ("always")',
  invoke: 'an invoked actor ("invoke"); make its results events',
};
const MOST_WARNINGS = 5;
const KNOWN = new Set(
  `id key type initial states on onDone meta output tags entry exit description context version types schema schemas
   tsTypes data order predictableActionArguments preserveActionOrder $schema after always invoke`.split(
    /\s+/,
  ),
);

const check = shapeCheck<WrittenState>({
  type: 'object',
  properties: {
    id: { type: 'string' },
    type: { enum: ['atomic', 'compound', 'final', 'parallel', 'history'] },
    initial: { type: ['string', 'object'], properties: { target: { type: 'string' } } },
    states: { type: 'object' },
    on: { type: 'object' },
  },
});

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
const isName = (value: unknown): value is string | number => ['string', 'number'].includes(typeof value);
const raises = (actions: Json | undefined): boolean =>
  [actions].flat().some((action) => isJsonObject(action) && action.type === 'xstate.raise');

export function readStateTree(
  value: unknown,
  placeOf: (path: JsonPath) => Place,
  warn: (warning: string) => void,
): StateTree {
  const nodes: StateNode[] = [];
  const byId = new Map<string, StateNode>();
  const unknown = new Map<string, JsonPath>();

  function refuse({ name }: StateNode, what: string, path: JsonPath): never {
    throw new InputError(`the state "${name}" cannot be honoured, as it has ${what}`, placeOf(path));
  }

  function exitOf(owner: StateNode, event: string, written: Json, path: JsonPath): Exit | null {
    if (event === '' || event.includes('*')) refuse(owner, `the wildcard or empty event "${event}"`, path);
    const choices = [written].flat().map((choice) => (isJsonObject(choice) ? choice : { target: choice }));
    for (const { guard, cond, in: within, actions } of choices) {
      const condition = guard ?? cond ?? within;
      const named = JSON.stringify(isJsonObject(condition) ? (condition.type ?? condition) : condition);
      if (named)
        refuse(
          owner,
          `the guard ${named} on "${event}"; give each case a state or an event of its own`,
          path,
        );
      if (raises(actions)) refuse(owner, `an action that raises an event, on "${event}"`, path);
    }
    const targets = [...new Set(choices.flatMap(({ target }) => target ?? []))];
    const [target] = targets;
    if (targets.length > 1) {
      const fault = `"${event}" leads from "${owner.name}" to each of ${targets.map((each) => JSON.stringify(each)).join(', ')}`;
      throw new InputError(`the model is not deterministic: ${fault}`, placeOf(path));
    }
    if (target !== undefined && !isName(target))
      throw new InputError(`the target of "${event}" must be the name of a state`, placeOf(path));
    if (written === null || choices.length === 0) return null;
    return { owner, target: target === '' ? undefined : target?.toString(), locate: () => placeOf(path) };
  }

  function visit(given: unknown, path: JsonPath, key: string, parent?: StateNode): StateNode {
    const written = check(given ?? {}, (inner) => placeOf([...path, ...inner]));
    const { id, type, initial, states = {}, on = {}, onDone, meta, tags } = written;
    const own = isJsonObject(meta) ? meta : {};
    const node: StateNode = {
      name: parent?.parent ? `${parent.name}.${key}` : parent ? key : (id ?? key),
      type,
      parent,
      children: new Map(),
      on: new Map(),
      output: [own.output, parent && written.output].find(isName),
      mayEnd: own.final === true || [tags].flat().includes('final'),
      locate: () => placeOf(path),
    };
    nodes.push(node);
    if (id !== undefined || !parent) byId.set(id ?? key, node);

    if (type === 'parallel' || type === 'history') refuse(node, `the type "${type}"`, [...path, 'type']);
    if (raises(written.entry) || raises(written.exit)) refuse(node, 'an action that raises an event', path);
    for (const [name, setting] of Object.entries(written)) {
      const at = [...path, name];
      if (Object.hasOwn(REFUSED, name) && !isEmpty(setting))
        refuse(node, REFUSED[name as keyof typeof REFUSED], at);
      if (!KNOWN.has(name) && !unknown.has(name)) unknown.set(name, at);
    }
    for (const [event, exit] of Object.entries(on)) {
      const at = [...path, 'on', event];
      const read = exitOf(node, event, exit, at);
      node.on.set(
        cleanName(event, () => placeOf(at)),
        read,
      );
    }
    const done = parent && onDone !== undefined ? exitOf(node, 'onDone', onDone, [...path, 'onDone']) : null;
    if (done?.target !== undefined) node.onDone = done;
    for (const [name, child] of Object.entries(states))
      node.children.set(name, visit(child, [...path, 'states', name], name, node));

    const first = typeof initial === 'object' ? initial.target : initial;
    node.initial = first === undefined ? undefined : node.children.get(first);
    if (node.initial || (parent && node.children.size === 0)) return node;
    const fault = first === undefined ? 'needs an "initial" state' : `has no state "${first}" to start in`;
    throw new InputError(
      `${parent ? `the state "${node.name}"` : 'the machine'} ${fault}`,
      placeOf([...path, 'initial']),
    );
  }

  const root = visit(value, [], '(machine)');
  for (const [name, path] of [...unknown].slice(0, MOST_WARNINGS))
    warn(placed(`"${name}" means nothing to XState, and is passed over`, placeOf(path)));
  return { root, nodes, byId };
}
