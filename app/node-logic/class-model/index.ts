import type { NodeAPI, NodeStatus } from 'node-red';
import type { Model } from '../../../lib/subjects/classes/model/elements';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { InputError } from '../../../lib/base/input/input-error';
import { defineNode, type Message, type NodeParts, type Send } from '../shared/define-node';
import { classEngine } from '../shared/engines';
import { shortText } from '../shared/status';
import { Objects } from './objects';
import { requestReader } from './request-reader';
import { DEFAULTS, MOST_OBJECTS, type ClassModelSettings } from './settings';
import { countUpTo } from '../shared/whole-number';

export const TYPE = 'shakedown-class-model';

export function defineClassModel(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });
}

export function load(text: string): Model {
  if (text.trim() === '') throw new InputError('this node has no model');
  return classEngine().loadModel({ name: 'model', text });
}

function build(RED: NodeAPI, parts: NodeParts<ClassModelSettings>): void {
  const { node, settings, show, onInput } = parts;
  const maxObjects = countUpTo(MOST_OBJECTS, settings.maxObjects, DEFAULTS.maxObjects);
  if (!maxObjects)
    throw new InputError(`the limit on objects must be a whole number from 1 to ${MOST_OBJECTS}`);
  const model = load(settings.model);
  const read = requestReader(RED, node, settings);
  const objects = new Objects(RED, parts, model, maxObjects);
  let rejected = 0;

  const calm = (): NodeStatus => ({
    fill: rejected > 0 ? 'yellow' : 'green',
    shape: 'dot',
    text:
      rejected > 0
        ? RED._('status.rejected', { rejected })
        : RED._('status.objects', { objects: objects.live.objectCount }),
  });

  const handle = async (msg: Message, send: Send): Promise<void> => {
    if (msg.reset) {
      objects.reset();
      rejected = 0;
      return show(calm);
    }
    const request = await read(msg);
    const outcome = objects.live.apply(request);
    delete msg.model;
    delete msg.rejection;
    if (outcome.accepted) {
      const { object, class: type, attributes, result } = outcome;
      show(calm);
      return send([
        Object.assign(msg, {
          model: {
            ...(object && { object, class: type, attributes }),
            ...(result !== undefined && { result }),
          },
        }),
        null,
      ]);
    }
    const { reason, violations } = outcome;
    const constraint = violations[0]?.constraint;
    rejected += 1;
    show(() => ({ fill: 'red', shape: 'dot', text: shortText(constraint?.split('::').at(-1) ?? reason) }));
    send([
      null,
      Object.assign(msg, { rejection: { reason, ...(constraint && { constraint }), violations } }),
    ]);
  };

  void objects.keeper.run(() => show(calm));
  onInput(async (msg, send) => {
    try {
      await objects.keeper.run(() => handle(msg, send), msg);
    } catch (error) {
      show(() => ({ fill: 'red', shape: 'ring', text: RED._('status.error') }));
      throw error;
    }
  });
}
