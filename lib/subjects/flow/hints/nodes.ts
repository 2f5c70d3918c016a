// What each kind of node reads in a message, and what it sends on.
import { parseDuration } from '../../../base/time/duration';
import type { Json, JsonObject } from '../../../base/input/json';
import type { Comparison } from '../../../kernel/subject/hints';
import type { FlowNode } from '../model/flow-node';
import { parseCode, type CodeField, type Syntax } from '../mutants/code/syntax';
import { objectsIn, textIn } from '../model/flow-map';
import { numberIn } from '../mutants/numbers';
import { operandOf } from '../mutants/settings/switch-rules';
import { RULE_COMPARISONS } from '../watch/switch';
import { attempt } from '../watch/term';
import { wordsOf } from './calls';
import { CodeReader } from './code';
import { readQuery } from './embedded';
import { readJsonata } from './jsonata';
import { SURENESS } from './shape';
import type { Surroundings } from './surroundings';
import * as values from './values';
import { ANY, constant, pathOf, type Test, type Value } from './values';

type NodeReader = (node: FlowNode, msg: Value, around: Surroundings) => void;

const TYPE_SAMPLES: Record<string, Json> = {
  string: 'example',
  number: 1,
  boolean: true,
  array: [1],
  object: {},
};
/** These answer with a payload of their own. */
const REPLACES_PAYLOAD = /^(http request|tcp request|exec|file in|csv|html|xml|yaml)$/;

export function typedValue(
  given: Json | undefined,
  type: Json | undefined,
  msg: Value,
  around: Surroundings,
): Value {
  const text = textIn(given);
  const variable = /^\$[{(](\w+)[)}]$/.exec(text)?.[1];
  if (variable !== undefined || type === 'env') return around.environment(variable ?? text);
  switch (type) {
    case 'msg':
      return around.findings.member(msg, ...pathOf(text));
    case 'flow':
    case 'global':
      return around.findings.stored(type, pathOf(text));
    case 'jsonata':
      return readJsonata(text, msg, around);
    case 'num':
      return numberIn(text) === undefined ? [] : constant(Number(text));
    case 'bool':
      return constant(text === 'true');
    case 'json':
      return attempt(() => values.fromJson(JSON.parse(text) as Json), []);
    case 'date':
      return values.clock();
    case 're':
      return wordsOf(text);
    default:
      return type === 'str' || !type ? constant(text) : [];
  }
}

const parsed = new WeakMap<FlowNode, Partial<Record<CodeField, Syntax>>>();

export function readCode(node: FlowNode, field: CodeField, msg: Value, around: Surroundings): void {
  const known = parsed.get(node) ?? {};
  if (!(field in known))
    parsed.set(node, Object.assign(known, { [field]: parseCode(textIn(node[field]), field) }));
  const root = known[field]?.root;
  if (root) new CodeReader(node.id, around).handle(root, msg);
}

function ruleTest(rule: JsonObject, tested: Value, msg: Value, around: Surroundings): Test {
  const { findings } = around;
  const test = textIn(rule.t);
  const operand = (key: 'v' | 'v2'): Value => {
    const { value, type } = operandOf(rule, key);
    // The node compares loosely, and the editor's default type is text.
    const isNumber = type === 'str' && test !== 'cont' && numberIn(value) !== undefined;
    return typedValue(value, isNumber ? 'num' : type, msg, around);
  };
  const symbol = RULE_COMPARISONS.get(test)?.replace('==', '=') ?? (test === 'cont' ? 'contains' : undefined);
  if (symbol) return findings.compare(symbol as Comparison['operator'], tested, operand('v'));
  if (test === 'true' || test === 'false') return findings.compare('=', tested, constant(test === 'true'));
  if (test === 'btwn')
    return values.bothOf(
      findings.compare('>=', tested, operand('v')),
      findings.compare('<=', tested, operand('v2')),
    );
  if (test === 'regex') return findings.compare('contains', tested, wordsOf(textIn(rule.v)));
  if (test === 'jsonata_exp') return findings.truthOf(operand('v'));
  if (test === 'hask') findings.member(tested, textIn(rule.v));
  if (test === 'istype') findings.expect(tested, TYPE_SAMPLES[textIn(rule.v)] ?? 1, SURENESS.guessed);
  if (/^(head|tail|index)$/.test(test)) findings.count(Number(rule.v));
  return values.UNDECIDED;
}

