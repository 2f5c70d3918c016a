// The one parse of JSONata, by the parser of the Node-RED that runs the flow.
import { digest } from '../../../../base/structures/digests';

export interface JsonataNode {
  type: string;
  position?: number;
  value?: unknown;
  lhs?: JsonataNode | JsonataNode[][];
  rhs?: JsonataNode;
  expression?: JsonataNode;
  expressions?: JsonataNode[];
  steps?: JsonataNode[];
  procedure?: JsonataNode;
  arguments?: JsonataNode[];
  condition?: JsonataNode;
  then?: JsonataNode;
  else?: JsonataNode;
  body?: JsonataNode;
  stages?: { expr?: JsonataNode }[];
  predicate?: { expr?: JsonataNode }[];
}

export interface ParsedJsonata {
  ast(): JsonataNode;
  /** Node-RED's mark of an expression that says `msg.payload` for `payload`. */
  _legacyMode?: boolean;
}

/** Keeps the tree of each expression, and none of what it takes to evaluate it. */
export function parsingOnce(parse: (expression: string) => ParsedJsonata): typeof parse {
  const known = new Map<string, ParsedJsonata>();
  const treeOf = (expression: string): ParsedJsonata => {
    const { ast, _legacyMode } = parse(expression);
    const tree = ast();
    return { ast: () => tree, _legacyMode };
  };
  return (expression) => {
    const parsed = known.get(expression) ?? treeOf(expression);
    known.set(expression, parsed);
    return parsed;
  };
}

/** The key in `OPERATORS` of an operator that works on values. `&` joins texts, and has no row. */
export function symbolOf(operator: string): string | undefined {
  return operator === '=' ? '==' : /^([-+*/%]|[<>]=?|!=)$/.exec(operator)?.[0];
}

/** Any other key is a filter, a grouping or the like. */
const PLAIN_KEYS =
  /^(type|value|position|name|lhs|rhs|expressions?|steps|procedure|arguments|condition|then|else)$/;
export const isPlain = (node: JsonataNode): boolean => Object.keys(node).every((key) => PLAIN_KEYS.test(key));
const withPatterns = (_: string, value: unknown): unknown =>
  value instanceof RegExp ? String(value) : value;
export const textOf = (node: JsonataNode): string =>
  JSON.stringify(node, (key, value: unknown) => (key === 'position' ? undefined : withPatterns(key, value)));

const partKeys = new WeakMap<JsonataNode, string>();

/** Names a part by its text and its position, so that the same text within a filter is another part. */
export function partKey(node: JsonataNode): string {
  const key = partKeys.get(node) ?? digest(JSON.stringify(node, withPatterns));
  partKeys.set(node, key);
  return key;
}
