import { CompileError } from '../errors';
import type { Frame } from '../expressions/scope';
import type { Span } from '../../../base/text/splice';
import type { Plain } from './expand';

const MAX_VARIABLES = 200;

export interface Variable {
  name: string;
  slot: number;
  /** Whether it can take several rows of one match. */
  group: boolean;
  /** The variables that can come before it, which its definition may read. */
  earlier: Set<Variable>;
  /** Its definition. With none, it takes any row. */
  test: ((frame: Frame) => boolean) | undefined;
  /** The group variables that its definition reads. */
  groupsRead: Variable[];
}

export function variablesOf(pattern: Plain, at: Span): Map<string, Variable> {
  const variables = new Map<string, Variable>();

  /**
   * `before` is what may have matched already. Returns the variables in `part`. A second mention makes a group
   * variable, but as in Esper, an alternative does not count the mentions outside it: `named` has those that count.
   */
  function visit(part: Plain, before: Set<Variable>, named: Set<Variable>, repeated: boolean): Set<Variable> {
    if (part.kind === 'quantified') return visit(part.body, before, named, repeated || part.repeats);
    const inside = new Set<Variable>();
    if (part.kind === 'variable') {
      const variable = note(part.name.text, before);
      variable.group ||= repeated || named.has(variable);
      inside.add(variable);
    } else {
      const inSequence = part.kind === 'sequence';
      const soFar = new Set(before);
      for (const child of part.parts) {
        for (const variable of visit(child, soFar, inSequence ? named : new Set(), repeated)) {
          inside.add(variable);
          if (inSequence) soFar.add(variable);
        }
      }
    }
    for (const variable of inside) named.add(variable);
    return inside;
  }

  function note(name: string, before: Set<Variable>): Variable {
    let variable = variables.get(name);
    if (!variable) {
      if (variables.size === MAX_VARIABLES)
        throw new CompileError(`over ${MAX_VARIABLES} different variables`, at);
      variable = {
        name,
        slot: variables.size,
        group: false,
        earlier: new Set(),
        test: undefined,
        groupsRead: [],
      };
      variables.set(name, variable);
    }
    for (const other of before) if (other !== variable) variable.earlier.add(other);
    return variable;
  }

  visit(pattern, new Set(), new Set(), false);
  return variables;
}
