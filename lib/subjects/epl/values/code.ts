// The one place that generates JavaScript. Code is made only of this program's own template literals. A value that
// is put into one stays a value, which the code refers to, and a property's name is written as JSON text.

import { declarationParts, slotText, withFrameSettled } from './frame-text';

/** A piece of JavaScript. */
export class Code {
  /** How many pieces it is made of. */
  readonly size: number = 1;

  constructor(
    readonly parts: readonly string[],
    readonly holes: readonly unknown[],
  ) {
    for (let index = 0; index < holes.length; index++) {
      const hole = holes[index];
      if (hole instanceof Code) this.size += hole.size;
    }
  }
}

/** A variable of whichever generated function uses it. It needs no declaration. */
export class Local {
  declare private readonly local: never;
}

/** Each `${…}` is other code, a `Local`, or else any value, such as a function to call. */
export function js(parts: TemplateStringsArray, ...holes: unknown[]): Code {
  return new Code(parts, holes);
}

function joined(pieces: readonly unknown[], separator: string): Code {
  const parts = new Array<string>(pieces.length + 1).fill(separator);
  parts[0] = parts[pieces.length] = '';
  return new Code(parts, pieces);
}

export const commas = (pieces: readonly unknown[]): Code => joined(pieces, ', ');
export const lines = (pieces: readonly Code[]): Code => joined(pieces, '\n');
export const NOTHING = js``;
/** Null, for a branch that is seldom taken. V8 leaves out a look-up that it has never run, and numbers then stay unboxed. */
export const RARE_NULL = js`${{ value: null }}.value`;
export const every = (tests: readonly Code[]): Code =>
  tests.length === 0 ? js`true` : js`(${joined(tests, ' && ')})`;

const NO_HOLES: readonly unknown[] = [];

/** A name or an index, written out: V8 is several times faster on those than on one in a variable. */
export function literal(key: string | number): Code {
  return new Code([typeof key === 'number' ? String(key) : JSON.stringify(key)], NO_HOLES);
}

/** A slot of the frame `f`, to read or to set. */
export const slotCode = (slot: number): Code => new Code([slotText(slot)], NO_HOLES);

/** A statement that declares the frame `f`. */
export const declareFrame = (slots: readonly Code[]): Code => new Code(declarationParts(slots.length), slots);

const MAX_CACHED = 5000;
/** By source. Statements that differ only in their constants share their code, and V8's work on it. */
const factories = new Map<string, (values: unknown[]) => unknown>();
/** Code that calls other functions has another source, so that V8 sees one function at each call. */
const callees = new Map<string, number>();

function calleeNumber(callee: { name: string; toString(): string }): number {
  const mark = `${callee.name} ${callee.toString().length}`;
  return callees.get(mark) ?? callees.set(mark, callees.size).size - 1;
}

/** A statement that does nothing, but gives code that is going to call such a function a source of its own. */
export function markOf(callee: CallableFunction | undefined): Code {
  return callee ? js`${literal(calleeNumber(callee))};` : NOTHING;
}

/** Makes a function. Its `body` is statements. With `given`, it makes a function of those that returns that function. */
export function generate<Made>(parameters: Code, body: Code, given?: Code): Made {
  const names = new Map<unknown, string>();
  const values: unknown[] = [];
  const constants: string[] = [];
  let locals = '';
  const nameOf = (hole: unknown): string => {
    // Equal constants keep their own names, so that the source does not depend on them.
    const isShared = typeof hole === 'function' || typeof hole === 'object';
    let name = isShared ? names.get(hole) : undefined;
    if (name !== undefined) return name;
    if (hole instanceof Local) locals += `let ${(name = `t${names.size}`)};`;
    else {
      name = `c${values.push(hole)}${typeof hole === 'function' ? `_${calleeNumber(hole)}` : ''}`;
      constants.push(name);
    }
    if (isShared) names.set(hole, name);
    return name;
  };
  const write = ({ parts, holes }: Code): string => {
    let text = parts[0] as string;
    for (let index = 0; index < holes.length; index++) {
      const hole = holes[index];
      text += (hole instanceof Code ? write(hole) : nameOf(hole)) + (parts[index + 1] as string);
    }
    return text;
  };
  const head = `${given ? `(${write(given)}) => ` : ''}function (${write(parameters)})`;
  const statements = withFrameSettled(head, write(body));
  const source = `${head} { ${locals} ${statements} }`;
  let factory = factories.get(source);
  if (!factory) {
    if (factories.size >= MAX_CACHED) factories.clear();
    const declarations = constants.map((name, index) => `const ${name} = c[${index}];`).join('');
    factory = new Function('c', `'use strict'; ${declarations} return (${source});`) as () => unknown;
    factories.set(source, factory);
  }
  return factory(values) as Made;
}
