// What the doubts about one node's code share: its syntax, its constants, and the list of what was found.
import type { AnyNode, BinaryExpression } from 'acorn';
import type { Doubt } from '../../../../../kernel/subject/evidence';
import { quoted } from '../../../analysis/conditions/log';
import { spanOf, type Span } from '../../../analysis/spans';
import type { FlowNode } from '../../../model/flow-node';
import { nodePoint } from '../../../model/points';
import { constantIn, isFromMessage, keyIn, Origins } from '../clues/origins';
import { namedMember, type Syntax } from '../syntax';

export const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
const TIME_OF_DAY = /get(UTC)?Hours|\bhours?\b|^hh?$|\bhr\b|TimeString/i;
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
};

/** The numbers for which a comparison of one value with a constant is true. */
interface Bound {
  value: string;
  span: Span;
  /** The text of the value, or of what its variable was given. */
  definition: string;
  isTime: boolean;
}

export const termsOf = (node: AnyNode, operator: string): AnyNode[] =>
  node.type === 'LogicalExpression' && node.operator === operator
    ? [node.left, node.right].flatMap((side) => termsOf(side, operator))
    : [node];

export class CodeReader {
  readonly doubts: Doubt[] = [];
  private readonly origins: Origins;
  private readonly constants = new Map<string, AnyNode | undefined>();

  constructor(
    readonly node: FlowNode,
    readonly syntax: Syntax,
  ) {
    this.origins = new Origins(syntax);
    for (const part of syntax.nodes) {
      const [target, value] =
        part.type === 'VariableDeclarator'
          ? [part.id, part.init ?? undefined]
          : [
              part.type === 'AssignmentExpression'
                ? part.left
                : part.type === 'UpdateExpression' && part.argument,
            ];
      if (target && target.type === 'Identifier')
        this.constants.set(target.name, this.constants.has(target.name) ? undefined : value);
    }
  }

  boundOf(node: AnyNode): Bound | undefined {
    if (node.type !== 'BinaryExpression') return undefined;
    const [left, right] = [this.numberOf(node.left), this.numberOf(node.right)];
    const [tested, limit, operator] =
      right === undefined
        ? [node.right, left, MIRRORED[node.operator] ?? node.operator]
        : [node.left, right, node.operator];
    const span =
      limit === undefined || (left !== undefined && right !== undefined)
        ? undefined
        : spanOf(operator, limit);
    const value = this.textOf(tested);
    if (!span || /random|\+\+|--|shift|pop/.test(value)) return undefined;
    const definition = this.definitionOf(tested);
    return { value, span, definition, isTime: [value, definition].some((text) => TIME_OF_DAY.test(text)) };
  }

  /** Whether the value is taken from the message, from context or from the environment. */
  isGiven(node: AnyNode): boolean {
    const path = this.origins.pathOf(node);
    return isFromMessage(path) || /^(flow|global|node|env)$/.test(path[1] ?? '');
  }

  definingPart(node: AnyNode): AnyNode {
    return this.origins.definitionOf(node);
  }

  definitionOf(node: AnyNode): string {
    return this.textOf(this.definingPart(node));
  }

  /** Also of a sum of constants, of a variable that is given one value, and of a time such as "06:30". */
  private numberOf(node: AnyNode, depth = 0): number | undefined {
    const [constant] = constantIn(node) ?? [];
    if (typeof constant === 'number') return constant;
    if (typeof constant === 'string')
      return /^\d\d:\d\d$/.test(constant) ? Number(constant.replace(':', '.')) : undefined;
    const inner = (part?: AnyNode): number | undefined =>
      part && depth < 5 ? this.numberOf(part, depth + 1) : undefined;
    if (node.type === 'Identifier') return inner(this.constants.get(node.name));
    if (node.type === 'MemberExpression') return inner(this.settingOf(node));
    const [left, right] = node.type === 'BinaryExpression' ? [inner(node.left), inner(node.right)] : [];
    return left === undefined || right === undefined
      ? undefined
      : ARITHMETIC[(node as BinaryExpression).operator]?.(left, right);
  }

  /** A property of an object that the code spells out, and only reads. */
  private settingOf(node: AnyNode): AnyNode | undefined {
    const { object, property } = namedMember(node) ?? {};
    const table = object?.type === 'Identifier' ? this.constants.get(object.name) : undefined;
    if (table?.type !== 'ObjectExpression' || !object) return undefined;
    const isOnlyRead = this.syntax.nodes.every((part) => {
      if (part.type !== 'Identifier' || this.textOf(part) !== this.textOf(object)) return true;
      const parent = this.syntax.parentOf(part);
      const outer = parent?.type === 'MemberExpression' ? this.syntax.parentOf(parent) : undefined;
      const isChanged =
        outer?.type === 'UpdateExpression' ||
        (outer?.type === 'AssignmentExpression' && outer.left === parent);
      return parent?.type === 'VariableDeclarator' ? parent.id === part : outer !== undefined && !isChanged;
    });
    const last = table.properties.findLast(
      (each) => each.type !== 'Property' || keyIn(each.key, each.computed) === property?.name,
    );
    return isOnlyRead && last?.type === 'Property' ? last.value : undefined;
  }

  textOf({ start, end }: AnyNode): string {
    return this.syntax.code.slice(start, end).replace(/\s+/g, ' ');
  }

  doubt(part: AnyNode, text: string, cure: string, more: Partial<Doubt> = {}): void {
    const [element, key] = [this.node.id, this.textOf(part)];
    const shownBy = [nodePoint(element)];
    this.doubts.push({
      kind: 'dead',
      element,
      key,
      text: `has ${quoted(key)}, which ${text}`,
      cure,
      isCertain: true,
      shownBy,
      ...more,
    });
  }
}
