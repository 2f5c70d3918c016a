import type { NodeAPI } from 'node-red';
import { defineGraph } from '../../app/node-logic/graph';
import { TYPE } from '../../app/node-logic/graph/settings';
import { lazy } from '../../app/node-logic/shared/engines';
import { buttonRoute, formRoute } from '../shared/admin';

const previewing = lazy<typeof import('./preview')>('./preview', __filename);

export default function register(RED: NodeAPI): void {
  defineGraph(RED);
  buttonRoute(RED, TYPE, 'cover', { cover: true });
  buttonRoute(RED, TYPE, 'reset', { reset: 'coverage' });
  formRoute(RED, TYPE, 'preview', (body) => previewing().preview(RED, body));
}
