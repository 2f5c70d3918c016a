import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../kind';
import { evaluate, render, type HomeScope } from './expressions';
import { listOf, text } from './settings';

const TARGETS = ['floor', 'area', 'device', 'entity', 'label'];

/** The call that an action node makes for a message: `{domain, service, target, data}`. */
export async function serviceCall(config: FlowNode, msg: Message, scope: HomeScope): Promise<Message> {
  const overrides = config.blockInputOverrides ? {} : fieldsOf(msg.payload);
  const configured =
    text(config, 'action') || `${text(config, 'domain', 'service_domain')}.${text(config, 'service')}`;
  const action = String(overrides.action ?? render(configured, msg, scope));
  const [ownDomain, ownService] = action.split('.');
  const domain = String(overrides.domain ?? ownDomain ?? '').toLowerCase();
  const service = String(overrides.service ?? ownService ?? '').toLowerCase();
  if (!domain || !service) throw new Error(`Invalid action format: ${action}`);

  const data = {
    ...(await dataOf(config, msg, scope)),
    ...contextData(config, scope),
    ...fieldsOf(overrides.data),
  };
  const target = { ...targetOf(config, msg, scope), ...fieldsOf(overrides.target) };
  // The package moves it when it upgrades a node from before it had versions.
  if (!config.version && data.entity_id && !target.entity_id) {
    target.entity_id = data.entity_id;
    delete data.entity_id;
  }
  return { domain, service, target, data: Object.keys(data).length > 0 ? data : undefined };
}

/** A node's `data` setting, as JSONata or as JSON with mustache. */
export async function dataOf(config: FlowNode, msg: Message, scope: HomeScope): Promise<Message> {
  const written = text(config, 'data');
  if (!written.trim()) return {};
  if (config.dataType === 'jsonata') return fieldsOf(await evaluate(written, { message: msg }, scope));
  const json = render(written, msg, scope, config.mustacheAltTags === true);
  try {
    return fieldsOf(JSON.parse(json));
  } catch {
    throw new Error(`Invalid JSON: ${json}`);
  }
}

function contextData(config: FlowNode, { node }: HomeScope): Message {
  const key = text(config, 'mergeContext', 'mergecontext');
  const { flow, global } = node.context();
  return key ? { ...fieldsOf(global.get(key)), ...fieldsOf(flow.get(key)) } : {};
}

function targetOf(config: FlowNode, msg: Message, scope: HomeScope): Message {
  const target: Message = {};
  for (const name of TARGETS) {
    const ids = listOf(config[`${name}Id`] ?? fieldsOf(config.target)[`${name}Id`]).map((id) =>
      render(id, msg, scope),
    );
    if (ids.length > 0) target[`${name}_id`] = ids.length === 1 ? ids[0] : ids;
  }
  return target;
}
