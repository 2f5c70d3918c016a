import type { FlowNode } from '../model/flow-node';
import { familyMock } from './families/behaviour';
import type { NodeKind } from './families/kind';
import { visibleMessage, type Mock } from './mock';

const REQUEST: NodeKind = { direction: 'request', trace: (_config, msg) => visibleMessage(msg) };

/** A mock registers all its types at once, so the nodes that the user took from it run under another type. */
const chosenType = (type: string): string => `${type} (chosen)`;

function mockOf(types: string[], kind: NodeKind, replacement = ''): Mock {
  return familyMock({ replacement, kinds: Object.fromEntries(types.map((type) => [type, kind])) });
}

/** For types that nothing else knows: records what the node receives, and sends only what the scenario scripts. */
export function standInFor(types: string[]): Mock {
  return {
    ...mockOf(types, REQUEST),
    unanswered: ({ type }) =>
      `a stand-in for "${type}" swallowed messages, so what is wired after it did not run; ` +
      `choose --node "${type}=real" to load it, "${type}=pass" to pass messages through, ` +
      `or "${type}=script" and answer with "reply" lines. The config file takes the same under "node:"`,
  };
}

/** For types that the user chose to pass through or to script. */
export function chosenMock(choice: 'pass' | 'script', types: string[]): Mock {
  const kind: NodeKind = choice === 'pass' ? { direction: 'logic' } : REQUEST;
  const renamed = mockOf(
    types.map(chosenType),
    kind,
    choice === 'pass' ? 'a plain wire' : "the scenario's replies",
  );
  return {
    ...renamed,
    types,
    prepare: (flow) =>
      flow.map((node): FlowNode =>
        types.includes(node.type) ? { ...node, type: chosenType(node.type) } : node,
      ),
    register: (host) => renamed.register(host),
  };
}