const readSwitch: NodeReader = (node, msg, around) => {
  const { findings } = around;
  const { guard } = findings;
  const tested = typedValue(node.property, node.propertyType || 'msg', msg, around);
  let noneYet = values.decided(true);
  objectsIn(node.rules).forEach((rule, port) => {
    findings.guard = guard;
    const test = rule.t === 'else' ? noneYet : ruleTest(rule, tested, msg, around);
    if (findings.take(test.yes)) around.send(port, msg);
    noneYet = values.bothOf(noneYet, values.negated(test));
  });
};

const readChange: NodeReader = (node, received, around) => {
  const { findings } = around;
  let msg = received;
  const write = (path: Json | undefined, type: Json | undefined, value: Value): void => {
    if (type === 'flow' || type === 'global') findings.store(type, pathOf(textIn(path)), value);
    else msg = values.withMember(msg, pathOf(textIn(path)), value);
  };
  for (const { t, p, pt, to, tot, from, fromt } of objectsIn(node.rules)) {
    const current = t === 'move' || t === 'change' ? typedValue(p, pt || 'msg', msg, around) : [];
    if (t === 'change') findings.compare('=', current, typedValue(from, fromt, msg, around));
    write(
      p,
      pt,
      t === 'set' || t === 'change' ? values.either(current, typedValue(to, tot, msg, around)) : [],
    );
    if (t === 'move') write(to, tot, current);
  }
  around.send(0, msg);
};

/** Notes a time that is kept as an amount and a unit. */
function noteTime(amount: Json | undefined, unit: Json | undefined, around: Surroundings, parts = 1): void {
  for (const each of values.constantsOf(typedValue(amount, 'num', [], around)))
    around.findings.duration((Math.abs(Number(each)) * (parseDuration(`1${textIn(unit)}`) ?? 0)) / parts);
}

const propertyOf = (node: FlowNode): string[] => pathOf(textIn(node.property) || 'payload');

const readTrigger: NodeReader = (node, msg, around) => {
  const { findings } = around;
  noteTime(node.duration ?? 250, node.units || 'ms', around);
  if (node.reset)
    findings.compare('=', findings.member(msg, 'payload'), constant(numberIn(node.reset) ?? node.reset));
  if (node.overrideDelay) findings.expect(findings.member(msg, 'delay'), 1000);
  if (node.bytopic === 'topic')
    findings.expect(
      findings.member(msg, ...pathOf(textIn(node.topic) || 'topic')),
      'example',
      SURENESS.guessed,
    );
  for (const [key, port] of [
    ['op1', 0],
    ['op2', Number(node.outputs) === 2 ? 1 : 0],
  ] as const) {
    const type = textIn(node[`${key}type`]);
    if (type === 'nul') continue;
    around.send(
      port,
      type.startsWith('pay')
        ? msg
        : values.withMember(msg, ['payload'], typedValue(node[key], type, msg, around)),
    );
  }
};

const readDelay: NodeReader = (node, msg, around) => {
  if (node.pauseType === 'random') {
    for (const bound of [node.randomFirst, node.randomLast]) noteTime(bound, node.randomUnits, around);
  } else if (textIn(node.pauseType).startsWith('delay')) noteTime(node.timeout, node.timeoutUnits, around);
  else noteTime(node.nbRateUnits || 1, node.rateUnits, around, Number(node.rate) || 1);
  if (node.pauseType === 'delayv') around.findings.expect(around.findings.member(msg, 'delay'), 1000);
  around.send(0, msg);
};

