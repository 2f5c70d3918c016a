// How statements are built on each other, which decides whose state outlasts an edit or another's stop.
import { longDigest } from '../../../base/structures/digests';
import { addTo } from '../../../base/structures/groups';
import { typesFed } from '../syntax/walk';
import type { Module, Statement } from '../syntax/statement-tree';
import { tokenize } from '../syntax/tokens';

function declaredBy(statement: Statement): string | undefined {
  if (statement.kind === 'expression') return statement.declaration.name.text;
  return 'name' in statement ? statement.name.text : undefined;
}

export class Ties {
  /** For each statement. Spaces and comments have no say in it. */
  readonly digests: string[] = [];
  private readonly statements: Statement[];
  private readonly mentions: Set<string>[];
  private readonly users = new Map<string, number[]>();

  constructor(text: string, { statements }: Module) {
    this.statements = statements;
    const words = statements.map(({ start, end }) =>
      tokenize(text.slice(start, end)).map((token) => token.text),
    );
    this.mentions = words.map(namesIn);
    this.mentions.forEach((names, index) => names.forEach((name) => addTo(this.users, name, index)));
    const hasSchemas = statements.some(({ kind }) => kind === 'schema');
    const definitions = new Map<string, string>();
    for (const [index, statement] of statements.entries()) {
      const bases = [...(this.mentions[index] ?? [])].flatMap((name) => definitions.get(name) ?? []);
      const digest = longDigest([JSON.stringify([hasSchemas, words[index], bases])]).slice(0, 32);
      this.digests.push(digest);
      for (const name of [declaredBy(statement) ?? [], typesFed(statement)].flat())
        if (!definitions.has(name)) definitions.set(name, digest);
    }
  }

  /** The statement, and all whose rows would be wrong without it. */
  withDependents(first: number): number[] {
    const found = new Set([first]);
    for (const index of found)
      for (const name of this.changedBy(index))
        for (const user of this.users.get(name) ?? []) found.add(user);
    return [...found].filter((index) => this.statements[index]?.kind !== 'schema');
  }

  private changedBy(index: number): string[] {
    const statement = this.statements[index] as Statement;
    const declared = declaredBy(statement);
    if (declared !== undefined) return statement.kind === 'schema' ? [] : [declared];
    const onlyReads = statement.kind === 'select' && statement.select.output?.when?.kind !== 'condition';
    const held = this.statements.flatMap((other) =>
      onlyReads || other.kind === 'schema' || other.kind === 'context' ? [] : (declaredBy(other) ?? []),
    );
    const fed = new Set(typesFed(statement));
    // Whoever reads a supertype gets the events too.
    for (const type of fed)
      for (const other of this.statements)
        if (other.kind === 'schema' && other.name.text === type)
          for (const { text } of other.inherits) fed.add(text);
    return [...fed, ...held.filter((name) => this.mentions[index]?.has(name))];
  }
}

/** Each word, and each run of words with dots between them, as a stream's name may be. */
function namesIn(words: string[]): Set<string> {
  const names = new Set<string>();
  let dotted = '';
  for (const [index, word] of words.entries()) {
    if (word === '.') continue;
    const name = word.replaceAll('`', '');
    dotted = words[index - 1] === '.' ? `${dotted}.${name}` : name;
    names.add(name).add(dotted);
  }
  return names;
}
