import type { Json } from '../../input/json';
import type { Program } from '../compile/program';
import { excerpt } from '../report';
import type { Argument, Use } from '../syntax/tree';
import { evaluate } from './evaluate';
import { Fault, orFault } from './fault';
import type { State } from './state';
import { step } from './step';
import { Terms } from './terms';
import type { Bindings } from './values';

const MAX_EXPECTED = 5;

/** Says why a state refuses an event. It takes the step again, so that legal events pay nothing for this. */
export function explainRefusal(program: Program, state: State, event: Json): string {
  const terms = new Terms(program);
  const { attempt } = terms;
  attempt.refusals = [];
  step(terms, state, event);
  const expected = new Set<string>();
  for (const { use, bindings } of attempt.refusals) {
    if (use.name !== 'none') expected.add(describeUse(use, bindings));
    if (expected.size > MAX_EXPECTED) break;
  }
  const got = excerpt(event);
  if (attempt.conflict !== undefined) return `${got} would give ${attempt.conflict} two different values`;
  if (expected.size === 0) {
    return attempt.fault ? explainFault(event, attempt.fault) : `expected no such event here, but got ${got}`;
  }
  const names = [...expected].fill('others', MAX_EXPECTED);
  const list = [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' or ');
  return `expected ${list}, but got ${got}${attempt.fault ? `; ${describeFault(attempt.fault)}` : ''}`;
}

export function explainFault(event: Json, fault: Fault): string {
  return `cannot judge ${excerpt(event)}: ${describeFault(fault)}`;
}

function describeFault({ text, at }: Fault): string {
  return at ? `${text} (line ${at.line} of the specification)` : text;
}

function describeUse({ name, args }: Use, bindings: Bindings): string {
  const describe = (argument: Argument): string => {
    const value = argument.kind === 'wildcard' ? undefined : orFault(() => evaluate(argument, bindings));
    return value === undefined || value instanceof Fault ? '_' : excerpt(value);
  };
  return args.length === 0 ? name : `${name}(${args.map(describe).join(', ')})`;
}
