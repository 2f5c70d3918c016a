import type { FlowNode } from '../model/flow-node';
import { familyMock } from './families/behaviour';
import type { NodeKind } from './families/kind';
import { visibleMessage, type Mock } from './mock';

const REQUEST: NodeKind = { direction: 'request', trace: (_config, msg) => visibleMessage(msg) };

/** A mock registers all its types at once, so the nodes that the user took from it run under another type. */
const chosenType = (type: string): string => `${type} (chosen)`;

function mockOf(types: string[], kind: NodeKind, replacement = ''): Mock {
  const kinds = Object.fromEntries(types.map((type) => [type, kind]));
  return { ...familyMock({ replacement, kinds }), ignoresSettings: true };
}

export const STAND_IN = 'shakedown stand-in';

/** For a node that cannot run: records what it receives, and sends only what the scenario scripts. */
export const standIn: Mock = mockOf([STAND_IN], REQUEST);

/** Why a test cannot pass. `why` follows "it", and says why the node is not real. */
export function swallowed(type: string, why?: string): string {
  return (
    `a stand-in for "${type}" swallowed messages, so what is wired after it did not run` +
    (why
      ? `. It ${why}. Or `
      : '. Install its package beside the flow, and it runs if it only computes. Or ') +
    `choose --node "${type}=real" to load it with nothing denied, "${type}=pass" to pass messages through, ` +
    `or "${type}=script" and answer with "reply" lines. To keep the choice, put it under "node:" in the config file`
  );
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
