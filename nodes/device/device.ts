import type { NodeAPI } from 'node-red';
import { defineNode } from '../../app/node-logic/shared/define-node';
import { lazy } from '../../app/node-logic/shared/engines';
import { checkRoute } from '../shared/admin';

const TYPE = 'shakedown-device';
const live = lazy<typeof import('./live')>('./live', __filename);

export default function register(RED: NodeAPI): void {
  defineNode(RED, undefined, { type: TYPE, defaults: {}, build: (parts) => live().build(RED, parts) });
  checkRoute(RED, TYPE, 'definition', (text) => {
    const { type, settings, state } = live().readDefinition(RED, text);
    return { inputs: type.inputs ?? [], settings, state };
  });
}
