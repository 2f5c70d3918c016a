// The ways in which a flow puts texts together, as one of them may give a topic.
import type { AnyNode } from 'acorn';
import { GAP, type BuiltTexts } from '../../kernel/subject';
import { dottedName, namedMember, syntaxOf, type Syntax } from './languages/javascript/syntax';
import { objectsIn, textIn } from './model/flow-map';
import type { FlowNode } from './model/flow-node';
import type { FlowPlan } from './plan';

const CODE_FIELDS = ['func', 'initialize', 'finalize'] as const;
/** A Mustache tag, or an environment variable. */
const PLACEHOLDER = /\{\{\{?[^{}]*\}\}\}?|\$\{[^{}]*\}|\$\(\w+\)/g;
const JSONATA_TOKEN = /"[^"]*"|'[^']*'|[()[\]{}&,;?:]|[^\s"'()[\]{}&,;?:]+/g;
const MOST_LEVELS = 8;
/** For a list that is joined, or a node whose work cannot be read. */
const ANY_LEVELS = Array.from({ length: MOST_LEVELS - 1 }, (_, more) => GAP + `/${GAP}`.repeat(more + 1));

export function builtTextsOf(plan: FlowPlan): BuiltTexts {
  const nodes = plan.flow.filter(({ type }) => type !== 'comment');
  const forms = nodes.flatMap((node) => (plan.runsForReal(node) ? ANY_LEVELS : formsOf(node)));
  return {
    forms: [...new Set(forms)].filter((form) => form.includes(GAP) && form !== GAP),
    text: [...textsIn([nodes, plan.options]), ...forms].join('\n'),
  };
}

function formsOf(node: FlowNode): string[] {
  const codes = node.type === 'function' ? CODE_FIELDS.flatMap((field) => syntaxOf(node, field) ?? []) : [];
  const settings = node.type === 'function' ? [] : textsIn({ ...node, name: '', info: '' });
  return [
    ...codes.flatMap(formsInCode),
    ...settings.map((text) => text.trim().replace(PLACEHOLDER, GAP)),
    ...settings.filter((text) => /&|\$join|\$replace/.test(text)).flatMap(formsInJsonata),
    ...objectsIn(node.rules).flatMap(({ t, to, tot }) =>
      t === 'change' ? replacing(tot === 'str' ? textIn(to) : GAP) : [],
    ),
  ];
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A text in which a part has been replaced. */
function replacing(written: string): string[] {
  const part = written.replace(/\$[\d&]/g, GAP);
  return [part, GAP + part, part + GAP, GAP + part + GAP];
}

function formsInCode(syntax: Syntax): string[] {
  const isInner = (part: AnyNode): boolean => {
    const parent = syntax.parentOf(part);
    return parent !== undefined && (isSum(parent) || parent.type === 'TemplateLiteral');
  };
  return syntax.nodes.flatMap((part) => {
    if (part.type === 'CallExpression') return formsOfCall(part);
    const isAppended = part.type === 'AssignmentExpression' && part.operator === '+=';
    if (!isAppended && (isInner(part) || !(isSum(part) || part.type === 'TemplateLiteral'))) return [];
    const form = isAppended ? GAP + formOf(part.right) : formOf(part);
    // A sum with no text in it is most likely one of numbers.
    return form.replaceAll(GAP, '') !== '' || isTopic(isAppended ? part : syntax.parentOf(part)) ? form : [];
  });
}

const isSum = (part: AnyNode): boolean => part.type === 'BinaryExpression' && part.operator === '+';

function isTopic(owner: AnyNode | undefined): boolean {
  const name =
    (owner?.type === 'AssignmentExpression' && owner.left) ||
    (owner?.type === 'VariableDeclarator' && owner.id) ||
    (owner?.type === 'Property' && owner.key);
  return name && /topic/i.test(name.type === 'Literal' ? String(name.value) : dottedName(name));
}

function formsOfCall({ callee, arguments: [first, second] }: AnyNode & { type: 'CallExpression' }): string[] {
  const member = namedMember(callee);
  if (!member || !first) return [];
  const { object, property } = member;
  if (/^replace(All)?$/.test(property.name) && second) return replacing(formOf(second));
  if (property.name === 'concat') return [formOf(object) + formOf(first) + (second ? formOf(second) : '')];
  if (property.name !== 'join') return [];
  const separator = formOf(first);
  if (object.type !== 'ArrayExpression')
    return ANY_LEVELS.map((form) => form.replaceAll('/', () => separator));
  return [object.elements.map((item) => (item ? formOf(item) : '')).join(separator)];
}

function formOf(part: AnyNode): string {
  if (part.type === 'Literal' && typeof part.value === 'string') return part.value;
  if (part.type === 'BinaryExpression' && isSum(part)) return formOf(part.left) + formOf(part.right);
  if (part.type !== 'TemplateLiteral') return GAP;
  const { quasis, expressions } = part;
  return quasis
    .map(({ value }, at) => (value.cooked ?? '') + (expressions[at] ? formOf(expressions[at]) : ''))
    .join('');
}

/** By its tokens, as only a running Node-RED has the parser. Each pair of brackets has chains of `&` of its own. */
function formsInJsonata(expression: string): string[] {
  const forms = /\$join|\$replace/.test(expression) ? [...ANY_LEVELS] : [];
  const outer: string[][] = [];
  let operands = [''];
  const endChain = (): void => {
    if (operands.length > 1) forms.push(operands.join(''));
    operands = [''];
  };
  for (const token of expression.match(JSONATA_TOKEN) ?? []) {
    if (token === '&') operands.push('');
    else if (/^[,;?:)\]}]$/.test(token)) {
      endChain();
      if (/[)\]}]/.test(token)) operands = outer.pop() ?? operands;
    } else {
      operands.push(operands.pop() === '' && /^["']/.test(token) ? token.slice(1, -1) : GAP);
      if (!/^[([{]$/.test(token)) continue;
      outer.push(operands);
      operands = [''];
    }
  }
  endChain();
  return forms;
}
