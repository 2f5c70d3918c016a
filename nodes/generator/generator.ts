import type { NodeAPI } from 'node-red';
import { defineGenerator, TYPE } from '../../app/node-logic/generator';
import { buttonRoute, formRoute } from '../shared/admin';
import { preview } from './preview-route';

export default function register(RED: NodeAPI): void {
  defineGenerator(RED, undefined, async (node, signal) =>
    (await import('./aim.js')).aimAtTab(RED, node, signal),
  );
  buttonRoute(RED, TYPE, 'start');
  buttonRoute(RED, TYPE, 'cancel', { cancel: true });
  formRoute(RED, TYPE, 'preview', preview);
}