/** A join, or a batch. */
const readGathering: NodeReader = (node, msg, around) => {
  const { findings } = around;
  if (node.mode === 'auto') return around.send(0, msg);
  if (node.mode === 'interval') noteTime(node.interval, 's', around);
  else findings.count(Number(node.count));
  noteTime(node.timeout, 's', around);
  const parts = findings.member(msg, ...propertyOf(node));
  around.send(
    0,
    node.type === 'batch' || node.build === 'merged'
      ? msg
      : values.withMember(msg, propertyOf(node), values.list(parts)),
  );
};

const readRange: NodeReader = (node, msg, around) => {
  const { findings } = around;
  const [minIn = 0, maxIn = 0, minOut = 0, maxOut = 0] = [
    node.minin,
    node.maxin,
    node.minout,
    node.maxout,
  ].map((bound) => numberIn(bound) ?? 0);
  const input = findings.member(msg, ...propertyOf(node));
  findings.compare('<', input, constant(minIn));
  findings.compare('>', input, constant(maxIn));
  const scale = (maxOut - minOut) / (maxIn - minIn || 1);
  const scaled = findings.arithmetic(
    '+',
    findings.arithmetic('*', input, constant(scale)),
    constant(minOut - minIn * scale),
  );
  around.send(0, values.withMember(msg, propertyOf(node), scaled));
};

const readFilter: NodeReader = (node, msg, around) => {
  const input = around.findings.member(msg, ...propertyOf(node));
  if (textIn(node.func).includes('band')) {
    around.findings.expect(input, 1);
    around.findings.constants.add(parseFloat(textIn(node.gap)) || 0);
  }
  around.send(0, msg);
};

const readTemplate: NodeReader = (node, msg, around) => {
  for (const [, path = ''] of textIn(node.template).matchAll(/\{\{+\s*(payload[\w.]*)/g))
    around.findings.member(msg, ...pathOf(path));
  around.send(0, values.withMember(msg, pathOf(textIn(node.field) || 'payload'), []));
};

const readJson: NodeReader = (node, msg, around) => {
  if (node.action !== 'str') around.findings.parsed(around.findings.member(msg, ...propertyOf(node)));
  around.send(0, msg);
};

const readSplit: NodeReader = (node, msg, around) => {
  const items = around.findings.member(msg, ...propertyOf(node), ANY);
  around.send(0, values.withMember(msg, propertyOf(node), items));
};

const READERS = new Map<string, NodeReader>([
  ['function', (node, msg, around) => readCode(node, 'func', msg, around)],
  ['switch', readSwitch],
  ['change', readChange],
  ['trigger', readTrigger],
  ['delay', readDelay],
  ['join', readGathering],
  ['batch', readGathering],
  ['range', readRange],
  ['rbe', readFilter],
  ['template', readTemplate],
  ['json', readJson],
  ['split', readSplit],
]);

export const readNode: NodeReader = (node, msg, around) => {
  const reader = READERS.get(node.type);
  if (reader) return reader(node, msg, around);
  const query = around.query(node);
  if (query)
    return readQuery(node, query, msg, (given, type) => typedValue(given, type, msg, around), around);
  const sent = REPLACES_PAYLOAD.test(node.type) ? values.withMember(msg, ['payload'], []) : msg;
  for (let port = 0; port < Math.max(1, node.wires?.length ?? 0); port += 1) around.send(port, sent);
};

/** The message that an inject node's button sends. */
export function injectedBy(node: FlowNode, around: Surroundings): Value {
  noteTime(node.repeat, 's', around);
  const properties = node.props ? objectsIn(node.props) : [{ p: 'payload' }, { p: 'topic' }];
  return properties.reduce<Value>((msg, { p, v, vt }: JsonObject) => {
    const [text, type] =
      p === 'payload' ? [v ?? node.payload, vt ?? node.payloadType] : [v ?? node.topic, vt];
    return values.withMember(msg, pathOf(textIn(p)), typedValue(text, type, msg, around));
  }, values.object([]));
}
