// The devices of one run. They hear what rules hear and speak as scenario lines do, so they know no mock.
import { renamed, type ScenarioLine } from '../../../../../base/events/event';
import { readScenario } from '../../../../../base/events/scenario';
import { InputError, messageOf, placed } from '../../../../../base/input/input-error';
import { fieldOf, isJsonObject, type Json, type JsonObject } from '../../../../../base/input/json';
import { topicMatches } from '../../../../../base/mqtt/topic';
import { suggestion } from '../../../../../base/text/suggestion';
import { aboutDevice, readDeclaration, type Declaration } from '../../../devices/declaration';
import type { DeviceType } from '../../../devices/device-type';
import { deviceTypesWith, placeOfError } from '../../../devices/modules';
import { Simulation } from '../../../devices/simulation';
import { valueIn } from '../../../devices/values';
import {
  DEVICE_NODE,
  messagesByWire,
  parseDefinition,
  readWiredDeclaration,
  receiveByWire,
} from '../../../devices/wired';
import type { FlowNode } from '../../../model/flow-node';
import type { FlowRun } from '../..';
import type { Heard } from '../../observations';
import { runningInstances } from '../../inputs';
import { formerNames, resolvePorts, speaksFor, type Port, type Ports } from './joins';
import { sendFrom, utter, utteranceAt } from './speech';

interface Member extends Ports {
  name: string;
  simulation: Simulation;
  /** For a device node. */
  wired?: { node: FlowNode; instanceId: string };
}

