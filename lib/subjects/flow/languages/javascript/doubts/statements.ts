// Statements of function code whose work is lost.
import type { AnyNode, SwitchStatement } from 'acorn';
import { calledName, isFunction } from '../syntax';
import type { CodeReader } from './reader';

const DOUBTFUL = { isCertain: false };
const HANDS_ON = /^(node\.send|(flow|global|context)\.set)$/;

const expressionOf = (statement: AnyNode): AnyNode =>
  statement.type === 'ExpressionStatement' ? statement.expression : statement;

function functionAround(part: AnyNode, { syntax }: CodeReader): AnyNode | undefined {
  let outer = syntax.parentOf(part);
  while (outer && !isFunction(outer)) outer = syntax.parentOf(outer);
  return outer;
}

function readAfterReturn(statements: AnyNode[], code: CodeReader): void {
  const end = statements.findIndex(({ type }) => type === 'ReturnStatement');
  const rest = end === -1 ? [] : statements.slice(end + 1).map(expressionOf);
  const lost = rest.find((part) => HANDS_ON.test(calledName(part)));
  if (lost) code.doubt(lost, 'never runs, because it comes after `return`', 'Move it before that.', DOUBTFUL);
}

/** A case that only gives a value, and runs on into one that gives another. */
function readCases({ cases }: SwitchStatement, code: CodeReader): void {
  const targetOf = (statement?: AnyNode): string | undefined => {
    const part = statement && expressionOf(statement);
    if (part?.type !== 'AssignmentExpression' || part.operator !== '=') return undefined;
    const target = code.textOf(part.left);
    return part.right.type === 'Literal' || !code.textOf(part.right).includes(target) ? target : undefined;
  };
  for (const [at, { consequent }] of cases.entries()) {
    const last = consequent.at(-1);
    const target = targetOf(last);
    if (last && target !== undefined && target === targetOf(cases[at + 1]?.consequent[0]))
      code.doubt(expressionOf(last), 'is undone by the next case', 'End the case with `break`.');
  }
}

/** The node is wired to others, and makes a message that it never hands over. */
function readSilence(code: CodeReader): void {
  const { nodes, code: text } = code.syntax;
  if (!code.node.wires?.some((port) => port.length > 0) || /\bsend\b/.test(text)) return;
  const returns = nodes.filter((part) => part.type === 'ReturnStatement' && part.argument);
  const isSent = (part: AnyNode): boolean =>
    !functionAround(part, code) && !/^return null\b/.test(code.textOf(part));
  if (returns.some(isSent)) return;
  const inLoop = returns.find((part) => {
    const callback = functionAround(part, code);
    const call = callback && code.syntax.parentOf(callback);
    return (
      call?.type === 'CallExpression' &&
      /\.forEach$|^setTimeout$/.test(code.textOf(call.callee)) &&
      /msg|payload/.test(code.textOf(part))
    );
  });
  const made = nodes.find(
    (part) => part.type === 'AssignmentExpression' && code.textOf(part.left) === 'msg.payload',
  );
  if (inLoop)
    code.doubt(
      inLoop,
      'only leaves its callback, so the node sends nothing',
      'Use `node.send(…)` there.',
      DOUBTFUL,
    );
  else if (made && returns.length === 0 && !/\.set\(/.test(text))
    code.doubt(made, 'goes nowhere, because the code sends nothing', 'End it with `return msg;`.', DOUBTFUL);
}

export function readStatements(code: CodeReader): void {
  for (const part of new Set([code.syntax.root, ...code.syntax.nodes])) {
    if (part.type === 'BlockStatement' || part.type === 'Program') readAfterReturn(part.body, code);
    if (part.type === 'SwitchStatement') readCases(part, code);
  }
  readSilence(code);
}
