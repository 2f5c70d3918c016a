import type { AnyNode } from 'acorn';
import type { FlowNode } from '../../model/flow-node';
import { codePoint } from '../../model/points';
import { isLoopBody, pointKind } from './points';
import { syntaxOf, type CodeField, type Syntax } from './syntax';

const FIELDS: CodeField[] = ['func', 'initialize', 'finalize'];
const MAY_LOOP = /\b(for|while)\b/;
const CACHED_CHARACTERS = 16_000_000;

const cache = new Map<string, string>();
let cachedCharacters = 0;

/**
 * Makes every loop body in a function node call `__shakedown.loop()`, and with `coverage`, every statement and
 * branch of its message handler call `__shakedown.reach(point)`. Lines keep their numbers; columns move.
 */
export function instrumentNode(node: FlowNode, coverage: boolean): FlowNode {
  let result = node;
  for (const field of FIELDS) {
    const code = node[field];
    const coveredId = coverage && field === 'func' ? node.id : undefined;
    if (typeof code !== 'string' || (coveredId === undefined && !MAY_LOOP.test(code))) continue;
    const rewritten = remembered(`${JSON.stringify([field, coveredId])}${code}`, () => {
      const syntax = syntaxOf(node, field);
      return syntax ? instrument(syntax, coveredId) : code;
    });
    if (rewritten !== code) result = { ...result, [field]: rewritten };
  }
  return result;
}

/** Forgets what was used longest ago, which is the code of earlier mutants. */
function remembered(key: string, compute: () => string): string {
  const known = cache.get(key);
  const value = known ?? compute();
  if (known === undefined) cachedCharacters += key.length + value.length;
  cache.delete(key);
  cache.set(key, value);
  if (cachedCharacters <= CACHED_CHARACTERS) return value;
  for (const [oldKey, oldValue] of cache) {
    if (cachedCharacters <= CACHED_CHARACTERS / 2) break;
    cache.delete(oldKey);
    cachedCharacters -= oldKey.length + oldValue.length;
  }
  return value;
}

/** Text to put around one part of the code. */
export interface Mark {
  opening: string;
  closing: string;
}

/** Of two marks on one part, the earlier is outside. */
export type Marks = ReadonlyMap<AnyNode, Mark>;

export function instrument(syntax: Syntax, coveredId: string | undefined, ...layers: Marks[]): string {
  const openings = new Map<number, string>();
  const closings = new Map<number, string>();
  // Parents come first, so theirs end up outermost.
  for (const node of syntax.nodes) {
    const wrap = (opening: string, closing: string): void => {
      openings.set(node.start, (openings.get(node.start) ?? '') + opening);
      closings.set(node.end, closing + (closings.get(node.end) ?? ''));
    };
    if (isLoopBody(node, syntax)) wrap('{__shakedown.loop();', '}');
    const kind = pointKind(node, syntax);
    if (coveredId !== undefined && kind !== undefined) {
      const reach = `__shakedown.reach(${JSON.stringify(codePoint(coveredId, 'func', node.start))})`;
      if (kind === 'listed') wrap(`${reach};`, '');
      else if (kind === 'body') wrap(`{${reach};`, '}');
      else wrap(`(${reach},`, ')');
    }
    for (const marks of layers) {
      const mark = marks.get(node);
      if (mark) wrap(mark.opening, mark.closing);
    }
  }
  const offsets = [...new Set([0, ...openings.keys(), ...closings.keys()])].sort((one, other) => one - other);
  return offsets
    .map(
      (at, index) =>
        (closings.get(at) ?? '') + (openings.get(at) ?? '') + syntax.code.slice(at, offsets[index + 1]),
    )
    .join('');
}
