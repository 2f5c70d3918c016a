// The conditions of a JSONata expression and the properties that it reads, from the values of its parts.
import { ANY_NAME } from '../../../../kernel/subject/clues';
import { MIRRORED } from '../../../../kernel/subject/hints';
import { condition, demand, quoted, type ConditionLog, type Place } from '../../analysis/conditions/log';
import { sampleOf } from '../../analysis/conditions/samples';
import { pathOf } from '../../analysis/inputs/values';
import { comparisonOf } from '../../analysis/operators';
import { knownFunction } from './functions';
import { isPlain, symbolOf, type JsonataNode } from './syntax';

/** Hears the value of each part of one evaluation, inner parts first. `input` is what the part's names are looked up in. */
export type PartListener = (part: JsonataNode, input: unknown, value: unknown) => void;

const isLiteral = ({ type }: JsonataNode): boolean =>
  type === 'number' || type === 'string' || type === 'value';
const isTest = ({ type, value }: JsonataNode): boolean =>
  type === 'binary' && /^([<>]=?|!?=|and|or|in)$/.test(String(value));

/** The names that a path starts with, up to its first filter or call. */
function namesIn({ steps = [] }: JsonataNode): string[] {
  const names: string[] = [];
  for (const step of steps.slice(steps[0]?.type === 'variable' && steps[0].value === '' ? 1 : 0)) {
    if (step.type === 'name') names.push(String(step.value));
    if (step.type !== 'name' || !isPlain(step)) break;
  }
  return names;
}

function pathTo(part: JsonataNode | undefined): string[] {
  if (part?.type === 'path') {
    const names = (part.steps ?? []).flatMap((step, at) =>
      step.type === 'name'
        ? String(step.value)
        : at === 0 && /^\$?$/.test(String(step.value))
          ? []
          : pathTo(step),
    );
    return names[0] === 'msg' ? names.slice(1) : names;
  }
  if (part?.type === 'block') return pathTo(part.expressions?.at(-1));
  if (part?.type === 'binary')
    return pathTo(isLiteral(part.lhs as JsonataNode) ? part.rhs : (part.lhs as JsonataNode));
  const [first] = part?.arguments ?? [];
  const { reads, keepsValue } = knownFunction(part?.procedure?.value);
  if (reads && first?.type === 'string') return [ANY_NAME, reads, ...pathOf(String(first.value))];
  if (/^(count|length)$/.test(String(part?.procedure?.value))) return [...pathTo(first), 'length'];
  return keepsValue ? pathTo(first) : [ANY_NAME];
}

/** The parser keeps no part's text. */
function shown(part: JsonataNode | undefined): string {
  if (!part) return '';
  if (isLiteral(part)) return JSON.stringify(part.value);
  if (part.type === 'name') return String(part.value);
  if (part.type === 'variable') return `$${String(part.value)}`;
  if (part.type === 'path') return (part.steps ?? []).map(shown).join('.');
  if (part.type === 'block') return `(${(part.expressions ?? []).map(shown).join('; ')})`;
  if (part.type === 'function')
    return `${shown(part.procedure)}(${(part.arguments ?? []).map(shown).join(', ')})`;
  return part.type === 'binary'
    ? `${shown(part.lhs as JsonataNode)} ${String(part.value)} ${shown(part.rhs)}`
    : '…';
}

const FORMS = { number: 'number', numbers: 'array', text: 'string' } as const;

/** The places of one expression of one node. Each deploy parses it anew, so parts are known by their positions. */
export class JsonataClues {
  private readonly places = new Map<string, Place>();

  constructor(
    private readonly element: string,
    private readonly key: string,
  ) {}

  listener(log: ConditionLog): PartListener {
    const values = new Map<JsonataNode | undefined, unknown>();
    return (part, input, value) => {
      values.set(part, value);
      if (part.type === 'path') this.read(log, part, input, value);
      else if (part.type === 'condition') this.truth(log, part.condition, values);
      else if (part.type === 'binary') this.binary(log, part, values);
      else if (part.type === 'function') this.call(log, part, values);
    };
  }

  private place(kind: string, part: JsonataNode, make: (key: string) => Place): Place {
    const position = part.steps?.[0]?.position ?? part.position;
    const key = `${kind}${position}`;
    const place = this.places.get(key) ?? make(`${this.key} ${key}`);
    this.places.set(key, place);
    return place;
  }

  private condition(part: JsonataNode, tested: JsonataNode | undefined): Place {
    return this.place('', part, (key) => condition(this.element, key, quoted(shown(part)), pathTo(tested)));
  }

  private read(log: ConditionLog, part: JsonataNode, input: unknown, value: unknown): void {
    const names = namesIn(part);
    if (names.length === 0) return;
    const isLegacy = names[0] === 'msg';
    const root = isLegacy ? (Object(input) as { msg?: unknown }).msg : input;
    const place = this.place('read', part, (key) =>
      demand(
        this.element,
        key,
        `${quoted(names.join('.'))} was always missing`,
        '_msgid' in Object(root) ? [] : [ANY_NAME],
      ),
    );
    if (value !== undefined) log.tested(place, true);
    else log.read(place, root, names.slice(Number(isLegacy)));
  }

  private truth(log: ConditionLog, part: JsonataNode | undefined, values: Map<unknown, unknown>): void {
    if (part?.type === 'block') this.truth(log, part.expressions?.at(-1), values);
    else if (
      part &&
      !isTest(part) &&
      !isLiteral(part) &&
      part.procedure?.value !== 'contains' &&
      values.has(part)
    )
      log.truthy(this.condition(part, part), values.get(part));
  }

  private binary(log: ConditionLog, part: JsonataNode, values: Map<unknown, unknown>): void {
    const [left, right] = [part.lhs as JsonataNode, part.rhs as JsonataNode];
    const outcome = values.get(part) === true;
    if (part.value === 'and' || part.value === 'or') {
      this.truth(log, left, values);
      return this.truth(log, right, values);
    }
    const [tested, other] = isLiteral(left) ? [right, left] : [left, right];
    const [actual, wanted] = [values.get(tested), values.get(other)];
    if (part.value === 'in') {
      const place = this.condition(part, tested);
      if (tested === right) return log.compared(place, outcome, 'contains', actual, wanted);
      return log.compared(place, outcome, '=', actual, outcome ? actual : [wanted].flat()[0]);
    }
    const compares = comparisonOf(symbolOf(String(part.value)) ?? '');
    const operator = (tested === right && compares && MIRRORED[compares]) || compares;
    if (operator) log.compared(this.condition(part, tested), outcome, operator, actual, wanted);
  }

  private call(log: ConditionLog, part: JsonataNode, values: Map<unknown, unknown>): void {
    const [first, second] = part.arguments ?? [];
    const [name, actual] = [part.procedure?.value, values.get(first)];
    if (name === 'not') return this.truth(log, first, values);
    if (name === 'contains' && second) {
      const [place, outcome] = [this.condition(part, first), values.get(part) === true];
      if (second.value instanceof RegExp) return log.matched(place, outcome, actual, second.value);
      return log.compared(place, outcome, 'contains', actual, values.get(second));
    }
    const { takes } = knownFunction(name);
    if (!takes || !first || isLiteral(first)) return;
    const place = this.place('form', part, (key) =>
      demand(this.element, key, `${quoted(shown(part))} never gave a value`, pathTo(first)),
    );
    log.formed(place, values.get(part) !== undefined, actual, sampleOf(FORMS[takes]));
  }
}
