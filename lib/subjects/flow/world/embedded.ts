// A node that holds a query reads an event out of each message, so the query's hints are about that part of it.
import { isJsonObject, type Json } from '../../../base/input/json';
import type { InputHints } from '../../../kernel/subject/hints';
import type { HintContext } from '../analysis/inputs/context';
import { CERTAINTY } from '../analysis/inputs/shape';
import { bothOf, constant, decided, withMember, type Value } from '../analysis/inputs/values';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { readValue } from '../settings/typed-values';

export function readQuery(node: FlowNode, hints: InputHints, msg: Value, context: HintContext): void {
  const { findings } = context;
  const typed = (given: Json | undefined, type: Json | undefined): Value =>
    readValue(given, type, msg, context);
  for (const value of hints.constants) findings.constants.add(value);
  for (const duration of hints.durations) findings.duration(duration);
  for (const count of hints.counts) findings.count(count);
  for (const path of hints.wholes ?? []) findings.wholes.set(JSON.stringify(path), path);

  const event =
    node.propertyType === 'full' ? msg : typed(node.property ?? 'payload', node.propertyType ?? 'msg');
  const expectFields = (value: Value, example: Json): void => {
    if (!isJsonObject(example)) return findings.expect(value, example, CERTAINTY.typed);
    for (const [key, field] of Object.entries(example)) expectFields(findings.member(value, key), field);
  };
  const isAutomatic = textIn(node.eventType).trim() === '';
  const type = isAutomatic ? typed('topic', 'msg') : typed(node.eventType, node.eventTypeType);
  const { guard } = findings;
  for (const [index, { channel = '', example }] of hints.inputs.entries()) {
    findings.guard = guard;
    const isFixed = !isAutomatic && (node.eventTypeType ?? 'str') === 'str';
    if (isFixed && textIn(node.eventType).trim() !== channel) continue;
    const chosen =
      isFixed || hints.inputs.length === 1 ? decided(true) : findings.compare('=', type, constant(channel));
    if (!findings.take(chosen.yes)) continue;
    expectFields(event, example);
    const ofType = findings.guard;
    for (const { terms } of hints.conditions.filter(({ input }) => input === index)) {
      findings.guard = ofType;
      const tests = terms.map(({ path, operator, value }) =>
        findings.compare(operator, findings.member(event, ...path), constant(value)),
      );
      findings.take(tests.reduce(bothOf, decided(true)).yes);
    }
  }
  findings.guard = guard;
  const row = withMember(withMember(msg, ['payload'], []), ['topic'], []);
  node.wires?.forEach((_, port) => context.send(port, row));
}
