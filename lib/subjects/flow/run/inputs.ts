import type { ScenarioLine } from '../../../base/events/event';
import { InputError } from '../../../base/input/input-error';
import { isJsonObject } from '../../../base/input/json';
import { renaming, suggestion } from '../../../base/text/suggestion';
import { someOf } from '../../../base/text/words';
import { matchRoute } from '../mocks/core/http/routes';
import { isWiredNode } from '../model/complete-flow';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { Faults } from './controls/faults';
import { messageFrom, sentPayload } from '../mocks/bytes';
import { publishFromScenario } from '../mocks/mqtt';
import type { FlowPlan } from '../plan';
import type { FlowRun } from '.';
import type { LiveNode, Message } from '../runtime/internals';
import { Silences } from '../runtime/silences';

/** Puts one event of a scenario into the running flow. Its errors have no place; the caller knows the line. */
export function feed({ channel, data }: ScenarioLine, run: FlowRun, needsSubscriber = true): void {
  if (data !== undefined && !isJsonObject(data)) {
    throw new InputError(
      `"data" must be a message, such as {"payload": ${JSON.stringify(data).slice(0, 40)}}`,
    );
  }
  const message = (): Message => messageFrom(data ?? {});
  const isRequest = channel === undefined && typeof data?.url === 'string' && data.topic === undefined;
  if (channel === undefined && !isRequest) return publish(message(), run, needsSubscriber);

  const node = isRequest ? routeOf(message(), run.plan) : findNode(channel, run.plan);
  const mock = run.plan.mocks.find(({ types }) => types.includes(node.type));
  const pressesButton = node.type === 'inject' && Object.keys(data ?? {}).length === 0;
  for (const instance of runningInstances(node, run)) {
    if (mock?.input?.(instance, message(), run)) continue;
    if (!run.plan.isSource(node)) instance.receive(message());
    else instance[pressesButton ? 'receive' : 'send'](run.shared(Silences).exempt(node.id, message()));
  }
}

/** The `http in` node that a request reaches. */
function routeOf({ url, method = 'GET' }: Message, plan: FlowPlan): FlowNode {
  const path = String(url).replace(/^\/?/, '/').replace(/\?.*/s, '');
  const verb = String(method).toUpperCase();
  const routes = plan.ofType('http in').map((node) => ({
    node,
    verb: String(node.method ?? 'get').toUpperCase(),
    path: String(node.url ?? '').replace(/^\/?/, '/'),
  }));
  const found = routes.find(
    (route) =>
      route.verb === (verb === 'HEAD' ? 'GET' : verb) && !route.node.d && matchRoute(route.path, path),
  );
  if (found) return found.node;
  const known = someOf(
    routes.map((route) => `${route.verb} ${route.path}`),
    10,
  );
  throw new InputError(`no http in node answers ${verb} ${path}${known && `; the flow has ${known}`}`);
}

/** `instance` picks one of a subflow's instances, by its id. */
export function runningInstances(node: FlowNode, run: FlowRun, instance?: string): LiveNode[] {
  const instances = run.instancesOf(node).filter(({ z }) => (instance ?? z) === z);
  if (instances.length > 0 || run.slice?.isForeign(node)) return instances;
  if (run.isOutOfFocus(node))
    throw new InputError(`${run.plan.placeOf(node.id)} is outside this scenario's focus; add it to "focus"`);
  if (instance !== undefined)
    throw new InputError(`${run.plan.placeOf(node.id)} is in no running subflow instance "${instance}"`);
  throw new InputError(
    `${run.plan.placeOf(node.id)} is not running: it is disabled, or not on the tab under test. With --tab, a scenario may use only that tab`,
  );
}

function publish(message: Message, run: FlowRun, needsSubscriber: boolean): void {
  const { topic } = message;
  if (typeof topic !== 'string' || topic === '') {
    throw new InputError(
      'give a "channel" (a node\'s name or id), or a "topic" in "data" to publish by MQTT',
    );
  }
  if (/[+#]/.test(topic))
    throw new InputError(`MQTT cannot publish to "${topic}"; wildcards are for subscribing`);
  run.shared(Faults).onBroker(message, (delivered) => {
    const sent = { ...delivered, payload: sentPayload(message, delivered.payload) };
    if (!publishFromScenario(run, sent) && needsSubscriber)
      run.warnOnce(`no MQTT node ${run.scope.part ? 'in the focus ' : ''}is subscribed to "${topic}"`);
  });
}

export function findNode(channel: string | undefined, plan: FlowPlan, prefix = ''): FlowNode {
  if (channel === undefined) throw new InputError('this line needs a "channel": a node\'s name or id');
  const [node, ...others] = plan.candidates(channel);
  if (node && others.length === 0) return node;
  if (node) {
    const choices = [node, ...others].map(({ id, type }) => `"${id}" (${type}, ${plan.placeOf(id)})`);
    throw new InputError(
      `${prefix}${choices.length} nodes are called "${channel}"; use an id: ${choices.slice(0, 10).join(', ')}`,
    );
  }
  const alike = plan.flow.filter(
    ({ name }) => String(name).trim().toLowerCase() === channel.trim().toLowerCase(),
  );
  const [label, nodes] =
    alike.length > 0
      ? ['did you mean', alike]
      : ['its sources are', plan.flow.filter((other) => plan.isSource(other))];
  const choices = nodes.map(({ id }) =>
    plan.channels.of(id) === id ? `"${id}" (${plan.placeOf(id)})` : `"${plan.channels.of(id)}"`,
  );
  const listed = choices.length > 0 ? `; ${label} ${someOf(choices, 10)}` : '';
  const names = plan.flow.flatMap((other) => (isWiredNode(other) && textIn(other.name)) || []);
  const likely = alike.length > 0 ? '' : suggestion(channel, names) || renaming(channel, names);
  const hint = listed + likely;
  throw new InputError(`${prefix}the flow has no node with the name or id "${channel}"${hint}`);
}
