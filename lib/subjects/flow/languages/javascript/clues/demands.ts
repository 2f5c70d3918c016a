// What function code asks of its values: the members that it reads, and the forms that its calls and loops take.
import { types } from 'node:util';
import type { AnyNode, CallExpression, MemberExpression, NewExpression } from 'acorn';
import { ANY_NAME } from '../../../../../kernel/subject/clues';
import { asked } from '../../../analysis/conditions/inputs';
import { demand, quoted, type Place } from '../../../analysis/conditions/log';
import {
  bytes,
  DATE_TEXT,
  FILLED_LIST,
  FILLED_OBJECT,
  isObject,
  JSON_TEXT,
  NUMBER,
  sampleOf,
  textMatching,
  textWith,
  type Form,
} from '../../../analysis/conditions/samples';
import { isEntityId } from '../../../analysis/inputs/entity';
import { readProperty, valueAt } from '../../../analysis/terms/properties';
import { isNullish, onlyText, primitive } from '../../../analysis/terms/term';
import { knownCall } from '../calls';
import { dottedName, namedMember } from '../syntax';
import { isQuoted } from '../wrapping';
import { choicePlaces, choicesIn } from './conditions';
import { boundBy, constantIn, isFromMessage, keyIn } from './origins';
import type { Operand, SitePlan, SiteScope } from './sites';

/** What the language and Node-RED provide. */
const PROVIDED = /^([A-Z][a-z]+|JSON|RED|URL|node|flow|global|context|env|util|console)$/;

/** What each function takes as its first argument. */
const ARGUMENTS = new Map<string, Form>([
  ['JSON.parse', JSON_TEXT],
  [
    'Date',
    {
      words: 'a date',
      fits: (value) =>
        types.isDate(value) ||
        Number.isFinite(value) ||
        (typeof value === 'string' && !Number.isNaN(Date.parse(value))),
      sample: DATE_TEXT,
    },
  ],
  ...['Number', 'parseInt', 'parseFloat'].map((name) => [name, NUMBER] as const),
  ...['keys', 'values', 'entries'].map((name) => [`Object.${name}`, FILLED_OBJECT] as const),
]);

const OWNERS = [
  ['string', 'text', String],
  ['array', 'a list', Array],
  ['number', 'a number', Number],
  ['date', 'a date', Date],
  ['buffer', 'a buffer', Buffer],
] as const;

/** What a method is called on. */
function formFor(name: string, [first]: AnyNode[]): Form | undefined {
  const [argument] = (first && constantIn(first)) ?? [];
  const separator = first?.type === 'Literal' && first.regex ? textMatching(first.value as RegExp) : argument;
  if (name === 'split' && typeof separator === 'string' && separator !== '')
    return textWith(separator, typeof argument === 'string' ? argument : separator.slice(-1));
  if (/^read[A-Z]/.test(name) && name in Buffer.prototype) {
    const length =
      (Number(argument) || 0) + Number(/\d+/.exec(name)?.[0] ?? (name.includes('Double') ? 64 : 32)) / 8;
    const fits = (value: unknown): boolean => types.isUint8Array(value) && value.length >= length;
    return length > 1000
      ? undefined
      : { words: `a buffer of ${length} bytes`, fits, sample: bytes(Math.max(length, 16)) };
  }
  if (knownCall(name).owner === 'list') return FILLED_LIST;
  const [type, words] = OWNERS.find(([, , { prototype }]) => name in prototype) ?? [];
  if (!type || !words || name in Object.prototype) return undefined;
  return {
    words,
    fits: (value) => !isNullish(value) && readProperty(value, name) !== undefined,
    sample: sampleOf(type),
  };
}

function formPlace(plan: SitePlan, node: AnyNode, { words }: Form): Place {
  const text = `${quoted(plan.sourceOf(node))} was never ${words}`;
  return demand(plan.element, `${node.start}-${node.end} form`, text, plan.origins.pathOf(node));
}

/** Whether the code makes the value itself, so that no scenario can change its form. */
function isOwn(plan: SitePlan, node: AnyNode): boolean {
  const source = plan.origins.definitionOf(node);
  if (source.type === 'Identifier') return PROVIDED.test(source.name);
  return /^((Array|Object|New|(Arrow)?Function)Expression|(Template)?Literal)$/.test(source.type);
}

function planForm(plan: SitePlan, node: AnyNode, form: Form | undefined): void {
  const value = form && !isOwn(plan, node) && plan.worked(node);
  if (!form || !value) return;
  const place = formPlace(plan, node, form);
  const report = (scope: SiteScope): void => {
    const actual = value(scope);
    scope.log.formed(place, form.fits(actual), actual, form.sample);
  };
  plan.before(node, [place], report, [node]);
}

/** An environment variable whose name the code works out. */
function planVariable(plan: SitePlan, node: CallExpression, name: AnyNode): void {
  const [value, text] = [plan.worked(node), plan.worked(name)];
  if (!value || !text || constantIn(name)) return;
  const report = (scope: SiteScope): void =>
    asked(
      scope.log,
      plan.element,
      'variable',
      onlyText(text(scope)),
      value(scope) !== undefined,
      String(node.start),
    );
  plan.before(node, [], report, [node]);
}

