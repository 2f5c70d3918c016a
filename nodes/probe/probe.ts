import type { NodeAPI } from 'node-red';
import { defineProbe } from '../../app/node-logic/probe';
import { Display } from './display';

export default function register(RED: NodeAPI): void {
  defineProbe(RED, undefined, (parts, label, monitor) => new Display(RED, parts, label, monitor));
}
