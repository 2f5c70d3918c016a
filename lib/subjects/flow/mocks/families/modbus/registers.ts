import type { FlowNode } from '../../../model/flow-node';
import { WatchedMemory } from '../polling';
import { integer, type Command } from './command';

/** The function code that reads what another one writes. */
const READ_BY: Record<number, number> = { 5: 1, 15: 1, 6: 3, 16: 3 };

/** Consecutive coils or registers of one device. */
export interface Block {
  table: string;
  address: number;
  quantity: number;
  holdsBits: boolean;
}

/** A client without a queue takes no unit that is given as text, as a node's own setting is. */
export function unitOf({ unitid }: Command, { unit_id, bufferCommands }: Partial<FlowNode>): number {
  if (Number.isInteger(unitid)) return unitid as number;
  const usual = Number.isNaN(integer(unit_id)) ? 1 : integer(unit_id);
  return (bufferCommands !== false && integer(unitid)) || usual;
}

export function blockOf(command: Command, client: Partial<FlowNode>): Block {
  const { clienttype = 'tcp', tcpHost, tcpPort, serialPort } = client;
  const fc = READ_BY[command.fc] ?? command.fc;
  const line = clienttype === 'tcp' ? [tcpHost, integer(tcpPort)] : [serialPort];
  return {
    table: [...line, unitOf(command, client), fc].join(),
    address: integer(command.address),
    quantity: integer(command.quantity),
    holdsBits: fc <= 2,
  };
}

/** The coils and registers of a run's devices. They outlast a restart of the flow. */
export class Registers extends WatchedMemory {
  private readonly tables = new Map<string, { values: Map<number, number>; written: Set<number> }>();

  /** Keeps what the scenario says that the device holds. */
  note({ table, address, quantity }: Block, values: unknown): void {
    if (!Array.isArray(values)) return;
    const held = this.tables.get(table) ?? { values: new Map<number, number>(), written: new Set<number>() };
    this.tables.set(table, held);
    values.slice(0, quantity).forEach((value, index) => held.values.set(address + index, Number(value) || 0));
  }

  write(block: Block, values: unknown[]): void {
    this.note({ ...block, quantity: values.length }, values);
    values.forEach((_, index) => this.tables.get(block.table)?.written.add(block.address + index));
    this.events.emit('change');
  }

  isWritten({ table, address, quantity }: Block): boolean {
    const written = this.tables.get(table)?.written;
    for (let index = 0; written && index < quantity; index += 1)
      if (written.has(address + index)) return true;
    return false;
  }

  read({ table, address, quantity, holdsBits }: Block): (number | boolean)[] {
    const values = this.tables.get(table)?.values;
    return Array.from({ length: quantity }, (_, index) => {
      const value = values?.get(address + index) ?? 0;
      return holdsBits ? value !== 0 : value;
    });
  }
}
