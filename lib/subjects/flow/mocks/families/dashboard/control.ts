// The `ui-control` node of Dashboard 2, which refuses the names of pages, groups and widgets that do not exist.
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { send, type Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';

const LEVELS = ['page', 'group', 'widget'] as const;
type Level = (typeof LEVELS)[number];

const levelOf = ({ type }: FlowNode): string => /^ui-(page|group|base|theme)$/.exec(type)?.[1] ?? 'widget';

/** A level is left out if some of it is not under test, so that no name is refused wrongly. */
function layoutOf({ run: { plan } }: Mocked): FlowNode[] {
  const at = (nodes: FlowNode[], level: Level): FlowNode[] =>
    nodes.filter((node) => node.type.startsWith('ui-') && levelOf(node) === level);
  return LEVELS.flatMap((level) =>
    at(plan.flow, level).length < at(plan.file.nodes, level).length ? [] : at(plan.flow, level),
  );
}

export function obeyControl(mocked: Mocked, { payload }: Message): void {
  const layout = layoutOf(mocked);
  const wishes = typeof payload === 'object' ? (payload as Message) : { page: payload };
  const page = wishes.page || wishes.tab;
  const isNamed = typeof page === 'string' && !['', '+1', '-1'].includes(page);
  const pages = layout.filter((node) => levelOf(node) === 'page');
  if (isNamed && pages.length > 0 && !pages.some(({ name }) => name === page))
    mocked.node.error(`No page with the name '${page}' found`);
  for (const level of LEVELS) {
    const changes = wishes[`${level}s`] || wishes[level === 'page' ? 'tabs' : level];
    if (!changes) continue;
    for (const verb of ['show', 'hide', 'enable', 'disable'])
      for (const name of (fieldsOf(changes)[verb] ?? []) as unknown[]) demand(layout, level, name);
    if (level !== 'page') send(mocked, [{ payload: 'input' }]);
  }
}

/** `written` is such as "Page:Group", or an object with those levels. */
function demand(layout: FlowNode[], level: Level, written: unknown): void {
  const levels = LEVELS.slice(0, LEVELS.indexOf(level) + 1);
  let names = fieldsOf(written);
  if (typeof written === 'string') {
    const parts = written.split(/(?<!\\):/).map((part) => part.replaceAll('\\:', ':'));
    if (parts.length > levels.length) throw new Error(`"${written}" has too many parts to name a ${level}`);
    names = Object.fromEntries(levels.slice(-parts.length).map((one, index) => [one, parts[index]]));
  }
  let parent: FlowNode | undefined;
  for (const one of levels.filter((other) => other === level || names[other] !== undefined)) {
    const known = layout.filter((node) => levelOf(node) === one);
    // An export may have left the pages and groups behind.
    if (known.length === 0) continue;
    const within = known.filter((node) => !parent || (node[levelOf(parent)] ?? parent.id) === parent.id);
    parent = within.find(({ id, name }) => id === names[one] || name === names[one]);
    if (!parent) throw new Error(`No ${one} found with id or name '${String(names[one])}'`);
  }
}
