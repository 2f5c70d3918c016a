// What the functions and methods that flows commonly call do with their arguments.
import type { ContextScope, HintContext } from '../../../analysis/inputs/context';
import { sampleDate } from '../../../analysis/inputs/samples';
import { CERTAINTY, SAMPLE_BYTES } from '../../../analysis/inputs/shape';
import * as values from '../../../analysis/inputs/values';
import {
  ANY,
  callAll,
  constantsOf,
  either,
  fieldsOf,
  numbersOf,
  type Value,
} from '../../../analysis/inputs/values';
import { bytesOfHex, bytesSpelledIn, splitText } from '../../../analysis/inputs/text';
import { knownCall } from '../calls';

export function sendAll(outputs: Value, context: HintContext): void {
  for (const origin of outputs) {
    const ports =
      origin.kind === 'object' ? [...origin.members].filter(([key]) => /^(\d+|\*)$/.test(key)) : [];
    if (ports.length === 0 && origin.kind !== 'constant') context.send(0, [origin]);
    for (const [port, msg] of ports) {
      if (msg.some(({ kind }) => kind !== 'constant')) context.send(Number(port) || 0, msg);
    }
  }
}

/** `get` and `set` take a key or a list of keys, and after the value a store and a callback. */
function useContext(scope: ContextScope, writes: boolean, given: Value[], context: HintContext): Value {
  const [keys = [], value = []] = given;
  const [store] = values.textsOf(given[writes ? 2 : 1] ?? []);
  const use = (key: Value, written: Value): Value => {
    const names = values.textsOf(context.findings.known(key));
    const results = (names.length > 0 ? names : [ANY]).map((name) => {
      const expression = store ? `#:(${store})::${name}` : name;
      if (writes) context.store(scope, expression, written);
      return writes ? [] : context.stored(scope, expression);
    });
    return either(...results);
  };
  const [listed] = keys;
  const items =
    listed?.kind === 'object'
      ? [...listed.members].map(([index, key]): [string, Value] => [
          index,
          use(key, values.memberOf(value, index)),
        ])
      : undefined;
  const result = items ? values.object(items) : use(keys, value);
  if (given.length > (writes ? 2 : 1)) callAll(given.at(-1) ?? [], [[], result]);
  return result;
}

/** `name` is as written, such as `flow.get`. Undefined for a function that is not known. */
export function callByName(name: string, given: Value[], context: HintContext): Value | undefined {
  const { findings } = context;
  const [first = [], second = []] = given;
  const key = String(constantsOf(first)[0] ?? ANY);
  const [, scope, action] = /^(?:context\.)?(context|flow|global)\.(get|set)$/.exec(name) ?? [];
  if (scope)
    return useContext(
      scope === 'context' ? 'node' : (scope as ContextScope),
      action === 'set',
      given,
      context,
    );
  const lastName = name.slice(name.lastIndexOf('.') + 1);
  const { prefix = '', gives } = knownCall(lastName);
  const isBuiltIn = name === prefix + lastName;
  if (name.startsWith('Number.') || (isBuiltIn && (gives === 'number' || gives === 'extreme'))) {
    findings.expect(given.flat(), 1);
    return gives === 'extreme' ? either(...given) : first;
  }
  switch (name) {
    case 'env.get':
      return context.environment(key);
    case 'node.send':
      sendAll(first, context);
      return [];
    case 'setTimeout':
    case 'setInterval':
      for (const time of numbersOf(second)) findings[name === 'setTimeout' ? 'duration' : 'period'](time);
      return callAll(first, []);
    case 'Date':
    case 'Date.now':
    case 'Date.parse':
      if (given.length === 1) findings.expect(first, sampleDate(), CERTAINTY.guessed);
      return given.length === 0 ? values.clock() : first;
    case 'JSON.parse':
      return findings.parsed(first);
    case 'Array.isArray':
      findings.expect(first, [1], CERTAINTY.guessed);
      findings.mayBe(first, undefined);
      return [];
    case 'Buffer':
    case 'Buffer.from': {
      const [spelling] = values.textsOf(second);
      const isSpelled = spelling === 'hex' || spelling === 'base64';
      findings.expect(first, isSpelled ? SAMPLE_BYTES : 'example', CERTAINTY.guessed);
      return isSpelled ? findings.parsed(first, bytesSpelledIn(spelling)) : [];
    }
    case 'Object.keys':
    case 'Object.entries':
      findings.expect(first, { example: 1 }, CERTAINTY.guessed);
      return name === 'Object.keys' ? [] : values.list(values.object([['1', values.memberOf(first, ANY)]]));
    case 'Object.assign':
      return either(...given);
    case 'Object.values':
    case 'Set':
    case 'String':
    case 'Boolean':
    case 'RED.util.cloneMessage':
      return first;
    default:
      return undefined;
  }
}

const isBuiltInMethod = (name: string): boolean =>
  [String, Number, Array, Date, Buffer].some(({ prototype }) => name in prototype);

export function callMethod(name: string, owner: Value, given: Value[], context: HintContext): Value {
  const { findings } = context;
  const [first = []] = given;
  const known = knownCall(name);
  if (known.compares) {
    const items = values.memberOf(
      owner.filter(({ kind }) => kind === 'object'),
      ANY,
    );
    if (items.length === 0) findings.expect(owner, 'example');
    return [
      items.length > 0 ? findings.compare('=', first, items) : findings.compare(known.compares, owner, first),
    ];
  }
  if (known.part)
    return owner.flatMap((origin) => (origin.kind === 'clock' ? { ...origin, part: known.part } : []));
  if (/^read(U?Int|Float|Double|Big)/.test(name)) findings.expect(owner, SAMPLE_BYTES);
  if (name === 'toString' && values.textsOf(first)[0] === 'hex') return findings.parsed(owner, bytesOfHex);
  if (known.unit) return owner.some(({ kind }) => kind === 'clock') ? values.clock(1 / known.unit) : [];
  if (known.owner === 'list') {
    const items = findings.member(owner, ANY);
    const results = callAll(first, name === 'reduce' ? [[], items] : [items]);
    if (known.gives === 'result') return results;
    return known.gives === 'item' ? items : values.list(known.gives === 'results' ? results : items);
  }
  if (known.owner) findings.expect(owner, known.owner === 'text' ? 'example' : 1);
  if (known.gives === 'owner') return owner;
  switch (name) {
    case 'test':
      return [findings.compare('contains', first, owner)];
    case 'hasOwnProperty':
      for (const key of constantsOf(first)) findings.mayBe(findings.member(owner, String(key)), undefined);
      return [];
    case 'split':
      return splitText(owner, first, context);
    case 'replace':
    case 'replaceAll':
      return owner.filter(({ kind }) => kind === 'field');
    case 'pop':
    case 'at':
      return findings.member(owner, fieldsOf(owner)[0]?.level ? String(numbersOf(first)[0] ?? -1) : ANY);
    case 'slice':
      numbersOf(first).forEach((start) => findings.count(-start));
      findings.expect(owner, 'example', CERTAINTY.guessed);
      return owner;
    default:
      // A callback runs some time, and what it does is worth knowing.
      for (const argument of given) callAll(argument, []);
      if (!isBuiltInMethod(name)) for (const shape of findings.shapesOf(owner)) shape.isCode = true;
      return callAll(values.memberOf(owner, name), given);
  }
}
