import type { NodeAPI } from 'node-red';
import type { HeadlessHost } from '../../../lib/subjects/flow/runtime/node-pack';
import { defineNode } from '../shared/define-node';
import { lazy } from '../shared/engines';
import { DEFAULTS, TYPE } from './settings';

const following = lazy<typeof import('./follow')>('./follow', __filename);

export function defineGraph(RED: NodeAPI, host?: HeadlessHost): void {
  defineNode(RED, host, {
    type: TYPE,
    defaults: DEFAULTS,
    build: (parts) => following().follow(RED, parts),
  });
}
