// Which parts of a subject differ from an earlier version's. Neither version has to run for this.
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../lib/base/input/files';
import { isJsonObject, type Json } from '../../lib/base/input/json';
import { InputError } from '../../lib/base/input/input-error';
import { positionAt } from '../../lib/base/text/position';
import type { Span } from '../../lib/base/text/splice';
import { CompileError } from '../../lib/subjects/epl/errors';
import type { SubjectDescription } from '../../lib/kernel/subject';
import type { Edits } from '../../lib/mutation/campaign-options';
import type { FlowNode } from '../../lib/subjects/flow/model/flow-node';
import { LOOKS } from '../../lib/subjects/flow/model/looks';
import { readFlow } from '../../lib/subjects/flow/model/read-flow';

type Comparison = (now: Source, earlier: Source) => Edits | Promise<Edits>;

const FRAME_LOOKS = new Set(['style', 'nodes', 'color', 'category']);

function isLook({ type }: FlowNode, key: string): boolean {
  // For a dashboard's widget, the icon is a setting.
  if (key === 'icon') return !/^ui[-_]/.test(type);
  return FRAME_LOOKS.has(key) ? type === 'group' || type === 'subflow' : LOOKS.has(key);
}

const sortedKeys = (_: string, value: Json): Json =>
  isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** By id, with no layout. */
function nodeTexts(source: Source): Map<string, string> {
  const nodes = readFlow(source).nodes.filter(({ type }) => type !== 'comment');
  // Any other group is only a frame.
  const hasVariables = ({ env }: FlowNode): boolean => Array.isArray(env) && env.length > 0;
  const groups = new Map(nodes.filter(({ type }) => type === 'group').map((group) => [group.id, group]));
  const scopeOf = ({ g }: FlowNode): string | undefined => {
    const around = new Set([g]);
    for (const id of around) around.add(groups.get(String(id))?.g);
    return [...around].map(String).find((id) => groups.has(id) && hasVariables(groups.get(id) as FlowNode));
  };
  const textOf = (node: FlowNode): string => {
    const settings = Object.entries(node).filter(([key]) => !isLook(node, key));
    const own = { ...Object.fromEntries(settings), g: scopeOf(node) };
    // A subflow's ports have positions too.
    const omitted = node.type === 'subflow' ? ['x', 'y'] : [];
    return JSON.stringify(own, (key, value: Json) =>
      omitted.includes(key) ? undefined : sortedKeys(key, value),
    );
  };
  const parts = nodes.filter((node) => node.type !== 'group' || hasVariables(node));
  return new Map(parts.map((node) => [node.id, textOf(node)]));
}

const flow: Comparison = (now, earlier) => {
  const before = nodeTexts(earlier);
  const edited = new Set([...nodeTexts(now)].flatMap(([id, text]) => (before.get(id) === text ? [] : id)));
  return { count: edited.size, holds: ({ element }) => edited.has(element) };
};

/** Spacing, comments and the order of statements do not count. */
const epl: Comparison = async (now, earlier) => {
  const [{ tokenize }, { parseModule }] = await Promise.all([
    import('../../lib/subjects/epl/syntax/tokens.js'),
    import('../../lib/subjects/epl/syntax/parse.js'),
  ]);
  const statementsOf = ({ name, text }: Source): (Span & { words: string })[] => {
    const wordsOf = ({ start, end }: Span): string[] =>
      tokenize(text.slice(start, end)).map((token) => (token.kind === 'keyword' ? token.key : token.text));
    try {
      return parseModule(text).statements.map((each) => ({ ...each, words: JSON.stringify(wordsOf(each)) }));
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      throw new InputError(error.message, { file: name, ...positionAt(text, error.at.start) });
    }
  };
  const before = new Set(statementsOf(earlier).map(({ words }) => words));
  const edited = statementsOf(now).filter(({ words }) => !before.has(words));
  return {
    count: edited.length,
    holds: (mutant) => edited.some(({ start, end }) => start <= mutant.start && mutant.start <= end),
  };
};

const wholeOr = (isEdited: boolean): Edits => ({ count: Number(isEdited), holds: () => isEdited });

/** A model is one part, as any piece of it can bear on any test. */
const graph: Comparison = async (now, earlier) => {
  const { readModel } = await import('../../lib/subjects/graph/read/index.js');
  return wholeOr(!isDeepStrictEqual(readModel(now).model, readModel(earlier).model));
};

const classes: Comparison = (now, earlier) =>
  wholeOr(!isDeepStrictEqual(now.text.match(/\S+/g), earlier.text.match(/\S+/g)));

const COMPARISONS: Record<string, Comparison> = { flow, epl, graph, classes };

export async function editsSince({ kind, source }: SubjectDescription, earlier: Source): Promise<Edits> {
  return (COMPARISONS[kind] as Comparison)(source, earlier);
}
