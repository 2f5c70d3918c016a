// Joins a model and what it imports into one text, so that workers, queues and the cache need no other file.
import path from 'node:path';
import { readSource, type Source } from '../../base/input/files';
import { InputError, messageOf } from '../../base/input/input-error';
import { groupBy } from '../../base/structures/groups';
import type { Span } from '../../base/text/splice';
import { suggestion } from '../../base/text/suggestion';
import { TextError } from './faults';
import { partFor, placeAt } from './imported-text';
import { defaultRole } from './model/elements';
import { applied, replace, textAt } from './mutants/edit';
import { parseModel } from './syntax/parse';
import type { Declaration, ImportNode, ModelNode } from './syntax/tree';

const MOST_FILES = 200;

interface ModelFile {
  source: Source;
  tree: ModelNode;
  /** Its own declarations and those that it imports, by name. */
  visible: Map<string, Located>;
  /** By the name of a class: its constraints, and the associations that touch it. */
  attached: Map<string, Located[]>;
}

interface Located {
  node: Declaration;
  file: ModelFile;
}

const nameOf = (node: Declaration): string | undefined =>
  node.kind === 'class' || node.kind === 'enum' || node.kind === 'association' ? node.name.text : undefined;

function classesOf(node: Declaration): string[] {
  if ('owner' in node) return [node.owner.text];
  return 'ends' in node ? (node.ends ?? []).map(({ type }) => type.text) : [];
}

export function withImports(source: Source): Source {
  const files = new Map<string, ModelFile | 'open'>();

  function load(own: Source): ModelFile {
    const key = path.resolve(own.name);
    files.set(key, 'open');
    const file: ModelFile = { source: own, tree: parse(own), visible: new Map(), attached: new Map() };
    for (const statement of file.tree.imports)
      for (const [name, found] of importedBy(statement, own)) file.visible.set(name, found);
    for (const node of file.tree.declarations) {
      const name = nameOf(node);
      if (name !== undefined) file.visible.set(name, { node, file });
    }
    const pairs = file.tree.declarations.flatMap((node) =>
      classesOf(node).map((name) => ({ name, node, file })),
    );
    file.attached = groupBy(pairs, ({ name }) => name);
    files.set(key, file);
    return file;
  }

  function importedBy(statement: ImportNode, importer: Source): Iterable<[string, Located]> {
    const refuse = (reason: string, { start }: Span = statement): never => {
      throw new InputError(reason, placeAt(importer, start));
    };
    const written = /\.use$/i.test(statement.file) ? statement.file : `${statement.file}.use`;
    const name = path.isAbsolute(written) ? written : path.join(path.dirname(importer.name), written);
    const known = files.get(path.resolve(name));
    if (known === 'open') return refuse(`the imports go round in a circle, back to ${name}`);
    if (!known && files.size > MOST_FILES) refuse(`a model may import at most ${MOST_FILES} files`);
    const read = (): Source => {
      try {
        return readSource(name);
      } catch (error) {
        return refuse(`cannot import ${messageOf(error)}`);
      }
    };
    const { tree, visible } = known ?? load(read());
    return (
      statement.names?.map((each): [string, Located] => {
        if (each.model !== undefined && each.model !== tree.name.text)
          refuse(`the model in ${name} is called ${tree.name.text}, and not ${each.model}`, each);
        const advice = (): string => suggestion(each.text, [...visible.keys()]);
        return [
          each.text,
          visible.get(each.text) ?? refuse(`${name} has no "${each.text}"${advice()}`, each),
        ];
      }) ?? visible
    );
  }

  const main = load(source);
  if (main.tree.imports.length === 0) return source;
  const named = main.tree.imports.flatMap((statement) =>
    [...importedBy(statement, source)].map(([, each]) => each),
  );
  // As in USE, an association of the model's own takes the place of an imported one.
  const isReplaced = ({ node }: Located): boolean => {
    const own = node.kind === 'association' ? main.visible.get(node.name.text) : undefined;
    return own?.file === main && own.node.kind === 'association';
  };
  const needed = neededFor(named).filter((each) => !isReplaced(each));
  refuseClashes([...main.tree.declarations.map((node) => ({ node, file: main })), ...needed].reverse());
  const parts = [...groupBy(needed, ({ file }) => file)].map(([file, own]) =>
    partFor({
      name: file.source.name,
      text: onlyWith(
        file.source.text,
        own.map(({ node }) => node),
      ),
    }),
  );
  const blanks = main.tree.imports.map((each) => replace(each, blank(textAt(source.text, each))));
  return { ...source, text: applied(source.text, blanks) + parts.join('') };
}

function parse(source: Source): ModelNode {
  try {
    return parseModel(source.text);
  } catch (error) {
    throw error instanceof TextError ? error.in(source) : error;
  }
}

/** With the constraints of each class, the types that any of them names, and the associations that it navigates. */
function neededFor(named: Located[]): Located[] {
  const needed = new Map(named.map((each) => [each.node, each]));
  const properties = new Set<string>();
  const awaited: Located[] = [];
  const need = (each: Located): unknown => needed.has(each.node) || needed.set(each.node, each);
  const isNavigated = ({ node }: Located): boolean =>
    'ends' in node &&
    (node.ends ?? []).some((end) => properties.has(end.role?.text ?? defaultRole(end.type.text)));
  let seen = 0;
  for (const { node, file } of needed.values()) {
    const words = wordsIn(node);
    for (const word of words.properties) properties.add(word);
    for (const word of words.all) {
      const found = file.visible.get(word);
      if (found) need(found);
    }
    for (const each of (node.kind === 'class' && file.attached.get(node.name.text)) || []) {
      if ('owner' in each.node) need(each);
      else awaited.push(each);
    }
    if (++seen === needed.size) awaited.filter(isNavigated).forEach(need);
  }
  return [...needed.values()];
}

/** Every name in a declaration, and those of them that expressions read. */
function wordsIn(node: Declaration): Record<'all' | 'properties', Set<string>> {
  const words = { all: new Set<string>(), properties: new Set<string>() };
  const parts: unknown[] = [node];
  for (const part of parts) {
    if (typeof part !== 'object' || part === null) continue;
    const { text, kind, name } = part as { text?: string; kind?: string; name?: { text: string } };
    if (text !== undefined) words.all.add(text);
    if (kind === 'property' && name) words.properties.add(name.text);
    for (const inner of Object.values(part)) parts.push(inner);
  }
  return words;
}

function refuseClashes(declarations: Located[]): void {
  const seen = new Map<string, ModelFile>();
  for (const { node, file } of declarations) {
    const name = nameOf(node);
    if (name === undefined) continue;
    const other = seen.get(name) ?? file;
    if (other !== file)
      throw new InputError(
        `"${name}" is also declared in ${other.source.name}, and the imports need that one; rename one of them`,
        placeAt(file.source, node.start),
      );
    seen.set(name, file);
  }
}

const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** Each stays on its line and in its column. */
function onlyWith(text: string, kept: Span[]): string {
  let [result, done] = ['', 0];
  for (const { start, end } of kept.toSorted((one, other) => one.start - other.start)) {
    const lines = blank(text.slice(done, start)).split('\n');
    result += '\n'.repeat(lines.length - 1) + lines.at(-1) + text.slice(start, end);
    done = end;
  }
  return `${result}\n`;
}
