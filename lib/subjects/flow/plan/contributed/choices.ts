import type { Source } from '../../../../base/input/files';
import { InputError } from '../../../../base/input/input-error';
import type { FlowNode } from '../../model/flow-node';
import type { Mock } from '../../mocks/mock';
import { chosenMock } from '../../mocks/stand-in';
import type { FlowOptions } from '../../model/options';
import { LOGIC_NODE_FILES } from '../../runtime/core-nodes';
import { realNodes, type RealNodes } from './real-nodes';
import { userDirs } from './user-dir';

const CORE_IO =
  /^(debug|exec|watch|file( in)?|mqtt( in| out|-broker)|http (in|response|request|proxy)|tls-config|tcp (in|out|request)|udp (in|out)|websocket( in| out|-listener|-client))$/;

/** The mocks for the types in a flow that the user made a choice for. */
export function chosenMocks(
  flow: FlowNode[],
  source: Source,
  options: FlowOptions,
): { real?: RealNodes; all: Mock[] } {
  const choices = new Map(Object.entries(options.nodes ?? {}));
  for (const [type, choice] of choices) {
    const refuse = (cause: string): never => {
      throw new InputError(`--node "${type}=${choice}": ${cause}`);
    };
    if (!['real', 'pass', 'script'].includes(choice)) refuse('the choices are real, pass and script');
    if (LOGIC_NODE_FILES.has(type) || /^(tab|group|subflow(:.*)?)$/.test(type))
      refuse('this core type always runs for real');
    if (choice === 'real' && CORE_IO.test(type))
      refuse('core nodes that reach the outside are always mocked');
  }
  const chosen = (wanted: string): string[] =>
    [...choices].flatMap(([type, choice]) =>
      choice === wanted && flow.some((node) => node.type === type) ? type : [],
    );
  const mayLoad = (type: string): boolean => !CORE_IO.test(type) && (choices.get(type) ?? 'real') === 'real';
  const types = chosen('real');
  const real = types.length > 0 ? realNodes(types, flow, userDirs(source, options), mayLoad) : undefined;
  const mocked = (['pass', 'script'] as const)
    .filter((choice) => chosen(choice).length > 0)
    .map((choice) => chosenMock(choice, chosen(choice)));
  return { real, all: real ? [real, ...mocked] : mocked };
}
