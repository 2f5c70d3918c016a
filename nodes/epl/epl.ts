import type { NodeAPI } from 'node-red';
import { defineEpl, inspect, TYPE } from '../../app/node-logic/epl';
import { checkRoute } from '../shared/admin';

export default function register(RED: NodeAPI): void {
  defineEpl(RED);
  checkRoute(RED, TYPE, 'query', check);
}

/** Tells the form what is wrong with a query as it is typed, or what it reads and gives. */
function check(text: string): object {
  const { engine, inputs } = inspect({ name: 'query', text }, true);
  return {
    statements: engine.statements.filter(({ hasOutput }) => hasOutput),
    inputs,
    types: engine.eventTypes,
  };
}