export class Devices {
  /** Whether the scenario spoke in the place of a device. */
  wereOverruled = false;
  readonly notes: string[] = [];
  private members: Member[] = [];
  private types?: DeviceType[];
  private phase: 'declaring' | 'deploying' | 'running' = 'declaring';
  /** What waits for the flow to start. */
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly run: FlowRun) {}

  /** Adds the device nodes, and the devices of the options. */
  open(): void {
    const { plan } = this.run;
    for (const node of plan.ofType(DEVICE_NODE)) {
      if (node.d || this.run.isOutOfFocus(node)) continue;
      const name = plan.channels.of(node.id);
      for (const instanceId of plan.instanceIds(node)) {
        const declared = aboutDevice(name, () =>
          readWiredDeclaration(parseDefinition(node.definition), this.allTypes()),
        );
        this.add(name, declared, { node, instanceId });
      }
    }
    this.declare(plan.options.devices ?? {});
    if (this.members.length > 0) this.leaveOutScripted();
  }

  /** An entry with a `type` is a new device, null removes one, and any other changes one. */
  declare(entries: JsonObject): void {
    const touched = Object.entries(entries).flatMap(([name, written]) =>
      aboutDevice(name, () => this.declareOne(name, written)),
    );
    const states = this.members.flatMap(statesOf);
    for (const { member } of touched)
      Object.assign(
        member,
        aboutDevice(member.name, () => this.portsOf(member, states)),
      );
    if (this.phase !== 'declaring')
      for (const { member, isNew } of touched) if (isNew) member.simulation.start();
  }

  /** Before the flow starts, so that its start-up code finds the entities and answers. */
  start(): void {
    const isRestart = this.phase !== 'declaring';
    this.phase = 'deploying';
    if (!isRestart) for (const { simulation } of this.members) simulation.start();
  }

  /** Says whether any messages are now on their way. */
  flowStarted(): boolean {
    const { run } = this;
    this.phase = 'running';
    for (const { name, outputs, wired } of run.job.mutant || run.slice ? [] : this.members)
      for (const node of run.nodes)
        if (!wired && outputs.some((port) => port.node === node.id))
          aboutDevice(name, () => runningInstances(node, run));
    for (const task of this.waiting.splice(0)) this.after(0, task);
    return this.members.length > 0;
  }

  scenarioSays(line: ScenarioLine): void {
    this.wereOverruled ||= this.members.some(({ inputs, outputs }) => {
      // An entity that a scenario scripts no longer follows the flow's calls.
      const entities = inputs.filter(({ entity }) => entity !== undefined);
      return speaksFor(line, { inputs, outputs: [...outputs, ...entities] }, this.run.plan);
    });
  }

  hear(heard: Heard): void {
    for (const member of this.members) {
      const isOwn = heard.instanceId !== undefined && heard.instanceId === member.wired?.instanceId;
      if (isOwn) this.deliver(member, () => receiveByWire(member.simulation, heard.message));
      for (const port of member.inputs) {
        if (!isAt(port, heard)) continue;
        const command = {
          input: port.name,
          value: valueIn(heard.message, port),
          topic: port.topic && heard.topic,
        };
        this.deliver(member, () => member.simulation.hear(command));
      }
    }
  }

  private deliver(member: Member, task: () => void): void {
    // From here on, what one node or line did can reach other nodes by no wire.
    this.run.footprint.entangle();
    if (this.phase === 'declaring') this.waiting.push(this.whileIn(member, task));
    else this.after(0, this.whileIn(member, task));
  }

  private allTypes(): DeviceType[] {
    return (this.types ??= deviceTypesWith(this.run.plan.options.modules));
  }

  private named(name: string): Member[] {
    const today = renamed(formerNames(this.run), name);
    return this.members.filter(({ name: own, wired }) =>
      wired ? [own, wired.node.id].includes(today) : own === name,
    );
  }

  private declareOne(name: string, written: Json): { member: Member; isNew: boolean }[] {
    const known = this.named(name);
    if (known.length > 0 && isJsonObject(written) && written.type === undefined) {
      for (const member of known) member.simulation.change(written);
      return known.map((member) => ({ member, isNew: false }));
    }
    const names = this.members.map((member) => member.name);
    if (known.length === 0 && fieldOf(written, 'type') === undefined && suggestion(name, names))
      throw new InputError(`there is no such device${suggestion(name, names)}`);
    this.members = this.members.filter((member) => !known.includes(member));
    if (written === null) return [];
    const read = known[0]?.wired ? readWiredDeclaration : readDeclaration;
    return (known.length > 0 ? known : [undefined]).map((old) => ({
      member: this.add(old?.name ?? name, read(written, this.allTypes()), old?.wired),
      isNew: true,
    }));
  }

  private portsOf({ simulation, wired }: Member, states: string[]): Ports {
    if (wired) return { inputs: [], outputs: [{ name: '', node: wired.node.id }] };
    return resolvePorts(simulation.declared, states, this.run);
  }

  private add(name: string, declared: Declaration, wired?: Member['wired']): Member {
    const { run } = this;
    const simulation = new Simulation(declared, {
      now: () => run.clock.now,
      after: (delay, task) => this.after(delay, this.whileIn(member, task)),
      random: run.randomFor(`device ${wired?.instanceId ?? name}`),
      say: (output, value, topic) => this.say(member, output, value, topic),
      show: (state, changed) => this.show(member, state, changed),
      lost: () => {
        for (const { entity, name } of member.outputs)
          if (entity) this.speak(member, { entity, name }, 'unavailable');
      },
      warn: (text) => run.warnOnce(`the device "${name}": ${text}`),
      fail: (error) => this.fail(member, error),
    });
    const member: Member = { name, simulation, wired, inputs: [], outputs: [] };
    if (wired) Object.assign(member, this.portsOf(member, []));
    this.members.push(member);
    return member;
  }

  /** A scenario that says what a device would, and never names it, was written for a flow without it. */
  private leaveOutScripted(): void {
    const { job, plan } = this.run;
    const [scripted, named] = [new Set<Member>(), new Set<Member>()];
    for (const line of job.scenario ? readScenario(job.scenario, job.settings.timezone) : []) {
      for (const member of this.members)
        if (!scripted.has(member) && speaksFor(line, member, plan)) scripted.add(member);
      const entries = fieldOf(line.control, 'devices');
      for (const name of isJsonObject(entries) ? Object.keys(entries) : [])
        for (const member of this.named(name)) named.add(member);
    }
    const needs = (member: Member, other: Member): boolean =>
      member.inputs.some(({ device }) => device !== undefined && statesOf(other).includes(device));
    for (const member of named) for (const other of this.members) if (needs(member, other)) named.add(other);
    const out = new Set([...scripted].filter((member) => !named.has(member)));
    for (const member of out) for (const other of this.members) if (needs(other, member)) out.add(other);
    this.members = this.members.filter((member) => !out.has(member));
    this.wereOverruled ||= out.size > 0;
    for (const { name } of out)
      this.notes.push(`the device "${name}" is left out where a scenario speaks in its place`);
  }

  private whileIn(member: Member, task: () => void): () => void {
    return () => {
      try {
        if (!this.run.isOver && this.members.includes(member)) task();
      } catch (error) {
        this.fail(member, error);
      }
    };
  }

  private after(delay: number, task: () => void): void {
    if (delay > 0) this.run.clock.setLastingTimeout(task, delay);
    else setImmediate(task);
  }

  private say(member: Member, output: string, value: Json, topic?: string): void {
    const { wired, simulation } = member;
    if (!wired) {
      for (const port of member.outputs) if (port.name === output) this.speak(member, port, value, topic);
      return;
    }
    for (const message of messagesByWire(simulation.declared, output, value, topic))
      this.onceRunning(member, () => sendFrom(wired.node, wired.instanceId, message, this.run));
  }

  private speak(member: Member, port: Port, value: Json, topic?: string): void {
    const utterance = utteranceAt(port, value, topic, this.run);
    const isExpected = port.name in member.simulation.declared.written;
    const task = (): void =>
      void utter(utterance, this.run, isExpected)?.catch((error: unknown) => this.fail(member, error));
    if (utterance.control !== undefined && this.phase !== 'running') task();
    else this.onceRunning(member, task);
  }

  private onceRunning(member: Member, task: () => void): void {
    if (this.phase === 'running') this.after(0, this.whileIn(member, task));
    else this.waiting.push(this.whileIn(member, task));
  }

  private show({ name, wired }: Member, state: JsonObject, changed: string[]): void {
    const { run } = this;
    const former = Object.entries(wired ? formerNames(run) : {});
    const names = [name, ...former.flatMap(([then, now]) => (now === name ? then : []))];
    run.observations.deviceState(names, state, changed, run.clock.now);
    if (changed.length > 0) run.activity?.deviceState(name, wired?.node.id, state);
    for (const field of changed)
      this.hear({ device: `${name}.${field}`, message: { payload: state[field] ?? null } });
  }

  /** An error of the run and no refusal, as it may be a mutant's doing. */
  private fail({ name }: Member, error: unknown): void {
    const place = placeOfError(error, this.run.plan.options.modules ?? []);
    this.run.errors.ofDevice(name, placed(messageOf(error), place));
  }
}

const statesOf = ({ name, simulation }: Member): string[] =>
  Object.keys(simulation.declared.state).map((field) => `${name}.${field}`);

function isAt(port: Port, heard: Heard): boolean {
  if (port.topic !== undefined) return heard.topic !== undefined && topicMatches(port.topic, heard.topic);
  return (['node', 'entity', 'device'] as const).some(
    (kind) => port[kind] !== undefined && port[kind] === heard[kind],
  );
}