function planCall(plan: SitePlan, node: CallExpression | NewExpression): void {
  const [first, second] = node.arguments;
  const name = dottedName(node.callee);
  const form = name === 'Date' && second ? undefined : ARGUMENTS.get(name);
  if (
    form &&
    first &&
    first.type !== 'SpreadElement' &&
    !isOwn(plan, first) &&
    !isQuoted(first, plan.syntax)
  ) {
    const place = formPlace(plan, first, form);
    plan.after(first, [place], ({ log }, value) => log.formed(place, form.fits(value), value, form.sample));
  }
  if (node.type === 'CallExpression' && name === 'env.get' && first) planVariable(plan, node, first);
  const method = namedMember(node.callee);
  if (method) planForm(plan, method.object, formFor(method.property.name, node.arguments));
}

/** The last link of a chain, unless the code only calls it or assigns to it. */
function readPart(plan: SitePlan, node: MemberExpression): AnyNode | undefined {
  const parent = plan.syntax.parentOf(node);
  if (parent?.type === 'MemberExpression' && parent.object === node) return undefined;
  const isTarget = parent?.type === 'AssignmentExpression' && parent.left === node && parent.operator === '=';
  const isCallee = parent?.type === 'CallExpression' && parent.callee === node;
  const isDeleted = parent?.type === 'UnaryExpression' && parent.operator === 'delete';
  if (isTarget) planForm(plan, node.object, dottedName(node.object) === 'msg' ? undefined : OBJECT);
  return isTarget || isCallee || isDeleted ? node.object : node;
}

const OBJECT: Form = {
  words: 'an object',
  fits: (value) => Object(value) === value,
  sample: sampleOf('object'),
};

/** `below`: the keys that a pattern goes on to read. `seen` has the reads that are planned, by block. */
function planRead(plan: SitePlan, node: AnyNode, seen: Set<string>, below: string[] = []): void {
  const links: MemberExpression[] = [];
  let root = node;
  for (; root.type === 'MemberExpression'; root = root.object) links.unshift(root);
  const source = [plan.sourceOf(node), ...below].join('.');
  if (links.length + below.length === 0 || source === 'msg.payload' || below.includes(ANY_NAME)) return;
  let block = plan.syntax.parentOf(node);
  while (block && !/^(BlockStatement|SwitchCase)$/.test(block.type)) block = plan.syntax.parentOf(block);
  if (seen.size === seen.add(`${block?.start} ${source}`).size) return;
  const keys = links.map(({ property, computed }): Operand | undefined => {
    const key = keyIn(property, computed);
    return key === undefined ? plan.worked(property) : () => key;
  });
  const owner = plan.worked(root);
  const [link] = links;
  if (isOwn(plan, root)) {
    const [key] = keys;
    if (link?.computed && key && !constantIn(link.property)) planLookUp(plan, link, key);
    return;
  }
  if (!owner || !keys.every((key) => key !== undefined)) return;
  const text = `${quoted(source)} was always missing`;
  const place = demand(
    plan.element,
    `${node.start}-${node.end}${below.join('.')}`,
    text,
    plan.origins.pathOf(root),
  );
  const last = links.at(-1);
  const keyPath = last?.computed && below.length === 0 ? plan.origins.pathOf(last.property) : [ANY_NAME];
  // A table that the flow keeps is not to be grown: the message must name one of its keys.
  const isTable = isFromMessage(keyPath) && !isFromMessage(place.path ?? []);
  const keyPlace = { ...place, path: keyPath };
  const report = (scope: SiteScope): void => {
    const [start, names] = [owner(scope), [...keys.map((key) => String(primitive(key(scope)))), ...below]];
    const id = names.find((_, at) => (names[at - 1] ?? place.path?.at(-1)) === 'states');
    if (id !== undefined && isEntityId(id) && place.path?.includes('homeassistant')) {
      const entity = valueAt(start, names.slice(0, names.indexOf(id) + 1));
      asked(scope.log, plan.element, 'entity', id, entity !== undefined, id);
      if (entity === undefined) return;
    }
    const table = isTable && valueAt(start, names.slice(0, -1));
    const [known] = isObject(table) ? Object.keys(table) : [];
    if (known === undefined) scope.log.read(place, start, names);
    else
      scope.log.compared(
        keyPlace,
        readProperty(table, names.at(-1)) !== undefined,
        '=',
        keys.at(-1)?.(scope),
        known,
      );
  };
  // Each entity that it may name is a goal.
  plan.before(node, place.path?.includes('homeassistant') ? [] : [place], report, [node]);
}

function planLookUp(plan: SitePlan, link: MemberExpression, key: Operand): void {
  const table = plan.origins.definitionOf(link.object);
  const isSteered =
    plan.origins.pathOf(link.property).length > 1 || isFromMessage(plan.origins.pathOf(link.property));
  const choices =
    table.type === 'ArrayExpression' ? (isSteered ? [...table.elements.keys()] : []) : choicesIn(plan, table);
  const { places, report } = choicePlaces(plan, link.property, choices);
  if (places.length > 0) plan.before(link, places, (scope) => report(scope, key(scope)), [link.property]);
}

export function planDemands(plan: SitePlan): void {
  const seen = new Set<string>();
  for (const node of plan.syntax.nodes) {
    if (node.type === 'MemberExpression') {
      const read = readPart(plan, node);
      if (read) planRead(plan, read, seen);
    } else if (node.type === 'VariableDeclarator' && node.init && node.id.type !== 'Identifier') {
      for (const [, keys] of boundBy(node.id)) planRead(plan, node.init, seen, keys);
    } else if (node.type === 'CallExpression' || node.type === 'NewExpression') planCall(plan, node);
    else if (node.type === 'ForOfStatement') planForm(plan, node.right, FILLED_LIST);
    else if (node.type === 'ForInStatement') planForm(plan, node.right, FILLED_OBJECT);
  }
}
