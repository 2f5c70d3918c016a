// node-red-contrib-simple-gate, -queue-gate and -traffic. Each shows its first state as its status, with no message.
import { constant, pathOf } from '../analysis/inputs/values';
import { wordsOf } from '../analysis/inputs/patterns';
import { phrase } from '../analysis/mutations/excerpt';
import { numberIn, textIn } from '../model/flow-map';
import { sendOnEachOutput, type NodeType } from './node-type';

const COMMANDS = ['open', 'close', 'queue'];
const SIGNALS = ['allow', 'stop'];

export default [
  {
    names: ['gate', 'q-gate'],
    ties: { startsItself: true },
    mutants(node, mutate) {
      const settings = mutate('GateSetting');
      const state = textIn(node.defaultState);
      const isLimited = (numberIn(node.maxQueueLength) ?? 0) > 0;
      return [
        state !== '' &&
          phrase('start', settings.choice('defaultState', state, [state === 'open' ? 'closed' : 'open'])),
        Boolean(node.controlTopic) && phrase('obey the topic', settings.value('controlTopic', 'str')),
        ...COMMANDS.map(
          (command) =>
            Boolean(node[`${command}Cmd`]) && phrase(`${command} on`, settings.value(`${command}Cmd`, 'str')),
        ),
        isLimited && phrase('queue at most', settings.number('maxQueueLength', 1), 'messages'),
        isLimited && settings.checkbox('keepNewest', 'keep the newest messages', 'keep the oldest messages'),
      ];
    },
    read(node, msg, context) {
      const { findings } = context;
      findings.count(Number(node.maxQueueLength));
      const isControl = findings.compare(
        '=',
        findings.member(msg, 'topic'),
        constant(textIn(node.controlTopic)),
      );
      const commands = COMMANDS.flatMap((command) => constant(textIn(node[`${command}Cmd`]) || command));
      findings.onBranch(isControl.yes, () => [
        findings.compare('=', findings.member(msg, 'payload'), commands),
      ]);
      sendOnEachOutput(node, msg, context);
    },
  },
  {
    names: ['traffic'],
    describe: () => 'Traffic Light',
    ties: { startsItself: true },
    mutants(node, mutate) {
      const settings = mutate('GateSetting');
      return [
        settings.checkbox('default_start', 'start open', 'start closed'),
        ...SIGNALS.flatMap((signal) => [
          Boolean(node[`filter_${signal}`]) &&
            phrase(`${signal} on`, settings.value(`filter_${signal}`, 're')),
          settings.checkbox(`send_${signal}`, `pass the "${signal}" message on`),
        ]),
        settings.checkbox('differ', 'keep messages while closed'),
      ];
    },
    read(node, msg, context) {
      const { findings } = context;
      for (const signal of SIGNALS) {
        const tested = findings.member(msg, ...pathOf(textIn(node[`property_${signal}`])));
        findings.compare('contains', tested, wordsOf(textIn(node[`filter_${signal}`])));
      }
      sendOnEachOutput(node, msg, context);
    },
  },
] satisfies NodeType[];
