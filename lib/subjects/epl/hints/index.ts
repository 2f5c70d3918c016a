import { BASIC_ARITHMETIC } from '../../../base/structures/operators';
import { SECONDS } from '../expressions/periods';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { Comparison, InputHints } from '../../../kernel/subject/hints';
import { inputTypes, Schemas } from '../inputs';
import { periodArguments, sizeOf } from '../mutants/operators/numbers';
import { callOf } from '../mutants/operators/operator';
import { setProperty } from '../values/records';
import { exampleOf } from '../starter';
import type { Expression } from '../syntax/expression-tree';
import { Parts } from '../syntax/parts';
import type { Module } from '../syntax/statement-tree';
import { childrenOf } from '../syntax/walk';
import type { Constants } from './branches';
import { Conditions } from './conditions';

const FOLDS = new Map(Object.entries(BASIC_ARITHMETIC));

/** What the text of a module says about its inputs. */
export function hintsFor(module: Module): InputHints {
  const statements = module.statements.map((statement) => new Parts(statement));
  const schemas = new Schemas(module);
  const constantOf = constantsIn(module);
  const { byType } = new Conditions(statements, constantOf, (type, property) =>
    schemas.fieldsOf(type).some(({ name }) => name.text === property),
  );
  const types = [...new Set(inputTypes(module).flatMap((type) => schemas.family(type)))];
  const conditions = types.flatMap((type, input) =>
    [...byType]
      .flatMap(([read, ways]) => (schemas.family(read).includes(type) ? [...ways.values()] : []))
      .map((terms) => ({ input, terms })),
  );
  const inputs = types.map((channel, index) => {
    const example = exampleOf(channel, module, schemas);
    for (const { input, terms } of schemas.has(channel) ? [] : conditions) {
      if (input === index) for (const term of terms) suggest(example, term);
    }
    return { channel, example };
  });

  const values = (nodes: (Expression | undefined)[]): Json[] => [
    ...new Set(nodes.map((node) => node && constantOf(node)).filter((value) => value !== undefined)),
  ];
  const amounts = (nodes: (Expression | undefined)[], scale: number): number[] =>
    values(nodes)
      .flatMap((value) =>
        typeof value === 'number' && value > 0 ? Math.ceil(Number((value * scale).toPrecision(12))) : [],
      )
      .sort((one, other) => one - other);
  const terms = statements.flatMap((parts) => parts.terms);
  const periods = terms.flatMap(({ node }) => (node.kind === 'period' ? node : []));
  return {
    inputs,
    conditions,
    constants: values(terms.flatMap(({ node }) => (compares(node) ? childrenOf(node) : []))),
    durations: amounts([...periods, ...statements.flatMap(periodArguments)], 1000),
    counts: amounts(statements.flatMap(countsIn), 1),
    wholes: wholesIn(module),
  };
}

/** The names that no schema declares as anything but a whole number. */
function wholesIn({ statements }: Module): string[][] {
  const isWhole = new Map<string, boolean>();
  for (const { name, type } of statements.flatMap((each) => (each.kind === 'schema' ? each.fields : []))) {
    const whole = type.dimensions === 0 && /(^|\.)(int|integer|long|short|byte)$/i.test(type.name);
    isWhole.set(name.text, whole && isWhole.get(name.text) !== false);
  }
  return [...isWhole].flatMap(([name, whole]) => (whole ? [[name]] : []));
}

/** Literals, variables at their first values, and sums of those. A period is in seconds. */
function constantsIn({ statements }: Module): Constants {
  const variables = new Map<string, Json | undefined>();
  const numberOf = (node: Expression): number => {
    const value = constantOf(node);
    return typeof value === 'number' ? value : NaN;
  };
  const finite = (value: number | undefined): number | undefined =>
    Number.isFinite(value) ? value : undefined;
  function constantOf(node: Expression): Json | undefined {
    switch (node.kind) {
      case 'literal':
        return typeof node.value === 'bigint' ? Number(node.value) : node.value;
      case 'parentheses':
        return constantOf(node.inner);
      case 'binary':
        return finite(FOLDS.get(node.operator)?.(numberOf(node.left), numberOf(node.right)));
      case 'period':
        return finite(
          node.parts.reduce((sum, { amount, unit }) => sum + numberOf(amount) * (SECONDS[unit] * 1000), 0) /
            1000,
        );
      case 'chain': {
        const [link, more] = node.links;
        return link?.kind === 'property' && !more && !node.root ? variables.get(link.name.text) : undefined;
      }
      default:
        return undefined;
    }
  }
  for (const statement of statements) {
    if (statement.kind === 'variable')
      variables.set(statement.name.text, statement.initial && constantOf(statement.initial));
  }
  return constantOf;
}

function compares(node: Expression): boolean {
  if (node.kind === 'binary') return /^([=<>!]|is)/.test(node.operator);
  if (node.kind === 'chain') return node.links.slice(1).some(({ kind }) => kind === 'call');
  return ['range', 'in', 'quantified'].includes(node.kind);
}

function countsIn({ views, patterns, selects, terms }: Parts): (Expression | undefined)[] {
  const isCount = (node: Expression): boolean => /^count/.test(callOf(node)?.word ?? '');
  return [
    ...views.map(sizeOf),
    ...patterns.flatMap(({ node }) => (node.kind === 'repeat' ? [node.low, node.high] : [])),
    ...selects.flatMap(({ output }) =>
      [output?.when, output?.after].map((each) => (each?.kind === 'events' ? each.amount : undefined)),
    ),
    ...terms.flatMap(({ node }) =>
      compares(node) && childrenOf(node).some(isCount) ? childrenOf(node) : [],
    ),
  ];
}

/** With no schema, what a property is compared with shows its type and its place. */
function suggest(example: JsonObject, { path, value }: Comparison): void {
  if (value === null) return;
  const [name = '', ...rest] = path;
  const known = Object.hasOwn(example, name) ? example[name] : undefined;
  const inner = isJsonObject(known) ? known : {};
  if (rest.length > 0) suggest(inner, { path: rest, operator: '=', value });
  if (rest.length > 0 || typeof known !== typeof value)
    setProperty(example, name, rest.length > 0 ? inner : value);
}
