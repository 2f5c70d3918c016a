// The operators on an operation's signature: UPA2, WOP2, WPA, MPA, and the higher-order MOP.
import { addTo } from '../../../base/structures/groups';
import { quote, type Splice, type Span } from '../../../base/text/splice';
import {
  ownOperations,
  pointOf,
  qualifiedName,
  type Model,
  type Operation,
  type Parameter,
  mentionOf,
} from '../model/elements';
import { typeName } from '../model/types';
import type { Name, Property, Signature, Typed } from '../syntax/tree';
import { editMaker, insert, remove, removeItem, replace, textAt, type Edit } from './edit';

/** By the present type: what it may become, the likeliest slip first. */
const OTHER_TYPES: Record<string, string[]> = {
  Real: ['Integer', 'String', 'Boolean'],
  Integer: ['String', 'Boolean', 'Real'],
  String: ['Integer', 'Boolean', 'Real'],
};
const ANY_OTHER = ['String', 'Integer', 'Real'];

export function makePrivate(text: string, visibility: Name | undefined, before: number): Splice {
  if (!visibility) return insert(before, 'private ');
  return replace(visibility, textAt(text, visibility).replace('public', 'private'));
}

export function operationEdits(model: Model): Edit[] {
  const uses = new Map<object, Span[]>();
  for (const [at, referent] of model.references) addTo(uses, referent, at);
  return [...model.classes.values()]
    .flatMap(ownOperations)
    .flatMap((operation) => editsOf(operation, model, uses));
}

function editsOf(operation: Operation, { source: { text } }: Model, uses: Map<object, Span[]>): Edit[] {
  const { node, owner } = operation;
  const name = qualifiedName(operation);
  // An operation keeps one signature through its class's family, so the fault is in all that share it.
  const kin = [...new Set([...owner.lineage].flatMap(({ family }) => family))]
    .flatMap(ownOperations)
    .filter(
      (other) =>
        other.name === operation.name && (other.owner.lineage.has(owner) || owner.lineage.has(other.owner)),
    );
  const signatures: Signature[] = kin.flatMap((each) => [each.node, ...each.contracts]);
  const calls = kin.flatMap((each) => uses.get(each) ?? []) as Property[];
  const reachedBy = kin.flatMap((each) => [mentionOf(each), pointOf(each)]);
  const edit = editMaker({ element: owner.name, name, at: node, reachedBy });
  const removals = [node, ...operation.contracts].map((each) => remove(text, each));
  const edits: Edit[] = [
    { ...edit('MOP', `the operation ${name} was deleted`, ...removals), reachedBy: undefined },
  ];
  const hiding = makePrivate(text, node.visibility, node.name.start);
  if (operation.visibility === 'public')
    edits.push(edit('WOP2', `the operation ${name} became private`, hiding));
  if (kin.some((other) => other !== operation && owner.lineage.has(other.owner))) return edits;

  const appended = (items: Span[], close: number, item: string): Splice =>
    items.length > 0 ? insert((items.at(-1) as Span).end, `, ${item}`) : insert(close - 1, item);
  const additions = [
    ...signatures.map(({ parameters, list }) => appended(parameters, list.end, 'extraneous : Integer')),
    ...calls.map(({ args, end }) => (args ? appended(args, end, '0') : insert(end, '(0)'))),
  ];
  edits.push({ ...edit('UPA2', `${name} got one more parameter`), splices: additions });
  for (const [index, parameter] of operation.parameters.entries()) {
    const at = node.parameters[index] as Typed;
    const type = typeName(parameter.type);
    const [retyped, ...otherwise] = (OTHER_TYPES[type] ?? ANY_OTHER).map((other) => ({
      description: `${quote(textAt(text, at))} became ${quote(`${parameter.name} : ${other}`)}`,
      splices: signatures.map(({ parameters }) => replace((parameters[index] as Typed).type, other)),
    }));
    edits.push({ ...edit('WPA', ''), at, ...retyped, otherwise });
    // What read the parameter now reads an undefined value.
    const reads = kin.flatMap(({ parameters }) => uses.get(parameters[index] as Parameter) ?? []);
    const splices = [
      ...signatures.map(({ parameters }) => removeItem(parameters, index)),
      ...calls.map(({ args = [] }) => removeItem(args, index)),
      ...reads.map((read) => replace(read, `oclUndefined(${type})`)),
    ];
    edits.push({ ...edit('MPA', `${name} lost its parameter ${parameter.name}`), splices, at });
  }
  return edits;
}
