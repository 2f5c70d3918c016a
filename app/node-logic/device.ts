import type { NodeAPI } from 'node-red';
import { DEVICE_NODE } from '../../lib/subjects/flow/devices/wired';
import type { HeadlessHost } from '../../lib/subjects/flow/runtime/node-pack';
import { defineNode, type Message } from './shared/define-node';

/** What a device acts on. */
export const deviceCommandIn = ({ topic, payload, device }: Message): Message => ({ topic, payload, device });

/** A headless run has the device itself, and tells it of each command that the node traces. */
export function defineHeadlessDevice(RED: NodeAPI, host: HeadlessHost): void {
  defineNode(RED, host, {
    type: DEVICE_NODE,
    defaults: {},
    build: ({ node, onInput }) => onInput((msg) => host.output(node, deviceCommandIn(msg))),
  });
}
