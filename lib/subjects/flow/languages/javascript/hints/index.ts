import type { AnyNode, SwitchStatement } from 'acorn';
import type { HintContext } from '../../../analysis/inputs/context';
import * as values from '../../../analysis/inputs/values';
import { ANY, either, type InputTerm, type Value } from '../../../analysis/inputs/values';
import type { FlowNode } from '../../../model/flow-node';
import { syntaxOf, type CodeField } from '../syntax';
import { sendAll } from './calls';
import { ExpressionReader } from './expressions';

const MAX_CALL_DEPTH = 4;

interface Branch {
  ways: InputTerm[][];
  statements: (AnyNode | null | undefined)[];
}

export function readCode(node: FlowNode, field: CodeField, msg: Value, context: HintContext): void {
  const syntax = syntaxOf(node, field);
  if (syntax) new CodeReader(context).handle(syntax.root, msg);
}

/** Follows a message through a function node's code: down every branch, and once round each loop. */
class CodeReader extends ExpressionReader {
  /** For each function being read, what it has returned so far. */
  private readonly returned: Value[] = [];

  handle(body: AnyNode, msg: Value): void {
    this.variables.set('msg', msg);
    this.perform(body);
  }

  protected functionOf(node: AnyNode): Value {
    if (!('params' in node)) return [];
    const { findings } = this.context;
    const call = (given: Value[]): Value => {
      if (this.returned.length >= MAX_CALL_DEPTH) return [];
      const { guard } = findings;
      const hidden = node.params.flatMap((each) =>
        each.type === 'Identifier' ? { name: each.name, value: this.read(each) } : [],
      );
      node.params.forEach((parameter, index) => this.assign(parameter, given[index] ?? []));
      this.returned.push([]);
      if (node.body.type === 'BlockStatement') this.perform(node.body);
      const result = node.body.type === 'BlockStatement' ? [] : this.read(node.body);
      for (const { name, value } of hidden) this.variables.set(name, value);
      findings.guard = guard;
      return either(result, this.returned.pop() ?? []);
    };
    return [{ kind: 'function', call }];
  }

  /** False if the code after it is not reached this way. */
  private perform(node: AnyNode | null | undefined): boolean {
    const { findings } = this.context;
    switch (node?.type) {
      case 'BlockStatement':
        for (const each of node.body) {
          if (each.type === 'FunctionDeclaration') this.assign(each.id, this.functionOf(each));
        }
        return node.body.every((statement) => this.perform(statement));
      case 'VariableDeclaration':
        for (const { id, init } of node.declarations) this.assign(id, this.read(init));
        return true;
      case 'ExpressionStatement':
        this.read(node.expression);
        return true;
      case 'ReturnStatement': {
        const value = this.read(node.argument);
        if (this.returned.length === 0) sendAll(value, this.context);
        else this.returned.push(either(this.returned.pop() ?? [], value));
        return false;
      }
      case 'ThrowStatement':
        return false;
      case 'IfStatement': {
        const { yes, no } = findings.truthOf(this.read(node.test));
        return this.fork([
          { ways: yes, statements: [node.consequent] },
          { ways: no, statements: [node.alternate] },
        ]);
      }
      case 'SwitchStatement':
        return this.fork(this.casesOf(node));
      case 'TryStatement':
        return this.maybe(node.block) && this.maybe(node.handler?.body) && this.perform(node.finalizer);
      case 'ForOfStatement': {
        const target =
          node.left.type === 'VariableDeclaration' ? (node.left.declarations[0]?.id ?? null) : node.left;
        this.assign(target, findings.member(this.read(node.right), ANY));
        return this.maybe(node.body);
      }
      case 'ForStatement':
        if (node.init?.type === 'VariableDeclaration') this.perform(node.init);
        this.read(node.update);
        this.read(node.test);
        return this.maybe(node.body);
      case 'WhileStatement':
      case 'DoWhileStatement':
        this.read(node.test);
        return this.maybe(node.body);
      case 'ForInStatement':
      case 'LabeledStatement':
        return this.maybe(node.body);
      default:
        return true;
    }
  }

  private maybe(statement: AnyNode | undefined): boolean {
    return this.fork([statement, undefined].map((each) => ({ ways: [[]], statements: [each] })));
  }

  private casesOf({ discriminant, cases }: SwitchStatement): Branch[] {
    const tested = this.read(discriminant);
    const tests = cases.map(
      ({ test }) => test && this.context.findings.compare('=', tested, this.read(test)),
    );
    const { no } = tests.reduce<values.Test>(
      (any, test) => (test ? values.oneOf(any, test) : any),
      values.decided(false),
    );
    const branches = tests.map((test, index) => ({
      ways: test?.yes ?? no,
      statements: cases.slice(index).find(({ consequent }) => consequent.length > 0)?.consequent ?? [],
    }));
    return tests.every(Boolean) ? [...branches, { ways: no, statements: [] }] : branches;
  }

  /** Afterwards, a variable may have the value that any branch left it with. */
  private fork(branches: Branch[]): boolean {
    const { findings } = this.context;
    const { guard } = findings;
    const before = this.variables;
    const ends = branches.flatMap(({ ways, statements }) => {
      this.variables = new Map(before);
      findings.guard = guard;
      const goesOn = findings.take(ways) && statements.every((statement) => this.perform(statement));
      return goesOn ? { variables: this.variables, guard: findings.guard } : [];
    });
    this.variables = ends[0]?.variables ?? before;
    for (const [name, value] of ends.slice(1).flatMap(({ variables }) => [...variables])) {
      const known = this.variables.get(name);
      if (known !== value) this.variables.set(name, either(known ?? [], value));
    }
    findings.guard = (ends.length === 1 && ends[0]?.guard) || guard;
    return ends.length > 0;
  }
}
