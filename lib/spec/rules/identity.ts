// What a rule or a specification means, apart from its names, its comments and its place among other rules.
import { longDigest } from '../../base/structures/digests';
import { memoizedWeakly } from '../../base/structures/memo';
import { someOf } from '../../base/text/words';
import { depthFirst } from '../compile/graph';
import { compiledAt, type Program } from '../compile/program';
import type { Specification } from '../specification';
import { operandsOf, typeKey, type Declaration, type Expression } from '../syntax/tree';
import { rulesOf, type RuleOutline } from './outline';

const KEY_LENGTH = 16;
const MOST_NAMES = 5;

/** A rule, or the whole of a written specification, which has no name. Equal keys mean equal verdicts and states. */
export type Identity = { key: string; name?: string };

export function identitiesOf(specification: Specification): Identity[] {
  const { program, tree } = specification;
  const rules = rulesOf(specification);
  if (rules) return rules.map((rule) => ({ key: keyOfRule(rule), name: rule.title }));
  return [{ key: keyOf(tree.expressions, program, program.main) }];
}

export const keyOfRule = memoizedWeakly(({ expressions, specification }: RuleOutline): string =>
  keyOf(expressions, specification.program, expressions.at(-1) as Expression),
);

/** What tells two versions of a specification apart. Rules that both have keep their state. */
export interface Edit {
  added: Identity[];
  removed: Identity[];
  /** Whether a monitor of the new version can go on from a snapshot of the old one. */
  fitsSnapshot: boolean;
}

export function editBetween(before: Identity[], now: Identity[]): Edit {
  const missingFrom = (others: Identity[], some: Identity[]): Identity[] =>
    some.filter(({ key }) => !others.some((other) => other.key === key));
  const added = missingFrom(before, now);
  return { added, removed: missingFrom(now, before), fitsSnapshot: added.length < now.length };
}

/** Such as `the rules "a" and "b"`. */
export function namesOf(identities: Identity[]): string {
  const names = identities.flatMap(({ name }) => (name === undefined ? [] : `"${name}"`));
  if (names.length === 0) return 'the specification';
  return `the ${names.length === 1 ? 'rule' : 'rules'} ${someOf(names, MOST_NAMES)}`;
}

function keyOf(expressions: Expression[], program: Program, main: Expression): string {
  const positions = new Map(expressions.map(({ id }, position) => [id, position]));
  const declared = (key: string): Declaration[] => program.types.get(key)?.declarations ?? [];
  const parentsOf = (key: string): string[] =>
    declared(key).flatMap(({ alternatives }) =>
      alternatives.flatMap((part) => (part.kind === 'parent' ? typeKey(part.name, part.parts.length) : [])),
    );
  const used = expressions.flatMap((part) =>
    part.kind === 'use' ? typeKey(part.name, part.args.length) : [],
  );
  const types = depthFirst(used, parentsOf);
  const numbers = new Map(types.map((key, number) => [key, number]));

  const flat = expressions.map((expression) => {
    const { target } = compiledAt(program, expression.id);
    const settings = Object.entries(expression).filter(([key]) => !PLACES.has(key));
    const operands = [...operandsOf(expression), ...(target ? [target.body] : [])];
    const name =
      expression.kind === 'use'
        ? numbers.get(typeKey(expression.name, expression.args.length))
        : expression.kind === 'let'
          ? expression.name
          : target?.parameters;
    return [name, settings, operands.map(({ id }) => positions.get(id))];
  });
  const declarations = types.map((key) =>
    declared(key).map(({ parameters, negated, guard, alternatives }) => [
      [parameters, negated, guard],
      alternatives.map((part) =>
        part.kind === 'parent' ? [numbers.get(typeKey(part.name, part.parts.length)), part.parts] : part,
      ),
    ]),
  );
  const text = JSON.stringify([positions.get(main.id), flat, declarations], (key, value: unknown) =>
    key === 'at' ? undefined : value,
  );
  return longDigest([text]).slice(0, KEY_LENGTH);
}

/** The properties of an expression that say where it and its operands are, or what they are called. */
const PLACES = new Set(['id', 'at', 'name', 'left', 'right', 'body', 'rest', 'selector']);
