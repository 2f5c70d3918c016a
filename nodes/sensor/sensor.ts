import type { NodeAPI } from 'node-red';
import { defineSensor, TYPE } from '../../app/node-logic/sensor';
import { buttonRoute } from '../shared/admin';

export default function register(RED: NodeAPI): void {
  defineSensor(RED);
  buttonRoute(RED, TYPE, 'read');
}
