// What the functions and methods that flows commonly call do with their arguments.
import type { HintContext } from '../../../analysis/inputs/findings';
import { CERTAINTY } from '../../../analysis/inputs/shape';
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

/** `name` is as written, such as `flow.get`. Undefined for a function that is not known. */
export function callByName(
  name: string,
  given: Value[],
  nodeId: string,
  context: HintContext,
): Value | undefined {
  const { findings } = context;
  const [first = [], second = []] = given;
  const key = String(constantsOf(first)[0] ?? ANY);
  const [, scope, action] = /^(?:context\.)?(context|flow|global)\.(get|set)$/.exec(name) ?? [];
  if (scope) {
    const owner = scope === 'context' ? nodeId : scope;
    if (action === 'set') findings.store(owner, values.pathOf(key), second);
    return findings.stored(owner, values.pathOf(key));
  }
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
      numbersOf(second).forEach((duration) => findings.duration(duration));
      return callAll(first, []);
    case 'Date':
    case 'Date.now':
      return given.length === 0 ? values.clock() : first;
    case 'JSON.parse':
      return findings.parsed(first);
    case 'Array.isArray':
      findings.expect(first, [1], CERTAINTY.guessed);
      return [];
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

export function callMethod(name: string, owner: Value, given: Value[], context: HintContext): Value {
  const { findings } = context;
  const [first = []] = given;
  const known = knownCall(name);
  if (known.compares) {
    const items = values.memberOf(
      owner.filter(({ kind }) => kind === 'object'),
      ANY,
    );
    return [
      items.length > 0 ? findings.compare('=', first, items) : findings.compare(known.compares, owner, first),
    ];
  }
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
      for (const key of constantsOf(first)) findings.member(owner, String(key));
      return [];
    case 'split':
      return fieldsOf(owner).flatMap((field) =>
        field.path.join() === 'topic' ? { ...field, level: 'all' as const } : [],
      );
    case 'pop':
    case 'at':
      return findings.member(owner, fieldsOf(owner)[0]?.level ? String(numbersOf(first)[0] ?? -1) : ANY);
    case 'slice':
      numbersOf(first).forEach((start) => findings.count(-start));
      return owner;
    default:
      // A callback runs some time, and what it does is worth knowing.
      for (const argument of given) callAll(argument, []);
      return callAll(values.memberOf(owner, name), given);
  }
}
