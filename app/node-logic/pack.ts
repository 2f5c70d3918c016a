// What our nodes do with messages is in this folder, as headless runs need it. nodes/ adds what only a live Node-RED has.
import path from 'node:path';
import type { NodePack } from '../../lib/subjects/flow/runtime/node-pack';
import { commandIn, defineActuator } from './actuator';
import { defineAdaptiveTest } from './adaptive-test';
import { defineClassModel } from './class-model';
import { defineHeadlessDevice, deviceCommandIn } from './device';
import { defineEpl } from './epl';
import { defineGenerator } from './generator';
import { defineGraph } from './graph';
import { defineMonitor, linkHeadless } from './monitor';
import { defineProbe } from './probe';
import { defineReplay } from './replay';
import { defineSensor } from './sensor';
import { NODE_COLOUR } from './shared/colour';
import { defineNode } from './shared/define-node';

const types = (...names: string[]): Set<string> => new Set(names.map((name) => `shakedown-${name}`));

const EMT_STEPS = ['seed', 'run', 'score', 'breed', 'stop'].map((step) => `emt-${step}`);
const INERT = ['mutate', 'record', 'emt', ...EMT_STEPS];

/** Shakedown's nodes as they behave in a headless run: no posts, files, routes, campaigns or recordings. */
export const nodePack: NodePack = {
  harness: types('probe', 'monitor', 'sensor', 'actuator', 'device', 'replay', 'generator', ...INERT),
  harnessMarks: types(...EMT_STEPS),
  inert: types(...INERT),
  logic: types('epl', 'graph', 'adaptive-test', 'class-model'),
  sources: types('sensor', 'device', 'replay', 'generator'),
  traced: {
    'shakedown-actuator': commandIn,
    'shakedown-device': (_util, _config, msg) => deviceCommandIn(msg),
  },
  lookOf(type) {
    const name = /^shakedown-(emt|[a-z-]+)/.exec(type)?.[1];
    if (name === undefined) return undefined;
    return {
      fill: NODE_COLOUR,
      iconFile: path.join(__dirname, '..', '..', 'icons', `shakedown-${name}.svg`),
    };
  },
  register(RED, host) {
    defineMonitor(RED, host, (monitor, settings) => linkHeadless(monitor, settings, host));
    for (const define of [
      defineProbe,
      defineSensor,
      defineActuator,
      defineHeadlessDevice,
      defineReplay,
      defineGenerator,
      defineEpl,
      defineGraph,
      defineAdaptiveTest,
      defineClassModel,
    ])
      define(RED, host);
    for (const type of types(...INERT))
      defineNode(RED, host, {
        type,
        defaults: {},
        build: ({ onInput }) => onInput(() => undefined),
      });
  },
};
