import path from 'node:path';
import type { NodePack } from '../lib/subjects/flow/runtime/node-pack';
import actuator, { commandIn } from './actuator/actuator';
import adaptiveTest from './adaptive-test/adaptive-test';
import classModel from './class-model/class-model';
import { STEP_DEFAULTS } from './emt/settings';
import epl from './epl/epl';
import generator from './generator/generator';
import graph from './graph/graph';
import monitor from './monitor/monitor';
import probe from './probe/probe';
import replay from './replay/replay';
import sensor from './sensor/sensor';
import { NODE_COLOUR } from './shared/colour';
import { defineNode } from './shared/define-node';

const types = (...names: string[]): Set<string> => new Set(names.map((name) => `shakedown-${name}`));

const EMT_STEPS = Object.keys(STEP_DEFAULTS).map((step) => `emt-${step}`);
const INERT = ['mutate', 'record', 'emt', ...EMT_STEPS];

/** Shakedown's nodes as they behave in a headless run: no posts, files, routes, campaigns or recordings. */
export const nodePack: NodePack = {
  harness: types('probe', 'monitor', 'sensor', 'actuator', 'replay', 'generator', ...INERT),
  harnessMarks: types(...EMT_STEPS),
  inert: types(...INERT),
  logic: types('epl', 'graph', 'adaptive-test', 'class-model'),
  sources: types('sensor', 'replay', 'generator'),
  traced: { 'shakedown-actuator': commandIn },
  lookOf(type) {
    const name = /^shakedown-(emt|[a-z-]+)/.exec(type)?.[1];
    if (name === undefined) return undefined;
    return { fill: NODE_COLOUR, iconFile: path.join(__dirname, name, 'icons', `shakedown-${name}.svg`) };
  },
  register(RED, host) {
    for (const register of [
      monitor,
      probe,
      sensor,
      actuator,
      replay,
      generator,
      epl,
      graph,
      adaptiveTest,
      classModel,
    ])
      register(RED, host);
    for (const type of types(...INERT))
      defineNode(RED, host, {
        type,
        defaults: {},
        build: ({ onInput }) => onInput(() => undefined),
      });
  },
};
