// The public interface of a device. Ours in types/ use it as users' modules do.
import type { Json, JsonObject } from '../../../base/input/json';

/** Where an input or an output of a device meets the flow. It has one of the first five. */
export interface Join {
  /** A node's name or id. */
  node?: string;
  topic?: string;
  /** Of Home Assistant. */
  entity?: string;
  /** For an input: another device's state, as `heater.on`. */
  device?: string;
  /** For an output: a node that asks, and gets the newest value as its answer. */
  reply?: string;
  /** Where the value is in the message. By default `payload`. */
  field?: string;
  /** Multiplies a number. */
  scale?: number;
  /** Replaces values, as `{ heat: 1, eco: 0.4 }` does. */
  map?: JsonObject;
  retain?: boolean;
}

/** What came to one of a device's inputs. */
export interface Command<Input extends string = string> {
  input: Input;
  value: Json | undefined;
  topic?: string;
}

/** One running device, as its type's functions get it. */
export interface Device<Settings = JsonObject, State = JsonObject, Output extends string = string> {
  readonly settings: Readonly<Settings>;
  readonly state: Readonly<State>;
  set(changes: Partial<State>): void;
  /** Sends a value. `topic` is for an output whose own topic has wildcards. */
  say(output: Output, value: Json, topic?: string): void;
  /** A value as the device's sensor gives it: with its noise, and rounded. */
  measure<Value extends Json>(value: Value): Value;
  /** How far a command turns something on, from 0 to 1. Undefined, with a warning, if it is no such command. */
  level(command: Command): number | undefined;
  /** Gives a function that cancels the task. */
  after(seconds: number, task: () => void): () => void;
  /** From 0 to 1, and the same in every run. */
  random(): number;
}

export interface DeviceType<
  Settings = JsonObject,
  State = JsonObject,
  Input extends string = string,
  Output extends string = string,
> {
  /** What declarations give as `type`. */
  type: string;
  /** With their defaults. */
  settings?: Settings;
  /** At the start. Rules can name each field. */
  state: State;
  /** All that it couples: it hears the flow by its inputs only, and reaches it by its outputs only. */
  inputs?: readonly Input[];
  outputs?: readonly Output[];
  /** How often `report` is called, unless the declaration says otherwise. */
  every?: string;
  /** The joins that a declaration need not give. */
  joins?(settings: Settings): Partial<Record<NoInfer<Input | Output>, Join | Join[]>>;
  /** Says what is wrong with a declaration's values, if anything is. */
  check?(values: Settings & State): string | undefined;
  hear?(device: Device<Settings, State, Output>, command: Command<Input>): void;
  /** Lets time pass. A type that has this is a plant: its faults are those of its sensor. */
  advance?(device: Device<Settings, State, Output>, seconds: number): void;
  /** Called at the start, at each `every`, and when a scenario changes the state. */
  report?(device: Device<Settings, State, Output>): void;
  /** Called at the start, and when the device goes offline or comes back. */
  connection?(device: Device<Settings, State, Output>, isOnline: boolean): void;
}

/** Gives a device's functions their types. */
export function defineDevice<
  State extends object,
  Settings extends object = object,
  const Input extends string = never,
  const Output extends string = never,
>(type: DeviceType<Settings, State, Input, Output>): DeviceType {
  return type as unknown as DeviceType;
}
