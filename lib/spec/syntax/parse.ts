import type { Report } from '../report';
import { Cursor } from './cursor';
import { parseDeclaration } from './declaration';
import { ExpressionParser } from './expression';
import { tokenize } from './tokens';
import { typeKey, type Declaration, type Equation, type Tree } from './tree';

const BUILT_IN = 'any matches {}; none not matches any;';

export function parseTree(text: string, report: Report): Tree {
  const cursor = new Cursor(tokenize(text, report), report);
  const builtIn = parseDeclarations(new Cursor(tokenize(BUILT_IN, report), report));
  const declarations = [...parseDeclarations(cursor), ...builtIn];
  const declared = new Set(declarations.map(({ name, parameters }) => typeKey(name, parameters.length)));
  const parser = new ExpressionParser(cursor, declared);
  const equations: Equation[] = [];
  while (cursor.peek().kind !== 'end') equations.push(parseEquation(cursor, parser));
  return { declarations, equations, expressions: parser.expressions };
}

function parseDeclarations(cursor: Cursor): Declaration[] {
  const declarations: Declaration[] = [];
  while (cursor.peek().kind === 'lower') declarations.push(parseDeclaration(cursor));
  return declarations;
}

function parseEquation(cursor: Cursor, parser: ExpressionParser): Equation {
  const { kind, text: name, at } = cursor.peek();
  if (cursor.seesDeclaration()) {
    const reason =
      kind === 'upper'
        ? "an event type's name starts with a small letter"
        : `declarations come first; move the one of ${name} above the first equation`;
    throw cursor.report.error(reason, at);
  }
  if (kind !== 'upper') {
    throw cursor.unexpected('a declaration, or an equation whose name starts with a capital letter');
  }
  cursor.next();
  const parameters = parseParameters(cursor);
  cursor.expect('=', cursor.sees('(') ? `parameters in angle brackets, as in ${name}<n>` : '"="');
  const body = parser.expression();
  cursor.endStatement(`the equation ${name}`);
  return { name, parameters, body, at };
}

function parseParameters(cursor: Cursor): string[] {
  if (!cursor.accept('<')) return [];
  const parameters = cursor.parameters();
  cursor.expect('>', cursor.sees('>=') ? 'a space between ">" and "="' : '"," or ">"');
  return parameters;
}
