import type { Json, JsonObject, JsonPath } from '../../../base/input/json';
import { describeSplice, spliced, type Splice } from '../../../base/text/splice';
import { concat, phrase, replaceable, type Alternative, type Excerpt } from '../analysis/mutations/excerpt';
import { patternEdits } from '../analysis/mutations/regex';
import { neighbours, OTHER_TEXT } from '../analysis/mutations/replacements';
import { attempt } from '../analysis/terms/term';
import { jsonataEdits, jsonEdits } from '../languages/jsonata/mutants';
import { set, splice } from '../model/edits';
import { numberIn, textIn, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { otherTypes, otherValues, showValue, type OtherValue, type StoredValue } from './typed-values';

/** A value and how it reads. A text alone reads as it is. */
export type Choice = [value: Json, text: string] | string;

const spelledOut = (choice: Choice): [Json, string] =>
  typeof choice === 'string' ? [choice, choice] : choice;

/** Gives the mutator that names its mutants after `operator`. */
export type Mutate = (operator: string) => SettingsMutator;

/** Each method shows one setting of a node as text, with the mutations of that setting. */
export class SettingsMutator {
  constructor(
    private readonly node: FlowNode,
    private readonly operator: string,
    private readonly map: MutationContext,
  ) {}

  /** A setting that reads as `text`, and becomes each of `others`. */
  choice(key: string | JsonPath, text: string, others: Choice[]): Excerpt {
    const { node, operator } = this;
    const path = typeof key === 'string' ? [key] : key;
    return replaceable(
      text,
      others
        .map(spelledOut)
        .map(([value, replacement]) => ({ operator, replacement, edits: [set(node, path, value)] })),
    );
  }

  /** A whole line for a setting with two states, which the mutant flips. Each is a value and how it reads. */
  toggle(key: string, isOn: unknown, on: [Json, string], off: [Json, string]): Excerpt {
    return phrase(this.choice(key, (isOn ? on : off)[1], [isOn ? off : on]));
  }

  /** One more and one less, but not below `least`. */
  number(key: string, least = -Infinity, most = Infinity): Excerpt {
    return this.numeric(key, this.node[key], (value) =>
      neighbours(value).filter((other) => other >= least && other <= most),
    );
  }

  /** Twice and half as long, since no deadline in a specification would notice one millisecond. */
  time(key: string, { longest = Infinity, stored = this.node[key] } = {}): Excerpt {
    return this.numeric(key, stored, (value) =>
      value === 0 ? [1] : [value * 2, value / 2].filter((other) => other <= longest),
    );
  }

  /** A setting that always holds a value of one type, such as `str` or `jsonata`. */
  value(key: string, type: string): Excerpt {
    return this.typed({ value: textIn(this.node[key]), type, valuePath: [key] });
  }

  /** The typed input that is kept in `key` and `typeKey`, of the node or of an `owner` at `path` in it. */
  input(key: string, typeKey: string, owner: Partial<JsonObject> = this.node, path: JsonPath = []): Excerpt {
    const [value, type] = [textIn(owner[key]), textIn(owner[typeKey]) || 'str'];
    return this.typed({ value, type, valuePath: [...path, key], typePath: [...path, typeKey] });
  }

  /** A whole line for a checkbox. */
  checkbox(key: string, on: string, off = `do not ${on}`): Excerpt {
    return this.toggle(key, this.node[key], [true, on], [false, off]);
  }

  /**
   * Expressions and patterns have operators of their own, `JSONata` and `Regex`.
   * `retype` is the operator that stores a number or boolean as text, and the reverse, where that can matter.
   */
  typed(stored: StoredValue, retype?: string): Excerpt {
    const { node, map } = this;
    const { value, type, valuePath, typePath } = stored;
    if (type === 'jsonata') {
      const edits = map.jsonataError(value) === undefined ? jsonataEdits(value) : [];
      const judged = edits.map((edit) => ({ ...edit, invalid: map.jsonataError(spliced(value, edit)) }));
      return this.edited(stored, 'JSONata', judged);
    }
    if (type === 'json' || type === 'bin')
      return this.edited(
        stored,
        this.operator,
        attempt(() => JSON.parse(value) !== undefined, false) ? jsonEdits(value) : [],
      );
    if (type === 're') {
      const other = { start: 0, end: value.length, replacement: OTHER_TEXT };
      return concat(['/', this.edited(stored, 'Regex', [other, ...patternEdits(value)]), '/']);
    }
    // The type is always written too, since old nodes guess a missing one from the value.
    const alternatives = (operator: string, others: OtherValue[]): Alternative[] =>
      others.map(([otherValue, otherType]) => ({
        operator,
        replacement: showValue(otherValue, otherType),
        edits: [set(node, valuePath, otherValue), ...(typePath ? [set(node, typePath, otherType)] : [])],
      }));
    return replaceable(showValue(value, type), [
      ...alternatives(this.operator, otherValues(value, type)),
      ...(retype ? alternatives(retype, otherTypes(value, type)) : []),
    ]);
  }

  private numeric(key: string, stored: Json | undefined, others: (value: number) => number[]): Excerpt {
    const value = numberIn(stored);
    return this.choice(key, textIn(stored), value === undefined ? [] : others(value).map(String));
  }

  /** A text with a syntax of its own, which is edited in place. */
  private edited(
    { value, valuePath }: StoredValue,
    operator: string,
    edits: (Splice & { invalid?: string })[],
  ): Excerpt {
    const mutations = edits.map((edit) => ({
      ...edit,
      operator,
      description: describeSplice(value, edit),
      edits: [splice(this.node, valuePath, edit)],
    }));
    return { text: value, mutations };
  }
}
