// A row pattern as a position automaton: a state for each mention of a variable, and no empty moves.
import { CompileError } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { Plain, Quantifier } from './expand';
import type { Variable } from './variables';

const MAX_MOVES = 1_000_000;

export interface State {
  /** Its place among the automaton's states. */
  index: number;
  variable: Variable;
  /** The states that may take the next row, in the order in which they are tried. */
  next: State[];
  /** Whether a match may end here. */
  accepts: boolean;
  /** If taking more rows here makes a match better, which of a match's tallies counts them; else -1. */
  tally: number;
}

export interface Automaton {
  states: State[];
  starts: State[];
  tallies: number;
}

interface Fragment {
  first: State[];
  last: State[];
  skippable: boolean;
}

export function buildAutomaton(pattern: Plain, variables: Map<string, Variable>, at: Span): Automaton {
  const builder = new Builder(variables, at);
  const { first, last } = builder.build(pattern);
  for (const state of last) state.accepts = true;
  return { states: builder.states, starts: first, tallies: builder.tallies };
}

class Builder {
  readonly states: State[] = [];
  tallies = 0;
  private moves = 0;

  constructor(
    private readonly variables: Map<string, Variable>,
    private readonly at: Span,
  ) {}

  build(pattern: Plain): Fragment {
    if (pattern.kind === 'variable') {
      const variable = this.variables.get(pattern.name.text) as Variable;
      const state = { index: this.states.length, variable, next: [], accepts: false, tally: -1 };
      this.states.push(state);
      return { first: [state], last: [state], skippable: false };
    }
    if (pattern.kind === 'quantified') return this.quantify(pattern);
    const parts = pattern.parts.map((part) => this.build(part));
    if (pattern.kind === 'sequence') return this.chain(parts);
    return {
      first: parts.flatMap((part) => part.first),
      last: parts.flatMap((part) => part.last),
      skippable: parts.some((part) => part.skippable),
    };
  }

  private quantify(pattern: Plain & { kind: 'quantified' }): Fragment {
    const { first, last, skippable } = this.build(pattern.body);
    if (pattern.repeats) {
      for (const state of last) {
        const known = new Set(state.next);
        const back = first.filter((start) => !known.has(start));
        this.link([state], back);
      }
    }
    const [only] = first;
    if (only && pattern.body.kind === 'variable' && isGreedy(pattern, only.variable))
      only.tally = this.tallies++;
    return { first, last, skippable: skippable || pattern.optional };
  }

  /** Goes from the right, so that the move which skips the most is tried first, as in Esper. */
  private chain(parts: Fragment[]): Fragment {
    for (let to = parts.length - 1; to > 0; to--) {
      for (let from = to - 1; from >= 0; from--) {
        const { last, skippable } = parts[from] as Fragment;
        this.link(last, (parts[to] as Fragment).first);
        if (!skippable) break;
      }
    }
    const firstNeeded = parts.findIndex((part) => !part.skippable);
    const lastNeeded = parts.findLastIndex((part) => !part.skippable);
    return {
      first: (firstNeeded < 0 ? parts : parts.slice(0, firstNeeded + 1)).flatMap((part) => part.first),
      last: parts.slice(Math.max(lastNeeded, 0)).flatMap((part) => part.last),
      skippable: firstNeeded < 0,
    };
  }

  private link(from: State[], to: State[]): void {
    this.moves += from.length * to.length;
    if (this.moves > MAX_MOVES)
      throw new CompileError('this row pattern has too many optional parts', this.at);
    for (const state of from) state.next.push(...to);
  }
}

/** Esper does not rank by the rows under a `+`, unless the variable's definition reads a group variable. */
function isGreedy({ optional, reluctant }: Quantifier, variable: Variable): boolean {
  return optional ? !reluctant : variable.groupsRead.length > 0;
}
