import type { NodeAPI } from 'node-red';
import { defineActuator } from '../../app/node-logic/actuator';

export default function register(RED: NodeAPI): void {
  defineActuator(RED);
}
