// Ties comparisons to the event types that they are about, and follows them back through `insert into`.
import { addTo } from '../../../base/structures/groups';
import type { Comparison } from '../../../kernel/subject/hints';
import type { Span } from '../../../base/text/splice';
import type { Parts } from '../syntax/parts';
import type { Filter } from '../syntax/pattern-tree';
import type { Select } from '../syntax/statement-tree';
import { allOf, branchesOf, pathOf, type Branches, type Constants } from './branches';

/** These keep a module of any shape to a moment. */
const MAX_VISITS = 20_000;
const MAX_DEPTH = 12;

/** One place where a statement reads events. */
interface Reader {
  filter: Filter;
  /** The innermost select that it is in. */
  select: Select | undefined;
  names: string[];
  /** What its statement asks of such an event. */
  branches: Branches;
}

interface Feeder {
  select: Select;
  readers: Reader[];
}

const within = (inner: Span, outer: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

export class Conditions {
  /** By type, the ways for one event of it to take a branch. */
  readonly byType = new Map<string, Map<string, Comparison[]>>();
  private readonly feeders = new Map<string, Feeder[]>();
  private visits = 0;

  constructor(
    statements: Parts[],
    private readonly constantOf: Constants,
    private readonly declares: (type: string, property: string) => boolean,
  ) {
    const all = statements.flatMap((parts) => this.readersOf(parts));
    for (const { filter, branches } of all)
      for (const terms of branches) this.note(filter.type.text, terms, []);
  }

  private readersOf({ filters, selects, streams, patterns, clauses, statement }: Parts): Reader[] {
    const readers = filters.map((filter): Reader => {
      const select = selects.findLast((each) => within(filter, each));
      const stream = streams.find(({ origin }) => origin.kind === 'filter' && origin.filter === filter);
      const tags = patterns.flatMap(({ node }) =>
        node.kind === 'filter' && node.filter === filter ? node.tag : [],
      );
      const variables = select?.matchRecognize?.definitions.map(({ name }) => name) ?? [];
      const names = [stream?.alias, ...tags, ...variables, stream && filter.type].flatMap(
        (name) => name?.text ?? [],
      );
      return { filter, select, names, branches: [] };
    });
    for (const reader of readers) {
      const [required, alternatives]: [Branches[], Branches] = [[], []];
      for (const { role, expression, filter, select } of clauses) {
        const isOwnSelect = select === reader.select || (statement.kind === 'on' && !reader.select);
        if (role === 'filter' ? filter !== reader.filter : !isOwnSelect) continue;
        if (!['filter', 'where', 'having', 'define', 'condition'].includes(role)) continue;
        const candidates = filter
          ? [reader]
          : readers.filter((other) => other.select === select || !other.select);
        const branches = this.about(reader, branchesOf(expression, this.constantOf), readers, candidates);
        // Each of these is a branch of its own.
        if (role === 'define' || role === 'condition' || (statement.kind === 'on' && !filter))
          alternatives.push(...branches);
        else required.push(branches);
      }
      reader.branches = allOf(alternatives.length > 0 ? [...required, alternatives] : required);
    }
    for (const select of selects) {
      const target = select.insertInto?.target.text;
      if (target === undefined) continue;
      const own = readers.filter((reader) => reader.select === select || !reader.select);
      addTo(this.feeders, target, { select, readers: own });
    }
    return readers;
  }

  /** The terms that are about `reader`, without its name. One with no stream's name is about one of `candidates`. */
  private about(reader: Reader, branches: Branches, all: Reader[], candidates = all): Branches {
    const own = ({ path, ...rest }: Comparison): Comparison[] => {
      const [first = '', ...others] = path;
      if (all.some(({ names }) => names.includes(first)) && others.length > 0)
        return reader.names.includes(first) ? [{ ...rest, path: others }] : [];
      const owner = candidates.find(({ filter }) => this.declares(filter.type.text, first)) ?? candidates[0];
      return owner === reader && first !== 'context' ? [{ ...rest, path }] : [];
    };
    return [
      ...new Map(
        branches.map((terms) => terms.flatMap(own)).map((terms) => [JSON.stringify(terms), terms]),
      ).values(),
    ];
  }

  private note(type: string, terms: Comparison[], via: Feeder[]): void {
    if (terms.length === 0 || ++this.visits > MAX_VISITS) return;
    const distinct = new Map(
      terms.map((term) => [JSON.stringify([term.path, term.operator, term.value]), term]),
    );
    const known = this.byType.get(type) ?? new Map<string, Comparison[]>();
    this.byType.set(type, known.set([...distinct.keys()].sort().join(), [...distinct.values()]));

    for (const feeder of this.feeders.get(type) ?? []) {
      if (via.includes(feeder) || via.length >= MAX_DEPTH) continue;
      const moved = terms.flatMap((term) => {
        const path = origin(term.path, feeder.select);
        return path ? { ...term, path } : [];
      });
      for (const reader of feeder.readers) {
        const [own = []] = this.about(reader, [moved], feeder.readers);
        if (own.length === 0) continue;
        for (const guard of reader.branches)
          this.note(reader.filter.type.text, [...guard, ...own], [...via, feeder]);
      }
    }
  }
}

/** Where a property of the inserted rows comes from, if that is a plain property. */
function origin([name, ...rest]: string[], { columns, insertInto }: Select): string[] | undefined {
  let spread: string[] | undefined;
  for (const [index, { expression, alias }] of columns.entries()) {
    const isWildcard = expression.kind === 'wildcard';
    const path = isWildcard ? [expression.stream?.text ?? []].flat() : pathOf(expression);
    const title =
      insertInto?.columns?.[index]?.text ?? alias?.text ?? (isWildcard ? undefined : path?.join('.'));
    if (title === name) return path && [...path, ...rest];
    if (isWildcard && title === undefined) spread ??= path;
  }
  return spread && [...spread, name as string, ...rest];
}
