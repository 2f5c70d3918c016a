// The states of an XState machine as they nest, with all refused that a Moore machine cannot honour.
import { InputError, placed, type Place } from '../../../base/input/input-error';
import {
  fieldOf,
  isJsonObject,
  objectIn,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../../../base/input/json';
import { shapeCheck } from '../../../base/input/schema';
import type { Code } from '../expressions/parse';
import { NO_EVENT } from '../model';
import { cleanName, type Locate } from './draft';

export interface Exit {
  owner: StateNode;
  /** Absent: the machine stays where it is. */
  target?: string;
  guard?: Code;
  actions: Code[];
  /** It leaves its own state, even for a target inside that. */
  reenter: boolean;
  locate: Locate;
}

export interface StateNode {
  /** With those of the states around it, joined by dots. */
  name: string;
  type?: string;
  parent?: StateNode;
  children: Map<string, StateNode>;
  initial?: StateNode;
  /** An empty list forbids an event that a state further out takes. */
  on: Map<string, Exit[]>;
  entry: Code[];
  exit: Code[];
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
  always?: Json;
  meta?: Json;
  output?: Json;
  tags?: Json;
  entry?: Json;
  exit?: Json;
}

const REFUSED = {
  after: 'a delayed transition ("after"); make it an event, which a binding turns into a wait',
  invoke: 'an invoked actor ("invoke"); make its results events',
};
const MOST_WARNINGS = 5;
const KNOWN = new Set(
  `id key type initial states on onDone meta output tags entry exit description context version types schema schemas
   tsTypes data order predictableActionArguments preserveActionOrder $schema after always invoke guards actions examples`.split(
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

  /** A guard or action is an expression, or the name of one under the machine's "guards" or "actions". */
  function codeOf(written: Json, section: 'guards' | 'actions', path: JsonPath): Code {
    const name = String(isJsonObject(written) ? (written.type ?? written.name) : written);
    const defined = fieldOf(fieldOf(value as Json, section), name);
    if (defined === undefined) return { text: name, locate: () => placeOf(path) };
    return { text: [defined].flat().map(String).join(';\n'), locate: () => placeOf([section, name]) };
  }

  function actionsOf(owner: StateNode, written: Json | undefined, path: JsonPath): Code[] {
    return [written ?? []].flat().flatMap((action) => {
      const { type, assignment } = objectIn(action);
      if (type === 'xstate.raise') refuse(owner, 'an action that raises an event', path);
      if (type !== 'xstate.assign' || isEmpty(assignment)) return codeOf(action, 'actions', path);
      return Object.entries(objectIn(assignment)).map(([name, constant]) => ({
        text: `context[${JSON.stringify(name)}] = ${JSON.stringify(constant)}`,
        locate: () => placeOf(path),
      }));
    });
  }

  function exitsOf(owner: StateNode, event: string, written: Json, path: JsonPath): Exit[] {
    if (event.includes('*')) refuse(owner, `the wildcard event "${event}"`, path);
    const choices = [written ?? []]
      .flat()
      .map((choice) => (isJsonObject(choice) ? choice : { target: choice }));
    const exits = choices.map((choice, index): Exit => {
      const at = Array.isArray(written) ? [...path, index] : path;
      if (choice.in !== undefined) refuse(owner, `a guard on its state ("in"), on "${event}"`, at);
      const targets = [...new Set([choice.target ?? []].flat())];
      if (targets.length > 1) throw notDeterministic(owner, event, targets, at);
      const [target = ''] = targets;
      if (!isName(target))
        throw new InputError(`the target of "${event}" must be the name of a state`, placeOf(at));
      const guard = choice.guard ?? choice.cond ?? '';
      return {
        owner,
        target: target === '' ? undefined : String(target).normalize(),
        guard: guard === '' ? undefined : codeOf(guard, 'guards', at),
        actions: actionsOf(owner, choice.actions, at),
        reenter: choice.reenter === true || choice.internal === false,
        locate: () => placeOf(at),
      };
    });
    // XState never gets past a choice with no guard.
    const open = exits.findIndex(({ guard }) => !guard);
    if (open === -1) return exits;
    const targets = [...new Set(exits.slice(open).flatMap(({ target }) => target ?? []))];
    if (targets.length > 1) throw notDeterministic(owner, event, targets, path);
    return exits.slice(0, open + 1);
  }

  function notDeterministic({ name }: StateNode, event: string, targets: Json[], path: JsonPath): InputError {
    const fault = `"${event}" leads from "${name}" to each of ${targets.map((each) => JSON.stringify(each)).join(', ')}`;
    return new InputError(
      `the model is not deterministic: ${fault}; give all but the last a guard`,
      placeOf(path),
    );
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
      entry: [],
      exit: [],
      output: [own.output, parent && written.output].find(isName),
      mayEnd: own.final === true || [tags].flat().includes('final'),
      locate: () => placeOf(path),
    };
    nodes.push(node);
    if (id !== undefined || !parent) byId.set((id ?? key).normalize(), node);

    if (type === 'parallel' || type === 'history') refuse(node, `the type "${type}"`, [...path, 'type']);
    node.entry = actionsOf(node, written.entry, [...path, 'entry']);
    node.exit = actionsOf(node, written.exit, [...path, 'exit']);
    for (const [name, setting] of Object.entries(written)) {
      const at = [...path, name];
      if (Object.hasOwn(REFUSED, name) && !isEmpty(setting))
        refuse(node, REFUSED[name as keyof typeof REFUSED], at);
      if (!KNOWN.has(name) && !unknown.has(name)) unknown.set(name, at);
    }
    for (const [event, exit] of Object.entries(on)) {
      const at = [...path, 'on', event];
      node.on.set(
        event === '' ? NO_EVENT : cleanName(event, () => placeOf(at)),
        exitsOf(node, event, exit, at),
      );
    }
    if (!isEmpty(written.always))
      node.on.set(NO_EVENT, exitsOf(node, 'always', written.always ?? null, [...path, 'always']));
    const [done] = parent ? exitsOf(node, 'onDone', onDone ?? null, [...path, 'onDone']) : [];
    if (done?.guard)
      refuse(node, 'a guard on "onDone"; lead to a state that chooses with "always"', [...path, 'onDone']);
    if (done?.target !== undefined) node.onDone = done;
    for (const [name, child] of Object.entries(states))
      node.children.set(name.normalize(), visit(child, [...path, 'states', name], name, node));

    const first = typeof initial === 'object' ? initial.target : initial;
    node.initial = first === undefined ? undefined : node.children.get(first.normalize());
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
