// A switch node's mutant is judged by the outputs that it would choose.
import type { JsonObject } from '../../../../base/input/json';
import { distance, effort } from '../../analysis/terms/distance';
import { attempt, unknown, type MessageScope, type MessageTerm } from '../../analysis/terms/term';
import { giveTheSame } from '../../languages/jsonata/terms';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { TypedValue } from '../../settings/typed-values';
import type { WatchMaker, WatchTools } from '../../settings/watch';
import { testedBy, testOf } from './rules';
import { ruleTerm, type OperandTerms } from './terms';

/** All that a router reads. */
const ROUTING_SETTINGS = ['property', 'propertyType', 'rules', 'checkall'];

/** The rules of a switch node, or of a mutant of `original`. */
class Router {
  readonly rules: MessageTerm[];
  readonly stopsAtFirst: boolean;
  private readonly expressions = new Map<string, { text: string; term: MessageTerm }>();
  /** How many of the rules up to each have an expression, which the node waits for and which may fail. */
  private readonly waits: number[];
  private readonly tested: MessageTerm;

  constructor(
    node: FlowNode,
    private readonly tools: WatchTools,
    private readonly original?: Router,
  ) {
    const termOf: OperandTerms = (operand, place) => this.operand(operand, place);
    const rules = objectsIn(node.rules);
    this.tested = termOf(testedBy(node), 'property');
    this.rules = rules.map((rule, index) => ruleTerm(rule, index, this.tested, termOf));
    this.stopsAtFirst = node.checkall === 'false';
    let waits = 0;
    this.waits = rules.map(({ vt, v2t }) => (waits += vt === 'jsonata' || v2t === 'jsonata' ? 1 : 0));
  }

  private operand({ value, type }: TypedValue, place: string): MessageTerm {
    const text = `${type} ${value}`;
    if (type === 'num' || type === 'str') {
      const constant = type === 'num' ? Number(value) : value;
      return { text, operator: 'constant', value: () => constant };
    }
    if (type !== 'jsonata')
      return {
        text,
        value: /^(msg|flow|global|env)$/.test(type) ? (scope) => scope.read(value, type) : unknown,
      };
    const twin = this.original?.expressions.get(place);
    const term = this.tools.jsonata(value, twin?.text);
    this.expressions.set(place, { text: value, term });
    const real = twin ?? { text: value, term };
    return {
      ...term,
      value: (scope) =>
        scope.results.has(real.text) && giveTheSame(real.term, term, scope)
          ? scope.results.get(real.text)
          : term.value(scope),
    };
  }

  /** The outputs that get the message, and what else the way there depends on. */
  route(scope: MessageScope): { outputs: number[]; waits?: number } {
    // An expression that fails stops the message, even if no rule needs its value.
    this.tested.value(scope);
    const outputs: number[] = [];
    let unmatched = true;
    for (const [index, rule] of this.rules.entries()) {
      const isElse = rule.operator === 'else';
      const matches: boolean = isElse ? unmatched : Boolean(rule.value(scope));
      unmatched = !matches && (isElse || unmatched);
      if (!matches) continue;
      outputs.push(index);
      if (this.stopsAtFirst) return { outputs, waits: this.waits[index] };
    }
    return { outputs, waits: this.waits.at(-1) };
  }

  distanceTo(mutant: Router, scope: MessageScope): number {
    let [nearest, passing] = [Infinity, 0];
    for (const [index, rule] of this.rules.entries()) {
      const twin = mutant.rules[index] as MessageTerm;
      if (twin.text !== rule.text) nearest = Math.min(nearest, passing + distance(rule, twin, scope));
      if (this.stopsAtFirst && rule.operator !== 'else') passing += effort(rule, false, scope);
    }
    return nearest;
  }
}

/** The node works out every operand of a rule, even one left over from another kind of test. */
function hasIdleExpression(rule: JsonObject): boolean {
  const hasNoUse = testOf(rule).check !== undefined || /^(else|istype|btwn)$/.test(textIn(rule.t));
  return rule.v2t === 'jsonata' || (rule.vt === 'jsonata' && hasNoUse);
}

export const watchSwitch: WatchMaker = (node, mutants, tools) => {
  const rules = objectsIn(node.rules);
  // Rules about sequences make the node hold messages back.
  if (rules.some((rule) => testOf(rule).countsParts || hasIdleExpression(rule))) return { judged: [] };
  const original = new Router(node, tools);
  const routers = mutants
    .filter(({ keys }) => keys.every((key) => ROUTING_SETTINGS.includes(key)))
    .map(({ id, edited }) => ({ id, router: new Router(edited, tools, original) }));
  const bypasses = mutants.filter(({ operator }) => operator === 'BypassNode');
  return {
    judged: [...routers, ...bypasses].map(({ id }) => id),
    sending(sent, visit) {
      if (!Array.isArray(sent) || (node.repair && 'parts' in visit.msg)) return;
      const expected = attempt(() => original.route(visit), undefined);
      // The real node has the last word on what the original does.
      if (expected?.outputs.join() !== sent.flatMap((msg, index) => (msg ? index : [])).join()) return;
      const { wires } = visit.node as unknown as { wires: string[][] };
      const effect = ({ outputs, waits }: ReturnType<Router['route']>): string =>
        `${outputs.filter((output) => wires[output]?.length).join()} ${waits}`;
      const real = effect(expected);
      // The node renumbers the parts of a sequence.
      const isStraight =
        real === effect({ outputs: [0], waits: 0 }) &&
        node.propertyType !== 'jsonata' &&
        !('parts' in visit.msg);
      for (const { id } of bypasses) visit.tallies.of(id)?.judge(() => isStraight);
      for (const rule of original.rules) visit.tallies.noteOperands(rule, visit);
      for (const { id, router } of routers) {
        visit.tallies.of(id)?.judge(
          () => effect(router.route(visit)) === real,
          () => original.distanceTo(router, visit),
        );
      }
    },
  };
};
